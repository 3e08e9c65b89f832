"""Pyramabs against its paper's claims, and beside Infomap.

python -m benchmarks.pyramabs            # quality, then speed
python -m benchmarks.pyramabs speed
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import inputs, peers
from benchmarks.timing import NETPYRAMID, print_table, process
from netpyramid import Network, Pyramid, build, generators, metrics

GRAPHS = 30


def nested_ami(degrees: tuple[float, ...], kept: float = 1, threshold: float = 0) -> list[float]:
    """The links' density, then the mean best-level AMI with the top, middle and bottom levels."""
    scores = []
    for seed in range(GRAPHS):
        truth = generators.nested(degrees, seed=seed)
        chosen = np.random.default_rng(seed).random(truth.network.n_links) < kept
        pyramid = build(truth.network.with_links(chosen), "pyramabs", threshold=threshold)
        density = chosen.sum() / (640 * 639 / 2)
        scores.append([density, *(metrics.ami(pyramid, level) for level in truth.labels[::-1])])
    return np.mean(scores, axis=0).tolist()


def nested_rows() -> Iterator[list[object]]:
    paper = (1, 2, 3.5, 8)
    yield [f"{paper} (must: .98)", *nested_ami(paper)]
    yield ["(2, 3, 4.5, 6.5)", *nested_ami((2, 3, 4.5, 6.5))]
    for kept in (0.75, 0.625, 0.5):
        yield [f"{paper}, {kept:.1%} of the links", *nested_ami(paper, kept)]
    for threshold in (-2, -1, 1, 2):
        yield [f"{paper}, threshold {threshold}", *nested_ami(paper, threshold=threshold)]


def shape(pyramid: Pyramid) -> str:
    return ", ".join(str(len(pyramid.modules(level + 1))) for level in range(pyramid.n_levels))


def real_rows() -> Iterator[list[object]]:
    for name, (network, _) in {"karate": inputs.karate(), "football": inputs.football()}.items():
        yield [name, shape(build(network, "pyramabs")), None, None]
    gold = inputs.yeast_complexes()
    for name in inputs.YEAST:
        found = build(inputs.yeast(name), "pyramabs")
        yield [name, shape(found), metrics.recovery(found, gold), metrics.complex_f(found, gold)]


def quality() -> None:
    header = [f"nested, mean of {GRAPHS}", "density", "AMI, top", "middle", "bottom"]
    print_table(header, nested_rows())
    print_table(["network", "modules by level", "recovery", "complex F"], real_rows())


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


def run_parts(description: str | None, *parts: Callable[[], None]) -> None:
    """Run the part that the command line names, or else all."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("part", nargs="?", choices=[part.__name__ for part in parts])
    chosen = parser.parse_args().part
    for part in parts:
        if chosen in (None, part.__name__):
            part()


if __name__ == "__main__":
    run_parts(__doc__, quality, speed)
