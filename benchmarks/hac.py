"""HAC beside graph-tool and igraph's CNM, and what its shortcuts cost.

For graph-tool, set NETPYRAMID_GRAPH_TOOL_PYTHON to a Python that has it.
"""

import argparse
import tempfile
from collections.abc import Iterator
from unittest import mock

import numpy as np

from benchmarks import inputs, peers
from benchmarks.timing import NETPYRAMID, print_table, process, side_by_side
from netpyramid import Network, Pyramid, build
from netpyramid._arrays import Ints
from netpyramid._run import random_stream
from netpyramid.generators import planted
from netpyramid.methods.hac import agglomerate, merging, similarity
from netpyramid.metrics import ami, complex_f, recovery
from tests.strategies import ring_of_cliques

VARIANTS = {
    "hac": {"method": "hac"},
    "hac, Bayesian": {"method": "hac", "likelihood": "bayes"},
    **{method: {"method": method} for method in ("hac-e", "hac-es", "hac-q")},
}
SEEDS = range(5)
Rows = Iterator[list[object]]


def _drawn(labels: Ints, chances: np.ndarray, random: np.random.Generator) -> Network:
    linked = random.random((len(labels),) * 2) < chances[labels][:, labels]
    return Network.from_indices(len(labels), *np.nonzero(np.triu(linked, 1)))


def bipartite(seed: int) -> Pyramid:
    """Eight groups of 25 without inner links. Each links to one partner group with chance 0.5."""
    random = random_stream(seed)
    labels = random.permutation(200) // 25
    chances = np.kron(np.eye(4), [[0, 0.5], [0.5, 0]]) + 0.02 * (
        1 - np.kron(np.eye(4), [[1] * 2] * 2)
    )
    return Pyramid.from_labels(_drawn(labels, chances, random), [labels])


def sparse_layers(seed: int) -> tuple[dict[str, Network], Ints]:
    """Eight groups of 25: two layers link within groups, and one between partner groups."""
    random = random_stream(seed)
    labels = random.permutation(200) // 25
    patterns = {"first": np.eye(8), "second": np.eye(8), "between": np.eye(8)[::-1]}
    layers = {name: _drawn(labels, 0.01 + 0.17 * one, random) for name, one in patterns.items()}
    return layers, labels


def _mean_amis(cases: list[tuple[Network, Ints]]) -> list[float]:
    return [
        float(np.mean([ami(build(network, **options), labels) for network, labels in cases]))
        for options in VARIANTS.values()
    ]


def _planted() -> Rows:
    for name, truths in {
        "16 groups of 20": [planted(16, 20, 0.5, 0.02, seed=seed) for seed in SEEDS],
        "no inner links": [bipartite(seed) for seed in SEEDS],
    }.items():
        yield [name, *_mean_amis([(truth.network, truth.labels[0]) for truth in truths])]
    cases = [sparse_layers(seed) for seed in SEEDS]
    for name in cases[0][0]:
        alone = [(layers[name], labels) for layers, labels in cases]
        yield [f"sparse layer alone: {name}", *_mean_amis(alone)]
    joint = [(Network.from_layers(layers), labels) for layers, labels in cases]
    yield ["the three layers jointly", *_mean_amis(joint)]


def against_complexes(pyramid: Pyramid) -> str:
    complexes = inputs.yeast_complexes()
    return f"{recovery(pyramid, complexes):.2f} / {complex_f(pyramid, complexes):.2f}"


def _yeast() -> Rows:
    for name in inputs.YEAST:
        network = inputs.yeast(name)
        yield [name, *(against_complexes(build(network, **one)) for one in VARIANTS.values())]


