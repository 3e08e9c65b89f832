"""`track`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import netpyramid
from netpyramid.cli.annotating import Annotating, TakingAnnotationFiles
from netpyramid.cli.console import say, show_table
from netpyramid.cli.options import (
    NoReport,
    OutputFolder,
    Scheduler,
    Seed,
    Threads,
    connected,
    with_option_groups,
)
from netpyramid.cli.reading import Reading
from netpyramid.cli.track_reading import Timing
from netpyramid.cli.track_results import require_usable, write_history

if TYPE_CHECKING:
    from netpyramid.dynamics import History

commands = typer.Typer()
SHOWN = 8


@commands.command(cls=TakingAnnotationFiles)
@with_option_groups
def track(
    networks: Annotated[
        list[Path],
        typer.Argument(
            metavar="SNAPSHOT...",
            help="A network file per time point; or one file, with --time-column or --expression.",
        ),
    ],
    output: OutputFolder,
    timing: Timing,
    reading: Reading,
    annotating: Annotating,
    method: Annotated[
        Literal["strata", "dhac"], typer.Option(help="What finds the modules.")
    ] = "strata",
    bandwidth: Annotated[
        float | None,
        typer.Option(
            min=0,
            help="How far snapshots support each other, in the unit of time (days for dates).",
            show_default="chosen from the data",
        ),
    ] = None,
    fdr: Annotated[
        float, typer.Option(min=0, max=1, help="False discovery rate in naming the tracks.")
    ] = 0.05,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    no_report: NoReport = False,
) -> None:
    """Follow modules through time, as they form, exchange members and dissolve."""
    from netpyramid.dynamics.naming import all_links

    inputs = [*networks, *timing.files, *annotating.files, *filter(None, [reading.names])]
    require_usable(output, inputs)
    times, snapshots = timing.read(networks, reading)
    matched = annotating.read(all_links(snapshots)) if annotating.files else None
    with connected(scheduler) as executor:
        history = netpyramid.dynamics.track(
            snapshots,
            method,
            times=times,
            bandwidth=bandwidth,
            seed=seed,
            threads=threads,
            executor=executor,
        )
    if matched:
        history = netpyramid.dynamics.name_tracks(
            history, matched, fdr, background=annotating.background
        )
    _summarise(history)
    write_history(history, output, inputs, report=not no_report)


def _summarise(history: "History") -> None:
    from netpyramid._wording import counted
    from netpyramid.dynamics.events import KINDS

    for note in history.provenance["notes"]:
        say(note)
    if not history.n_tracks:
        say("No module stands out from chance at any time, so there are no tracks.")
        return
    counts = dict(history.events()["event"].value_counts().rows())
    events = ", ".join(counted(counts[kind], kind) for kind in KINDS if kind in counts)
    say(f"Found {counted(history.n_tracks, 'track')}, with {events or 'no event'}.")
    table = history.summary()
    largest = table.sort(-table["times"].cast(float) * table["mean_size"], maintain_order=True)
    rows = [
        (f"{track} {name or ''}", str(first), str(last), times, round(size))
        for track, name, first, last, times, size, _ in largest.head(SHOWN).iter_rows()
    ]
    show_table(("track", "first", "last", "time points", "mean size"), rows, left=1)
    if len(table) > SHOWN:
        say(f" and {len(table) - SHOWN:,} more (summary.tsv)")
