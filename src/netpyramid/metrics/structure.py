"""A network's vital statistics, beside those of a random network of the same size."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from netpyramid import adjacency
from netpyramid._arrays import Ints, offsets
from netpyramid._run import in_parallel, random_stream, stage, thread_count
from netpyramid.adjacency import Adjacency
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

if TYPE_CHECKING:
    from numpy.random import Generator

SOURCES_PER_SEARCH = 64
# Limits on the work, in visits to a link. Past the first of each pair, a sample replaces all nodes.
EXACT_PATHS, SAMPLED_PATHS = 50_000_000, 10_000_000
EXACT_CLUSTERING, SAMPLED_CLUSTERING = 200_000_000, 20_000_000
FEWEST_SAMPLED_NODES = 1000


class Statistics(NamedTuple):
    """Weights are ignored, and so are directions, except in counting `links`."""

    nodes: int
    links: int
    links_per_node: float
    components: int
    diameter: int | None
    """The longest shortest path; a lower bound if paths were sampled. None without links."""
    mean_path_length: float | None
    """Over the pairs of nodes that a path joins."""
    clustering: float
    """Watts' mean share of linked pairs among a node's neighbours; 0 for a node with under two."""
    paths_sampled_from: int | None
    """How many random nodes the paths started from, unless all."""
    clustering_sampled_from: int | None


def statistics(network: Network, *, seed: int = 0, threads: int | None = None) -> Statistics:
    """Size, components, path lengths and clustering. On large networks the last two are sampled.

    >>> found = statistics(Network.from_links("abcc", "bcad"))
    >>> found.diameter, round(found.mean_path_length, 2), round(found.clustering, 2)
    (2, 1.33, 0.58)
    """
    return _measure(network.undirected_adjacency, network.n_links, seed, thread_count(threads))


def random_statistics(network: Network, *, seed: int = 0, threads: int | None = None) -> Statistics:
    """`statistics` of one uniformly random network with as many nodes and linked pairs."""
    pairs = len(network.undirected_adjacency.indices) // 2
    links = random_links(network.n_nodes, pairs, random_stream(seed, 1))
    return _measure(links, pairs, seed, thread_count(threads))


def level_network(pyramid: Pyramid, level: int) -> Network:
    """The modules of one level as nodes, with the horizontal links between them.

    >>> from netpyramid.generators import nested
    >>> level_network(nested(), 3)
    <Network: 4 nodes, 6 undirected links>
    """
    links = pyramid.links(level)
    return Network.from_links(
        links["source"],
        links["target"],
        links["weight"].to_numpy(),
        nodes=pyramid.modules(level)["module"],
        directed=pyramid.network.directed,
    )


def random_links(n: int, count: int, random: "Generator") -> Adjacency:
    """`count` distinct pairs of n nodes, each set of them equally likely."""
    row_starts = offsets(np.arange(n - 1, -1, -1))
    pairs = int(row_starts[-1])
    # Geometric gaps pick each pair with one chance, already in order. The few too many are dropped.
    expected = count + 4 * math.isqrt(count) + 4
    keys: Ints = np.empty(0, np.int64)
    while len(keys) < count:
        keys = np.cumsum(random.geometric(min(expected / pairs, 1), 2 * expected - count + 64)) - 1
        keys = keys[: np.searchsorted(keys, pairs)] if keys[-1] >= pairs - 1 else keys[:0]
    keys = np.delete(keys, random.choice(len(keys), len(keys) - count, replace=False))
    indptr = np.searchsorted(keys, row_starts)
    keys -= np.repeat(row_starts[:-1] - np.arange(1, n + 1), np.diff(indptr))
    upper = adjacency.to_matrix(Adjacency(indptr, keys.astype(np.int32), np.ones(count)))
    return adjacency.from_matrix(upper + upper.T)


def _measure(links: Adjacency, count: int, seed: int, threads: int) -> Statistics:
    from scipy.sparse.csgraph import connected_components

    n = len(links.indptr) - 1
    per_node = count / max(n, 1)
    if not count:
        return Statistics(n, 0, per_node, n, None, None, 0.0, None, None)
    with stage("Measuring the network"):
        # The links run both ways, so strong components are the same and need no transpose.
        components = connected_components(adjacency.to_matrix(links), connection="strong")[0]
        diameter, mean_path, sources = _paths(links, random_stream(seed, 2), threads)
        clustering, nodes = _clustering(links, random_stream(seed, 3), threads)
    return Statistics(
        n, count, per_node, int(components), diameter, mean_path, clustering, sources, nodes
    )


def _paths(links: Adjacency, random: "Generator", threads: int) -> tuple[int, float, int | None]:
    from netpyramid._kernels.statistics import search_from

    def search(sources: Ints) -> tuple[int, int, int, Ints]:
        paths, total, longest, farthest = search_from(*links[:2], sources.astype(np.int32))
        return paths, total, longest, farthest[:SOURCES_PER_SEARCH].copy()

    sources, cost = np.flatnonzero(np.diff(links.indptr)), len(links.indices) + len(links.indptr)
    sample = SOURCES_PER_SEARCH * max(SAMPLED_PATHS // cost, 1)
    sampled = len(sources) / SOURCES_PER_SEARCH * cost > EXACT_PATHS and sample < len(sources)
    if sampled:
        sources = random.choice(sources, sample, replace=False)
    batches = np.array_split(sources, math.ceil(len(sources) / SOURCES_PER_SEARCH))
    paths, totals, longest, farthest = zip(*in_parallel(search, batches, threads), strict=True)
    diameter = max(longest)
    if sampled:
        # The nodes farthest from the sample are likely ends of the longest path.
        diameter = max(diameter, search(farthest[longest.index(diameter)])[2])
    return diameter, sum(totals) / sum(paths), sample if sampled else None


def _clustering(links: Adjacency, random: "Generator", threads: int) -> tuple[float, int | None]:
    from netpyramid._kernels.statistics import summed_clustering

    degrees = np.diff(links.indptr)
    n, work = len(degrees), int(degrees @ degrees)
    nodes = np.arange(n)
    sample = max(n * SAMPLED_CLUSTERING // work, FEWEST_SAMPLED_NODES)
    sampled = work > EXACT_CLUSTERING and sample < n
    if sampled:
        nodes = np.sort(random.choice(n, sample, replace=False))
    runs = np.array_split(nodes, 16)
    sums = in_parallel(lambda run: summed_clustering(*links[:2], run), runs, threads)
    return sum(sums) / len(nodes), sample if sampled else None
