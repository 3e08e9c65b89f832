"""The result folder: what goes in it, and the summary of what it holds."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import netpyramid
from netpyramid._files import ARCHIVE, staged_folder
from netpyramid.cli.console import say, show_table
from netpyramid.errors import InputError

if TYPE_CHECKING:
    from netpyramid.pyramid import Pyramid

REPORT = "report.html"
# A new result removes those of these that it does not write, so that no stale file misleads.
RESULT_FILES = (
    ARCHIVE,
    "membership.tsv",
    "modules.tsv",
    "links.tsv",
    "overlaps.tsv",
    "backbone.tsv",
    "stability.tsv",
    "enrichment.tsv",
    "functions.tsv",
    "symbols.tsv",
    REPORT,
    "methods.md",
)


def require_usable(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Fail before the work starts if the result cannot be written or would replace users' files."""
    taken = [folder / name for name in RESULT_FILES if (folder / name).exists()]
    sources = {path.resolve() for path in inputs}
    for path in taken:
        if folder / ARCHIVE not in taken or path.resolve() in sources:
            raise InputError(f"The results would replace {path}. Choose another folder with -o.")
    with staged_folder(folder):
        pass


def rewritable_folder(result: Path, inputs: Iterable[Path] = ()) -> Path:
    """The folder of a result that a command is about to add to."""
    if not result.is_dir() and result.name != ARCHIVE:
        raise InputError(
            f"This rewrites a result folder. Put {result} in a folder of its own, as {ARCHIVE}."
        )
    folder = result if result.is_dir() else result.parent
    require_usable(folder, inputs)
    return folder


def rewrite_result(pyramid: "Pyramid", folder: Path) -> None:
    write_result(pyramid, folder, report=(folder / REPORT).exists())


def write_result(pyramid: "Pyramid", folder: Path, *, report: bool) -> None:
    """Replace any earlier result in `folder`, all at once."""
    with staged_folder(folder, outdated=RESULT_FILES) as scratch:
        netpyramid.io.write_tables(pyramid, scratch)
        netpyramid.save(pyramid, scratch / ARCHIVE)
        methods = f"# Methods\n\n{netpyramid.io.methods_text(pyramid, markdown=True)}\n"
        (scratch / "methods.md").write_text(methods, encoding="utf-8")
        if report:
            netpyramid.explorer.write_html(pyramid, scratch / REPORT)
    say(f"Results are in {folder}." + (f" Open {folder / REPORT} to explore." if report else ""))


def summarise(pyramid: "Pyramid") -> None:
    """Print the method's notes and a line per level, top first."""
    for note in pyramid.provenance.get("notes", []):
        say(note)
    if not pyramid.n_levels:
        say("No modules were found: the result is the root alone.")
        return
    rows = []
    for level in range(pyramid.n_levels, 0, -1):
        sizes = sorted(pyramid.modules(level)["size"].to_list())
        rows.append((level, len(sizes), sum(sizes), sizes[len(sizes) // 2], sizes[-1]))
    show_table(("level", "modules", "nodes in them", "median size", "largest"), rows)
