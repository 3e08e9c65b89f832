"""The options with which `track` turns files into snapshots."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import netpyramid
from netpyramid.cli.console import say
from netpyramid.cli.reading import Reading
from netpyramid.errors import InputError

if TYPE_CHECKING:
    from netpyramid.network import Network


def _option(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Time", show_default=False)


@dataclass(frozen=True)
class Timing:
    times: Annotated[
        str | None, _option("The times of the files or expression columns.", "0,3,7")
    ] = None
    time_column: Annotated[
        str | None, _option("Column of numbers or dates, by heading or number.", "COL")
    ] = None
    window: Annotated[
        str | None, _option("Length of a snapshot: a number, or 10min, 6h, 1d, 3mo.", "LENGTH")
    ] = None
    time_format: Annotated[
        str | None, _option("How dates are written, such as %d/%m/%Y.", "PATTERN")
    ] = None
    expression: Annotated[
        Path | None, _option("Genes × times. A link is there while both ends are active.", "FILE")
    ] = None
    active_z: Annotated[
        float | None,
        _option("A gene is active from its mean plus Z standard deviations (default 0).", "Z"),
    ] = None

    @property
    def files(self) -> list[Path]:
        return [self.expression] if self.expression else []

    def read(self, files: list[Path], reading: Reading) -> tuple[list[Any], list["Network"]]:
        """The times and the snapshots. Tells the user what was read."""
        self._require_one_way(files)
        if self.time_column is not None:
            series = netpyramid.io.read_timed(
                files[0],
                self.time_column,
                self.window,
                time_format=self.time_format,
                **reading.options(),
            )
        elif self.expression:
            network = reading.read(files)
            series = netpyramid.io.read_expression(self.expression, network, self.active_z or 0)
        else:
            snapshots = netpyramid.io.read_snapshots(self._in_order(files), **reading.options())
            series = dict(enumerate(snapshots))
        links = sorted(snapshot.n_links for snapshot in series.values())
        say(f"There are {len(links):,} snapshots, of {links[0]:,} to {links[-1]:,} links.")
        if len(links) < 2:
            say("One snapshot can show no change. Give a narrower --window.")
        return self._given_times() or list(series), list(series.values())

    def _require_one_way(self, files: list[Path]) -> None:
        timed, expressed = self.time_column is not None, self.expression is not None
        faults = {
            "Give --time-column or --expression, not both.": timed and expressed,
            "--time-column takes one file, and no --times.": timed and (files[1:] or self.times),
            "--window and --time-format need --time-column.": (
                not timed and (self.window, self.time_format) != (None, None)
            ),
            "--active-z needs --expression.": self.active_z is not None and not expressed,
            "One file is one snapshot. Give a file per time point, or else --time-column and "
            "--window, or --expression.": len(files) == 1 and not (timed or expressed),
        }
        if fault := next((fault for fault, found in faults.items() if found), None):
            raise InputError(fault)

    def _in_order(self, files: list[Path]) -> list[Path]:
        """A shell lists day10 before day2, which nobody means."""
        from netpyramid.io.series.snapshots import by_number

        times, numbered = self._given_times(), sorted(files, key=by_number)
        as_listed = [sorted(files, key=key) for key in (str, _as_collated)]
        if files == numbered or files not in as_listed or times != sorted(times):
            return files
        say(f"Took the files in the order of their numbers: {', '.join(f.name for f in numbered)}.")
        return numbered

    def _given_times(self) -> list[Any]:
        import polars as pl

        from netpyramid.io.series.times import read_times, window_starts
        from netpyramid.io.tabular import frame_table

        if self.times is None:
            return []
        cells = pl.Series("time", [text.strip() for text in self.times.split(",")])
        table = frame_table("--times", cells.to_frame(), unit="entry")
        return window_starts(read_times(table, table.read(), None), None).to_list()


def _as_collated(path: Path) -> str:
    """Most locales sort without regard to punctuation or case."""
    return "".join(filter(str.isalnum, str(path).lower()))
