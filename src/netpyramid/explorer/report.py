"""The explorer as a file and in a notebook."""

import html
from dataclasses import dataclass, field

import polars as pl

from netpyramid._files import PathLike, staged_file
from netpyramid.errors import InputError
from netpyramid.explorer.contents import contents
from netpyramid.explorer.page import render_page
from netpyramid.pyramid import Pyramid

_TERM_COLUMNS = ("module", "term", "name", "overlap", "term_size", "p_value", "q_value")


def write_html(pyramid: Pyramid, path: PathLike, enrichment: pl.DataFrame | None = None) -> None:
    """Write the explorer: one file that opens offline in any current browser.

    `enrichment` has the columns of `enrichment.tsv`, and replaces the pyramid's own table.
    """
    page = _report(pyramid, enrichment)
    with staged_file(path) as scratch:
        scratch.write_text(page, encoding="utf-8")


@dataclass(frozen=True)
class NotebookView:
    """A page in a frame of its own, where it can touch nothing else in the notebook."""

    page: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{html.escape(self.page)}" title="netpyramid explorer" '
            'sandbox="allow-scripts allow-downloads" allow="clipboard-write" '
            f'style="width: 100%; height: {self.height:d}px; border: 1px solid #8884"></iframe>'
        )


def show(
    pyramid: Pyramid, enrichment: pl.DataFrame | None = None, *, height: int = 720
) -> NotebookView:
    """The explorer in a notebook: make this the last line of a cell. `height` is in pixels.

    >>> from netpyramid.generators import nested
    >>> show(nested())
    NotebookView(height=720)
    """
    return NotebookView(_report(pyramid, enrichment), height)


def _report(pyramid: Pyramid, enrichment: pl.DataFrame | None) -> str:
    if enrichment is not None:
        pyramid = _with_terms(pyramid, enrichment)
    inputs = [source["name"] for source in pyramid.network.provenance.get("inputs", [])]
    return render_page("explorer", ", ".join(inputs) or "Pyramid of modules", contents(pyramid))


def _with_terms(pyramid: Pyramid, enrichment: pl.DataFrame) -> Pyramid:
    if missing := [column for column in _TERM_COLUMNS if column not in enrichment.columns]:
        raise InputError(
            f"The enrichment table has no column {missing[0]!r}. "
            "Pass the table that `netpyramid.enrichment.enrich` returns."
        )
    if strangers := set(enrichment["module"].unique()) - set(pyramid.modules()["module"]):
        raise InputError(
            f"The enrichment table has a module {min(strangers)!r} that this pyramid lacks. "
            "Pass the table that was made from this pyramid."
        )
    return pyramid.with_tables(enrichment=enrichment)
