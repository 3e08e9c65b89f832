"""Vector diffusion and p-cliques on planted and yeast networks; `stats` beside igraph.

python -m benchmarks.diffusion            # quality, then speed
python -m benchmarks.diffusion speed
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.linalg import expm
from scipy.sparse import csgraph

from benchmarks import inputs, peers
from benchmarks.parts import run_parts
from benchmarks.pyramabs import beside_infomap, cliques_with_hub, shape
from benchmarks.timing import print_table, side_by_side
from netpyramid import Network, Pyramid, adjacency, build, generators, metrics, read_network
from netpyramid.methods.ivd import diffuse

METHODS = {
    "ivd": partial(build, method="ivd"),
    "ivd, a = 0.1": partial(build, method="ivd", diffusion=0.1),
    "p-cliques": partial(build, method="p-cliques"),
}


def first_level(pyramid: Pyramid) -> Pyramid:
    return Pyramid.from_labels(pyramid.network, pyramid.labels[:1])


def convergence_rows() -> Iterator[list[object]]:
    network = generators.planted(16, 20, 0.5, 0.005).network
    exact = expm(-0.1 * csgraph.laplacian(adjacency.to_matrix(network.adjacency).toarray()))
    for step in (1e-2, 1e-3, 1e-4, 1e-5, None):
        error = np.linalg.norm(diffuse(network, 0.1, step=step) - exact) / np.linalg.norm(exact)
        yield [f"d = {step}" if step else "expectation", float(error)]


def planted_rows() -> Iterator[list[object]]:
    clear = [generators.planted(16, 20, 0.5, 0.005, seed=seed) for seed in range(100, 130)]
    lfr = inputs.lfr(10_000, 0.3)
    for name, method in METHODS.items():
        *scores, on_lfr = (
            metrics.ami(first_level(method(truth.network)), truth.labels[0])
            for truth in [*clear, lfr]
        )
        yield [name, np.mean(scores), min(scores), on_lfr]


def yeast_rows() -> Iterator[list[object]]:
    gold = inputs.yeast_complexes()
    for name in inputs.YEAST:
        network = inputs.yeast(name)
        found = [build(network, method) for method in ("ivd", "p-cliques")]
        yield [name, *map(shape, found), *(metrics.recovery(one, gold) for one in found)]


def quality() -> None:
    print_table(["diffusion", "relative distance from SciPy's exp(−aL)"], convergence_rows())
    header = ["AMI of level 1", "16 groups of 20, mean of 30 (must: .9)", "least", "LFR(10,000)"]
    print_table(header, planted_rows())
    header = ["network", "ivd modules", "p-cliques", "recovery, ivd", "recovery, p-cliques"]
    print_table(header, yeast_rows())


def igraph_statistics(network: Network) -> Callable[[], None]:
    """igraph's call, with paths from as many nodes as ours; an exact diameter can take hours."""
    graph, _ = peers.to_igraph(network)
    sample = metrics.statistics(network).paths_sampled_from
    sources = np.random.default_rng(0).permutation(network.n_nodes)[:sample].tolist()

    def call() -> None:
        graph.connected_components()
        graph.transitivity_avglocal_undirected(mode="zero")
        if sample is None:
            graph.path_length_hist()
        else:
            for source in sources:
                graph.distances(source)

    return call


def statistics_beside_igraph() -> None:
    network = read_network(inputs.data_file(inputs.DBLP))
    ours, theirs = partial(metrics.statistics, network, threads=1), igraph_statistics(network)
    sample = ours().paths_sampled_from
    random = partial(metrics.random_statistics, network, threads=1)
    jobs = {"ours (must: igraph's)": ours, "its random network": random, "igraph": theirs}
    seconds = side_by_side(jobs, repeats=1)
    print_table([f"statistics of com-dblp, paths from {sample} nodes", "s"], seconds.items())


def speed() -> None:
    networks = {"LFR(100,000, 0.3)": inputs.lfr(100_000, 0.3).network, "hub": cliques_with_hub()}
    for method in ("ivd", "p-cliques"):
        beside_infomap(method, networks, repeats=1)
    print("\nMust, for ivd on LFR: at most 3× Infomap's time, and 2,000 MB.")
    statistics_beside_igraph()


if __name__ == "__main__":
    run_parts(__doc__, quality, speed)
