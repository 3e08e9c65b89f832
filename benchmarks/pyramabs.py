"""Pyramabs on yeast networks, and beside Infomap.

python -m benchmarks.pyramabs            # quality, then speed
python -m benchmarks.pyramabs speed
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import inputs, peers
from benchmarks.parts import run_parts
from benchmarks.timing import NETPYRAMID, print_table, process
from netpyramid import Network, Pyramid, build, metrics


def shape(pyramid: Pyramid) -> str:
    return ", ".join(str(len(pyramid.modules(level + 1))) for level in range(pyramid.n_levels))


def yeast_rows() -> Iterator[list[object]]:
    gold = inputs.yeast_complexes()
    for name in inputs.YEAST:
        found = build(inputs.yeast(name), "pyramabs")
        yield [name, shape(found), metrics.recovery(found, gold), metrics.complex_f(found, gold)]


def quality() -> None:
    print_table(["network", "modules by level", "recovery", "complex F"], yeast_rows())


def cliques_with_hub() -> Network:
    """A ring of 4,000 cliques of five, and a hub that is linked to every second node."""
    firsts = np.arange(0, 20_000, 5)
    inside = (np.array(np.triu_indices(5, 1))[:, :, None] + firsts).reshape(2, -1)
    hub = np.broadcast_arrays(20_000, np.arange(0, 20_000, 2))
    ends = np.hstack([inside, [firsts, np.roll(firsts, 1) + 1], hub])
    return Network.from_indices(20_001, *ends)


def beside_infomap(method: str, networks: dict[str, Network], repeats: int = 3) -> list[np.ndarray]:
    """Print and return seconds and megabytes on one thread: the search alone, then the command."""
    rows = []
    for network in networks.values():
        ours = partial(build, network, method, threads=1)
        ours()  # Compiles the kernels.
        turns = [(peers.timed(ours)[1], peers.infomap(network).seconds) for _ in range(repeats)]
        links = inputs.edge_list(network, f"{method}-{network.n_nodes}")
        with tempfile.TemporaryDirectory() as folder:
            options = "--method", method, "--threads", 1, "--no-report"
            command = process(NETPYRAMID, "build", links, "-o", Path(folder, "out"), *options)
            theirs = process(*peers.whole_command("infomap", links, Path(folder)))
        rows.append(np.array([*np.min(turns, axis=0), *np.transpose([command, theirs]).ravel()]))
    header = ["search, s", "Infomap's", "command, s", "Infomap's", "command, MB", "Infomap's"]
    print_table([method, *header], ([name, *row] for name, row in zip(networks, rows, strict=True)))
    return rows


def speed() -> None:
    networks = {f"LFR({n:,}, 0.3)": inputs.lfr(n, 0.3).network for n in (10_000, 100_000)}
    small, large, _ = beside_infomap("pyramabs", networks | {"hub": cliques_with_hub()})
    growth = large / small
    print_table(
        ["", "search", "command", "must"],
        [
            ["time on 100,000 nodes, × Infomap's", *large[[0, 2]] / large[[1, 3]], "3 (goal: 0.5)"],
            ["growth from 10,000 nodes", *growth[[0, 2]], "Infomap's"],
            ["Infomap's growth", *growth[[1, 3]], None],
        ],
    )


if __name__ == "__main__":
    run_parts(__doc__, quality, speed)
