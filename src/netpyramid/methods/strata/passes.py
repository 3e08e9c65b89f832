"""Whole passes over a graph, shared among the spare threads."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from netpyramid._arrays import Floats, Ints, offsets
from netpyramid._kernels import graphs
from netpyramid._kernels.graphs import Graph
from netpyramid._run import in_parallel, on_spare_threads, spare_threads

_Part = TypeVar("_Part")

_LEAST_SHARE = 100_000


def in_shares(work: Callable[[int, int], _Part], rows: int, graph: Graph) -> list[_Part]:
    """`work(start, stop)` for consecutive shares of the rows, as many as the graph is worth."""
    count = min(spare_threads(), 1 + len(graph.indices) // _LEAST_SHARE)
    if count == 1:
        return [work(0, rows)]
    return in_parallel(
        lambda i: work(rows * i // count, rows * (i + 1) // count), range(count), count
    )


def joined(parts: Sequence[Sequence[NDArray[Any]]]) -> Sequence[NDArray[Any]]:
    """The shares' arrays, end to end."""
    if len(parts) == 1:
        return parts[0]
    return on_spare_threads(np.concatenate, zip(*parts, strict=True))


def sums(labels: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """As `_arrays.sums`, but several times as fast, and without the GIL."""
    totals = np.zeros(max(count, int(labels.max(initial=-1)) + 1))
    if len(labels):
        narrow = np.require(labels, np.int32, ("C", "W"))
        graphs.add_by_label(narrow, np.require(values, np.float64, ("C", "W")), totals)
    return totals


def weight_inside(graph: Graph, labels: Ints) -> Floats:
    """Per node, the weight of its links to nodes with the same label."""
    inside = np.empty(len(labels))
    in_shares(lambda a, b: graphs.add_inside(graph, labels, a, b, inside), len(labels), graph)
    return inside


def strengths(graph: Graph) -> Floats:
    totals = np.empty(len(graph.indptr) - 1)
    in_shares(lambda a, b: graphs.add_rows(graph, a, b, totals), len(totals), graph)
    return totals


def contract(graph: Graph, labels: Ints, count: int) -> Graph:
    """The graph between groups 0 to `count` - 1, without the links inside them."""
    members = graphs.chain_members(labels, count)
    return _stacked(
        in_shares(lambda *rows: graphs.contract(graph, labels, *members, *rows), count, graph)
    )


def within(graph: Graph, labels: Ints, nodes: Ints) -> Graph:
    """The links whose ends share a label, among `nodes`, which are numbered in their order."""
    position = np.full(len(labels), -1, np.int32)
    position[nodes] = np.arange(len(nodes))
    return _stacked(
        in_shares(
            lambda a, b: graphs.within(graph, labels, nodes[a:b], position), len(nodes), graph
        )
    )


def first_of_piece(graph: Graph, labels: Ints) -> Ints:
    """Per node, the first node that links within its label connect it to."""
    firsts, count = np.empty(len(labels), np.int32), int(labels.max(initial=0)) + 1
    in_shares(lambda a, b: graphs.mark_pieces(graph, labels, a, b, firsts), count, graph)
    return firsts


def _stacked(parts: list[Graph]) -> Graph:
    if len(parts) == 1:
        return parts[0]
    lengths, *entries = joined([(np.diff(part.indptr), *part[1:]) for part in parts])
    return Graph(offsets(lengths), *entries)
