"""`predict` and `evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import netpyramid
from netpyramid._files import require_spared, staged_file, staged_folder
from netpyramid.cli.console import say, show_table
from netpyramid.cli.options import Scheduler, Seed, Threads, connected, with_option_groups
from netpyramid.cli.reading import NetworkFiles, Reading
from netpyramid.errors import InputError

if TYPE_CHECKING:
    import polars as pl

commands = typer.Typer()

_METHODS = (
    "learned, resource-allocation, common-neighbours, l3, diffusion; or a method of `build`, "
    "to score by the link densities of its modules"
)
_EVALUATION_FILES = ("evaluation.tsv", "splits.tsv", "curves.tsv", "curves.svg")
_HEADINGS = {
    "average_precision": "average\nprecision",
    "top_precision": "precision\nof top 100",
    "stated_precision": "as\nstated",
    "balanced_auc": "balanced\nAUC",
    "balanced_best_f": "balanced\nbest F",
}


@commands.command()
@with_option_groups
def predict(
    networks: NetworkFiles,
    output: Annotated[Path, typer.Option("--output", "-o", help="File for the table of pairs.")],
    reading: Reading,
    top: Annotated[
        int | None, typer.Option(min=1, help="How many pairs to propose.", show_default="100")
    ] = None,
    pairs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score these pairs of names instead.")
    ] = None,
    method: Annotated[str, typer.Option(help=f"One of {_METHODS}.")] = "learned",
    seed: Seed = 0,
    threads: Threads = None,
) -> None:
    """List the missing links most worth testing, each with its evidence."""
    from netpyramid.evaluation.links import pyramid_and_scorer, require_method
    from netpyramid.io.tables import write_table
    from netpyramid.links import predict, score_pairs

    require_method(method)
    if pairs and top:
        raise InputError("Give --top or --pairs, not both: --pairs scores every pair in its file.")
    require_spared(output, [*networks, pairs, reading.names])
    asked = _read_pairs(pairs) if pairs else None
    with staged_file(output) as scratch:
        network = reading.read(networks)
        if network.directed:
            say("Direction is ignored: a pair that is linked either way counts as known.")
        pyramid, scorer = pyramid_and_scorer(network, method, seed=seed, threads=threads)
        pyramid = pyramid or netpyramid.build(network, seed=seed, threads=threads)
        if asked:
            table = score_pairs(network, *asked, pyramid, scorer=scorer, seed=seed, threads=threads)
            table = table.sort("score", descending=True, nulls_last=True, maintain_order=True)
        else:
            top = top or 100
            table = predict(network, pyramid, top=top, scorer=scorer, seed=seed, threads=threads)
        write_table(table, scratch)
    if top:
        _summarise(table, top)
    say(f"The pairs are in {output}.")


@commands.command()
@with_option_groups
def evaluate(
    networks: NetworkFiles,
    reading: Reading,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Folder for tables and curves.")
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(help=f"Any of {_METHODS}. Repeat it to compare.", show_default="the first 4"),
    ] = None,
    hide: Annotated[float, typer.Option(help="The share of the links to hide.")] = 0.1,
    splits: Annotated[int, typer.Option(min=1, help="How many times to hide links.")] = 5,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Test link prediction on your network: hide some links and see how they rank."""
    from netpyramid.evaluation.links import DEFAULT_METHODS, held_out_links
    from netpyramid.io.tables import write_table
    from netpyramid.plot.canvas import save
    from netpyramid.plot.curves import link_curves

    if output:
        for name in _EVALUATION_FILES:
            require_spared(output / name, [*networks, reading.names])
        with staged_folder(output):
            pass
    network, methods = reading.read(networks), method or DEFAULT_METHODS
    with connected(scheduler) as executor:
        result = held_out_links(
            network,
            methods,
            hide=hide,
            splits=splits,
            seed=seed,
            threads=threads,
            executor=executor,
        )
    rows = [
        [name, *("" if figure is None else f"{figure:.3f}" for figure in figures)]
        for name, *figures in result.summary.select("method", *_HEADINGS).rows()
    ]
    show_table(["method", *_HEADINGS.values()], rows, left=1)
    if output:
        with staged_folder(output) as scratch:
            *tables, figure = (scratch / name for name in _EVALUATION_FILES)
            for table, path in zip(result, tables, strict=True):
                write_table(table, path)
            save(link_curves(result.curves), figure)
        say(f"Tables and curves are in {output}.")


def _read_pairs(path: Path) -> tuple["pl.Series", "pl.Series"]:
    from netpyramid.io.delimited import read_table

    table = read_table(path)
    if len(table.columns) < 2 or not table.sample:
        raise table.error("--pairs needs a row for each pair, with two columns of node names.")
    named = table.find("source"), table.find("target")
    source, target = (0, 1) if named[0] is None or named[1] is None else (named[0], named[1])
    rows = table.read({"source": source, "target": target})
    if len(lines := rows.filter(rows["source"].is_null() | rows["target"].is_null())["line"]):
        raise table.error("A pair needs two names. Fill in or remove the row.", lines[0])
    return rows["source"], rows["target"]


def _summarise(table: "pl.DataFrame", top: int) -> None:
    if len(table) < top:
        say(f"Unlinked pairs with any evidence: {len(table):,}, of the {top:,} asked for.")
    if len(table) and "expected_precision" in table:
        shares = [
            f"{table['expected_precision'][count - 1]:.0%} of the top {count:,}"
            for count in sorted({min(100, len(table)), len(table)})
        ]
        say(
            f"Expected precision: {' and '.join(shares)}, if a tenth of the true links are "
            "missing at random. `netpyramid evaluate` tests this on your network."
        )