def _cnm() -> Rows:
    import igraph

    for name in inputs.YEAST:
        network = inputs.yeast(name)
        graph = igraph.Graph(network.n_nodes, np.column_stack(network.pairs()[:2]).tolist())
        ours = agglomerate([network.adjacency], score="modularity").top_labels()
        orders = (random_stream(seed).permutation(network.n_nodes).tolist() for seed in SEEDS)
        theirs = [
            graph.permute_vertices(order).community_fastgreedy().as_clustering().modularity
            for order in orders
        ]
        yield [name, graph.modularity(ours.tolist()), min(theirs), max(theirs)]


def _shortcuts() -> Rows:
    truth = inputs.lfr(6000, 0.3)
    networks = {name: inputs.yeast(name) for name in ("Krogan core", "DIP", "BioGRID")}
    for score, shortcut in {
        "ml": mock.patch.object(merging, "EXACT", merging.Limit(0, 0)),
        "shared": mock.patch.object(similarity, "is_small", return_value=False),
    }.items():
        for name, network in (networks | {"LFR(6,000, 0.3)": truth.network}).items():
            exact = agglomerate([network.adjacency], score=score)
            with shortcut:
                rough = agglomerate([network.adjacency], score=score)
            assert rough.shortcut
            assert not exact.shortcut
            loss = (exact.top_evidence - rough.top_evidence) / network.n_links
            found = [
                Pyramid.from_labels(network, [tree.bottom_labels(), tree.top_labels()])
                for tree in (exact, rough)
            ]
            quality = [
                against_complexes(one) if name in networks else ami(one, truth.labels[0])
                for one in found
            ]
            yield ["hac" if score == "ml" else "hac-es", name, float(loss), *quality]


def quality() -> None:
    print_table(["AMI, mean of 5", *VARIANTS], _planted())
    print_table(["recovery / complex F", *VARIANTS], _yeast())
    print_table(["modularity", "hac-q", "igraph CNM, least of 5 node orders", "most"], _cnm())
    header = ["method", "network", "log evidence lost per link", "exact", "with the shortcut"]
    print_table(header, _shortcuts())


def _commands(networks: dict[str, Network], methods: list[str]) -> Rows:
    for name, network in networks.items():
        links = inputs.edge_list(network, f"hac-{network.n_nodes}")
        for method in methods:
            with tempfile.TemporaryDirectory() as folder:
                options = ["--method", method, "--threads", 1, "--no-report", "-o", folder]
                yield [name, method, *process(NETPYRAMID, "build", links, *options)]


def speed(methods: list[str]) -> None:
    rows = ring_of_cliques(4000, 5) + [(20_000, node) for node in range(0, 20_000, 2)]
    ring, biogrid = Network.from_indices(20_001, *np.array(rows).T), inputs.yeast("BioGRID")
    for method in methods:
        build(ring, method)  # Compiles every kernel.
    ours = side_by_side({"hac": lambda: build(biogrid, "hac", threads=1)}, repeats=2)["hac"]
    if peers.PEERS["graph-tool"].present:
        theirs = peers.graph_tool(biogrid).seconds
    else:
        theirs = None
        print("Skipped: graph-tool. Set NETPYRAMID_GRAPH_TOOL_PYTHON to a Python that has it.")
    header = ["seconds, one thread", "hac", "graph-tool, nested", "times as fast (must: 2)"]
    print_table(header, [["BioGRID", ours, theirs, theirs and theirs / ours]])
    networks = {
        "BioGRID": biogrid,
        "ring of cliques with a hub": ring,
        "LFR(100,000, 0.3): a million links (must: 4,096 MB)": inputs.lfr(100_000, 0.3).network,
    }
    print_table(["whole command", "method", "seconds", "MB"], _commands(networks, methods))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=["quality", "speed"])
    methods = ["hac", "hac-e", "hac-es", "hac-q"]
    parser.add_argument(
        "--methods", nargs="+", choices=methods, default=methods[:3], help="to time"
    )
    options = parser.parse_args()
    if options.table != "speed":
        quality()
    if options.table != "quality":
        speed(options.methods)


if __name__ == "__main__":
    main()
