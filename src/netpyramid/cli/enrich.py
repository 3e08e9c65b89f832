"""`enrich`, `check` and `compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import netpyramid
from netpyramid._files import ARCHIVE, require_spared, staged_file
from netpyramid.cli.annotating import (
    Aliases,
    Annotating,
    AnnotationColumns,
    Fdr,
    TakingAnnotationFiles,
)
from netpyramid.cli.console import say
from netpyramid.cli.options import ResultFolder, with_option_groups
from netpyramid.cli.reading import is_result
from netpyramid.cli.results import rewritable_folder, rewrite_result

if TYPE_CHECKING:
    import polars as pl

commands = typer.Typer()


@commands.command(cls=TakingAnnotationFiles)
@with_option_groups
def enrich(result: ResultFolder, annotating: Annotating, fdr: Fdr = 0.05) -> None:
    """Name the modules of a result by function, and propose functions for unknown nodes."""
    pyramid = netpyramid.load(result)
    folder = rewritable_folder(result, annotating.files)
    named = annotating.apply(pyramid, annotating.read(pyramid.network), fdr)
    rewrite_result(named, folder)


def _table_option(text: str) -> Any:
    return typer.Option("--output", "-o", metavar="FILE", help=text)


@commands.command(cls=TakingAnnotationFiles)
@with_option_groups
def check(
    result: ResultFolder,
    annotating: Annotating,
    output: Annotated[Path | None, _table_option("Write each link's p-DecreaseRatio here.")] = None,
) -> None:
    """Test whether levels and horizontal links follow function, as Cheng & Hu (2010) did."""
    require_spared(output, [result, result / ARCHIVE, *annotating.files])
    pyramid = netpyramid.load(result)
    matched, background = annotating.read(pyramid.network), annotating.background
    say(f"Background: {background} ({matched.background(background).sum():,} nodes).")
    _print(netpyramid.enrichment.check_levels(pyramid, matched, background=background))
    if output:
        _write(netpyramid.enrichment.check_links(pyramid, matched, background=background), output)


@commands.command()
def compare(
    result: ResultFolder,
    other: Annotated[
        Path,
        typer.Argument(
            metavar="OTHER",
            help="Another result, or known groups as GMT, CORUM, Complex Portal or a table.",
        ),
    ],
    annotation_columns: AnnotationColumns = None,
    aliases: Aliases = None,
    output: Annotated[Path | None, _table_option("Write each module's best match here.")] = None,
) -> None:
    """Score a result against another, or against known complexes."""
    require_spared(output, [result, result / ARCHIVE, other, other / ARCHIVE, aliases])
    pyramid = netpyramid.load(result)
    groups: Any
    if is_result(other):
        groups = netpyramid.load(other)
        shared = (pyramid.network.positions(groups.network.names) >= 0).sum()
        say(f"{shared:,} of {pyramid.network.n_nodes:,} nodes are in {other} too.")
    else:
        known = Annotating([other], annotation_columns=annotation_columns, aliases=aliases)
        groups = known.read(pyramid.network).groups()
    _print(netpyramid.metrics.compare(pyramid, groups))
    if output:
        _write(netpyramid.metrics.best_matches(pyramid, groups), output)


def _print(table: "pl.DataFrame") -> None:
    """Tab-separated on standard output, to four digits."""
    print("\t".join(table.columns))
    for row in table.iter_rows():
        cells = (f"{v:.4g}" if isinstance(v, float) else "" if v is None else str(v) for v in row)
        print("\t".join(cells))


def _write(table: "pl.DataFrame", path: Path) -> None:
    from netpyramid.io.tables import write_table

    with staged_file(path) as scratch:
        write_table(table, scratch)
    say(f"Wrote {path}.")
