"""`stats`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import netpyramid
from netpyramid.cli.console import console, show_table
from netpyramid.cli.options import Seed, Threads, with_option_groups
from netpyramid.cli.reading import Reading, is_result

if TYPE_CHECKING:
    from netpyramid.network import Network

commands = typer.Typer()

_ROWS = {
    "nodes": "nodes",
    "links": "links",
    "links_per_node": "links per node",
    "components": "components",
    "diameter": "diameter",
    "mean_path_length": "mean path length",
    "clustering": "clustering coefficient",
}


@commands.command()
@with_option_groups
def stats(
    networks: Annotated[
        list[Path],
        typer.Argument(
            metavar="NETWORK...",
            help="Network files, or a folder that `build` wrote for each of its levels too.",
        ),
    ],
    reading: Reading,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    seed: Seed = 0,
    threads: Threads = None,
) -> None:
    """Print a network's size, path lengths and clustering beside a random network's."""
    pyramid = (
        netpyramid.load(networks[0]) if len(networks) == 1 and is_result(networks[0]) else None
    )
    network = pyramid.network if pyramid else reading.read(networks)
    measured = {"Network": _measure(network, seed, threads)}
    if pyramid:
        for level in range(1, pyramid.n_levels + 1):
            modules = netpyramid.metrics.level_network(pyramid, level)
            measured[f"Level {level}"] = {"level": level, **_measure(modules, seed, threads)}
    if as_json:
        whole, *levels = measured.values()
        whole["notes"] = network.provenance.get("notes", []) + whole["notes"]
        result = {**network.provenance, **whole, "seed": seed}
        print(json.dumps(result | ({"levels": levels} if pyramid else {}), indent=2))
    else:
        print("\n\n".join(_table(title, figures) for title, figures in measured.items()))


def _measure(network: "Network", seed: int, threads: int | None) -> dict[str, Any]:
    own = netpyramid.metrics.statistics(network, seed=seed, threads=threads)
    random = netpyramid.metrics.random_statistics(network, seed=seed, threads=threads)
    notes = []
    if network.directed:
        notes.append("Directions are ignored, except in counting this network's links.")
    for whose, figures in (("The", own), ("The random network's", random)):
        if count := figures.paths_sampled_from:
            notes.append(
                f"{whose} paths are sampled from {count:,} nodes, so the diameter is a lower bound."
            )
        if count := figures.clustering_sampled_from:
            notes.append(f"{whose} clustering is sampled from {count:,} nodes.")
    if own.components > 1:
        notes.append("Path lengths are over the pairs of nodes that a path joins.")
    return {**own._asdict(), "random": random._asdict(), "notes": notes}


def _table(title: str, figures: dict[str, Any]) -> str:
    rows = [
        (label, _cell(figures, name), _cell(figures["random"], name))
        for name, label in _ROWS.items()
    ]
    with console.capture() as table:
        show_table((title, "observed", "random"), rows, left=1)
    return "\n".join([table.get().rstrip("\n"), *figures["notes"]])


def _cell(figures: dict[str, Any], name: str) -> str:
    value = figures[name]
    if value is None:
        return "-"
    if name == "diameter" and figures["paths_sampled_from"]:
        return f">= {value:,}"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.3g}" if name == "clustering" else f"{value:,.2f}"
