"""The folder that `track` writes."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import netpyramid
from netpyramid._files import staged_folder
from netpyramid.cli.console import say
from netpyramid.cli.results import REPORT
from netpyramid.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from netpyramid.dynamics import History

RECORD, FIGURE = "history.json", "alluvial.svg"
_FORMAT = "netpyramid history"
_OWN_NAMES = re.compile(
    r"(tracks|events|summary|times|enrichment)\.tsv|pyramid-\d+\.zip|methods\.md|"
    + "|".join(map(re.escape, (RECORD, FIGURE, REPORT)))
)


def require_usable(folder: Path, inputs: Iterable[Path]) -> list[str]:
    """Fail if the result cannot be written or would replace users' files.

    Returns the files of an earlier result, which its record lists.
    """
    with staged_folder(folder):
        taken = [path for path in sorted(folder.iterdir()) if _OWN_NAMES.fullmatch(path.name)]
    earlier, sources = _recorded_files(folder), {path.resolve() for path in inputs}
    for path in taken:
        if path.name not in earlier or path.resolve() in sources:
            raise InputError(f"The results would replace {path}. Choose another folder with -o.")
    return [path.name for path in taken]


def write_history(history: "History", folder: Path, inputs: list[Path], *, report: bool) -> None:
    """Replace any earlier result in `folder`, all at once."""
    import polars as pl

    from netpyramid.io.tables import write_table

    digits = len(str(len(history.times) - 1))
    archives = [f"pyramid-{at:0{digits}}.zip" for at in range(len(history.times))]
    tables = {
        "tracks": history.tracks(),
        "events": history.events(),
        "summary": history.summary(),
        "times": history.time_points().with_columns(pyramid=pl.Series(archives)),
        "enrichment": history.enrichment,
    }
    with staged_folder(folder, outdated=require_usable(folder, inputs)) as scratch:
        for name, table in tables.items():
            if table is not None:
                write_table(_with_plain_times(table), scratch / f"{name}.tsv")
        for at, name in enumerate(archives):
            netpyramid.save(history.pyramid(at), scratch / name)
        methods = f"# Methods\n\n{netpyramid.dynamics.methods_text(history, markdown=True)}\n"
        (scratch / "methods.md").write_text(methods, encoding="utf-8")
        if report:
            netpyramid.explorer.write_history(history, scratch / REPORT)
            netpyramid.plot.save(netpyramid.plot.alluvial(history), scratch / FIGURE)
        files = sorted([RECORD, *(path.name for path in scratch.iterdir())])
        record = {"format": _FORMAT, **history.provenance, "files": files}
        (scratch / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")
    say(f"Results are in {folder}." + (f" Open {folder / REPORT} to explore." if report else ""))


def _recorded_files(folder: Path) -> list[str]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return list(record["files"]) if record["format"] == _FORMAT else []
    except (OSError, ValueError, KeyError, TypeError):
        return []


def _with_plain_times(table: "pl.DataFrame") -> "pl.DataFrame":
    """Fractions of a second only where there are any."""
    import polars as pl

    return table.with_columns(
        pl.col(pl.Datetime).dt.to_string("%F %T%.f"), pl.col(pl.Time).dt.to_string("%T%.f")
    )
