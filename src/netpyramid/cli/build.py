"""`build` and `demo`."""

import typer

import netpyramid
from netpyramid.cli.annotating import Annotating, Fdr, TakingAnnotationFiles
from netpyramid.cli.console import say
from netpyramid.cli.method_options import MethodOptions
from netpyramid.cli.options import (
    NoReport,
    OutputFolder,
    Scheduler,
    Seed,
    Threads,
    connected,
    with_option_groups,
)
from netpyramid.cli.reading import NetworkFiles, Reading
from netpyramid.cli.results import require_usable, summarise, write_result

commands = typer.Typer()


@commands.command(cls=TakingAnnotationFiles)
@with_option_groups
def build(
    networks: NetworkFiles,
    output: OutputFolder,
    reading: Reading,
    method: MethodOptions,
    annotating: Annotating,
    fdr: Fdr = 0.05,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    no_report: NoReport = False,
) -> None:
    """Find the pyramid of modules in a network."""
    require_usable(output, [*networks, *annotating.files])
    network = reading.read(networks)
    matched = annotating.read(network) if annotating.files else None
    with connected(scheduler) as executor:
        pyramid = method.build(network, fdr=fdr, seed=seed, threads=threads, executor=executor)
    summarise(pyramid)
    if matched:
        pyramid = annotating.apply(pyramid, matched, fdr)
    write_result(pyramid, output, report=not no_report)


@commands.command()
@with_option_groups
def demo(
    output: OutputFolder,
    method: MethodOptions,
    seed: Seed = 0,
    threads: Threads = None,
    no_report: NoReport = False,
) -> None:
    """Build the pyramid of a generated network. Needs no file and no connection."""
    require_usable(output)
    truth = netpyramid.generators.nested(seed=seed)
    say("Generated 640 nodes in 64 modules, within 16 modules, within 4.")
    pyramid = method.build(truth.network, seed=seed, threads=threads)
    summarise(pyramid)
    agreement = netpyramid.metrics.tree_f(pyramid, truth)
    say(f"Agreement with the planted modules (tree F): {agreement:.2f} out of 1.")
    write_result(pyramid, output, report=not no_report)
