"""Whole passes over a graph, shared among the spare threads."""

import numpy as np

from netpyramid._arrays import Floats, Ints, offsets
from netpyramid._kernels import graphs
from netpyramid._kernels.graphs import Graph
from netpyramid._run import in_parallel, spare_threads

_LEAST_SHARE = 100_000


def weight_inside(graph: Graph, labels: Ints) -> Floats:
    """Per node, the weight of its links to nodes with the same label."""
    inside = np.empty(len(labels))
    shares = _shares(graph, len(labels))
    in_parallel(lambda rows: graphs.add_inside(graph, labels, *rows, inside), shares, len(shares))
    return inside


def strengths(graph: Graph) -> Floats:
    linked = np.flatnonzero(np.diff(graph.indptr))
    totals = np.zeros(len(graph.indptr) - 1)
    totals[linked] = np.add.reduceat(graph.weights, graph.indptr[linked])
    return totals


def contract(graph: Graph, labels: Ints, count: int) -> Graph:
    """The graph between groups 0 to `count` - 1, without the links inside them."""
    members, shares = graphs.chain_members(labels, count), _shares(graph, count)
    parts = in_parallel(
        lambda rows: graphs.contract(graph, labels, *members, *rows), shares, len(shares)
    )
    if len(parts) == 1:
        return parts[0]
    indptrs, indices, weights = zip(*parts, strict=True)
    indptr = offsets(np.concatenate([np.diff(part) for part in indptrs]))
    return Graph(indptr, np.concatenate(indices), np.concatenate(weights))


def _shares(graph: Graph, rows: int) -> list[tuple[int, int]]:
    count = min(spare_threads.get(), 1 + len(graph.indices) // _LEAST_SHARE)
    return [(rows * share // count, rows * (share + 1) // count) for share in range(count)]
