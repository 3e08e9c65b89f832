"""Vector diffusion and p-cliques against their paper's claims; `stats` beside igraph.

python -m benchmarks.diffusion            # quality, then speed
python -m benchmarks.diffusion speed
"""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.linalg import expm
from scipy.sparse import csgraph

from benchmarks import inputs, peers
from benchmarks.pyramabs import beside_infomap, cliques_with_hub, run_parts, shape
from benchmarks.timing import print_table, side_by_side
from netpyramid import Network, Pyramid, adjacency, build, generators, metrics, read_network
from netpyramid.methods.ivd import diffuse

SEEDS = range(10)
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


def largest_component(network: Network) -> Network:
    component = csgraph.connected_components(adjacency.to_matrix(network.adjacency))[1]
    return network.on_nodes(network.names.filter(component == np.bincount(component).argmax()))


def locations() -> dict[str, set[str]]:
    """Each yeast protein's GO slim cellular components, less the catch-all terms."""
    places = defaultdict(set)
    with gzip.open(inputs.data_file("yeast/go_slim_mapping.tab.gz"), "rt") as table:
        for orf, _, _, aspect, term, *_ in csv.reader(table, delimiter="\t"):
            if aspect == "C" and term not in ("cellular_component", "other", "not_yet_annotated"):
                places[orf].add(term)
    return dict(places)


def uetz_rows(network: Network) -> Iterator[list[object]]:
    """Means over seeds. Agreement is the Jaccard index of two annotated proteins' locations."""
    steps = csgraph.shortest_path(adjacency.to_matrix(network.adjacency), unweighted=True)
    known = locations()
    places = [known.get(node, set()) for node in network.nodes]
    agreement = np.array(
        [[len(a & b) / len(a | b) if a and b else np.nan for b in places] for a in places]
    )
    distinct = ~np.eye(network.n_nodes, dtype=bool)
    for name, method in METHODS.items():
        runs = []
        for seed in SEEDS:
            found = first_level(method(network, seed=seed))
            labels = found.labels[0]
            together = (labels[:, None] == labels) & (labels >= 0) & distinct
            locality = steps[together].mean(), np.nanmean(agreement[together])
            runs.append([found.n_modules, found.sizes.max(), *locality])
        yield [name, *np.mean(runs, axis=0)]
    for name, pairs in {"linked pairs": steps == 1, "all pairs": distinct}.items():
        yield [name, None, None, steps[pairs].mean(), np.nanmean(agreement[pairs])]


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
    uetz = largest_component(read_network(inputs.data_file("yeast/uetz_screen.txt")))
    print(
        f"\nUetz, largest component: {uetz.n_nodes} nodes, {uetz.n_links} links (paper: 473, 562)"
    )
    header = ["Uetz", "modules", "largest", "steps between members", "agreement of locations"]
    print_table(header, uetz_rows(uetz))
    header = ["network", "ivd modules", "p-cliques", "recovery, ivd", "recovery, p-cliques"]
    print_table(header, yeast_rows())


def statistics_beside_igraph() -> None:
    """igraph gets the same sample size for paths; its exact diameter would take hours."""
    network = read_network(inputs.data_file(inputs.DBLP))
    graph, _ = peers.to_igraph(network)
    ours = partial(metrics.statistics, network, threads=1)
    sample = ours().paths_sampled_from
    sources = np.random.default_rng(0).choice(network.n_nodes, sample, replace=False).tolist()

    def theirs() -> None:
        graph.connected_components()
        graph.transitivity_avglocal_undirected(mode="zero")
        for source in sources:
            graph.distances(source)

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
