"""`stability`."""

from dataclasses import replace
from typing import Annotated

import typer

import netpyramid
from netpyramid.cli.console import say, show_table
from netpyramid.cli.options import ResultFolder, Scheduler, Seed, Threads, connected
from netpyramid.cli.results import rewritable_folder, rewrite_result

commands = typer.Typer()


@commands.command()
def stability(
    result: ResultFolder,
    replicates: Annotated[int, typer.Option(min=1, help="How many times to build again.")] = 20,
    drop: Annotated[float, typer.Option(help="The share of links to remove each time.")] = 0.1,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Measure how well each module of a result survives the loss of some links."""
    pyramid = netpyramid.load(result)
    folder = rewritable_folder(result)
    with connected(scheduler) as executor:
        table = netpyramid.evaluation.stability(
            pyramid, n=replicates, drop=drop, seed=seed, threads=threads, executor=executor
        )
    say(f"Mean best Jaccard index over {replicates} builds, each without {drop:.0%} of the links:")
    rows = []
    for level in range(pyramid.n_levels, 0, -1):
        scores = table.join(pyramid.modules(level), "module", "semi")["stability"].to_numpy()
        rows.append((level, len(scores), f"{scores.mean():.2f}", int((scores >= 0.75).sum())))
    show_table(("level", "modules", "stability", "0.75 or more"), rows)
    settings = {"replicates": replicates, "drop": drop, "seed": seed}
    recorded = replace(pyramid, provenance=pyramid.provenance.updated(stability=settings))
    rewrite_result(recorded.with_tables(stability=table), folder)
