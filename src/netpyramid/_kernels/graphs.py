"""Building, cutting and contracting the light graphs on which Strata searches."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.prefetch import prefetch


class Graph(NamedTuple):
    """Undirected sparse rows in no particular order: int64, int32 and float32, all writable."""

    indptr: Ints
    indices: Ints
    weights: Floats


@kernel
def from_links(n: int, sources: Ints, targets: Ints, weights: Floats) -> Graph:
    """Store each link at both ends. Repeated pairs stay repeated."""
    indptr = np.zeros(n + 2, np.int64)
    for link in range(len(sources)):
        indptr[sources[link] + 2] += 1
        indptr[targets[link] + 2] += 1
    for node in range(n):
        indptr[node + 2] += indptr[node + 1]
    indices = np.empty(2 * len(sources), np.int32)
    both = np.empty(2 * len(sources), np.float32)
    for link in range(len(sources)):
        for here, there in ((sources[link], targets[link]), (targets[link], sources[link])):
            slot = indptr[here + 1]
            indices[slot], both[slot] = there, weights[link]
            indptr[here + 1] = slot + 1
    return Graph(indptr[: n + 1], indices, both)


@kernel
def within(graph: Graph, labels: Ints, nodes: Ints, position: Ints) -> Graph:
    """The links whose ends share a label, among `nodes`, each renumbered to its `position`."""
    indptr = np.zeros(len(nodes) + 1, np.int64)
    indices = np.empty(len(graph.indices) + 1, np.int32)
    weights = np.empty(len(graph.indices) + 1, np.float32)
    filled = 0
    for row in range(len(nodes)):
        node = nodes[row]
        own = labels[node]
        ahead = graph.indptr[nodes[min(row + 4, len(nodes) - 1)]]
        prefetch(graph.indices, ahead)
        prefetch(graph.weights, ahead)
        for entry in range(np.uint64(graph.indptr[node]), np.uint64(graph.indptr[node + 1])):
            other, slot = np.uint32(graph.indices[entry]), np.uint64(filled)
            indices[slot], weights[slot] = position[other], graph.weights[entry]
            filled += labels[other] == own
        indptr[row + 1] = filled
    return Graph(indptr, indices[:filled], weights[:filled])


@kernel
def add_by_label(labels: Ints, values: Floats, totals: Floats) -> None:
    """Add each value to its label's total. A run of equal labels is added up first."""
    label, run = labels[0], 0.0
    for position in range(len(labels)):
        if labels[position] != label:
            totals[label] += run
            label, run = labels[position], 0.0
        run += values[position]
    totals[label] += run


@kernel
def add_rows(graph: Graph, start: int, stop: int, totals: Floats) -> None:
    """For these nodes, the weight of their links."""
    for node in range(start, stop):
        total = 0.0
        for entry in range(np.uint64(graph.indptr[node]), np.uint64(graph.indptr[node + 1])):
            total += graph.weights[entry]
        totals[node] = total


@kernel
def add_inside(graph: Graph, labels: Ints, start: int, stop: int, inside: Floats) -> None:
    """For these nodes, the weight of their links to nodes with the same label."""
    for node in range(start, stop):
        own, total = labels[node], 0.0
        for entry in range(np.uint64(graph.indptr[node]), np.uint64(graph.indptr[node + 1])):
            total += graph.weights[entry] * (labels[np.uint32(graph.indices[entry])] == own)
        inside[node] = total


@kernel
def chain_members(labels: Ints, count: int) -> tuple[Ints, Ints]:
    """Each label's first node, and each node's next with the same label; -1 ends a chain."""
    first = np.full(count, -1, np.int32)
    following = np.empty(len(labels), np.int32)
    for node in range(len(labels) - 1, -1, -1):
        following[node], first[labels[node]] = first[labels[node]], node
    return first, following


@kernel
def contract(
    graph: Graph, labels: Ints, first: Ints, following: Ints, start: int, stop: int
) -> Graph:
    """These groups' rows of the graph between groups, without the links inside them."""
    indptr = np.zeros(stop - start + 1, np.int64)
    indices = np.empty(len(graph.indices) + 1, np.int32)
    weights = np.empty(len(graph.indices) + 1, np.float32)
    totals = np.zeros(len(first), np.float32)
    filled = 0
    for group in range(start, stop):
        totals[group] = 1  # Looks seen already, so inner links are never listed.
        node = first[group]
        while node >= 0:
            ahead = graph.indptr[following[node]]
            prefetch(graph.indices, ahead)
            prefetch(graph.weights, ahead)
            for entry in range(np.uint64(graph.indptr[node]), np.uint64(graph.indptr[node + 1])):
                other = np.uint32(labels[np.uint32(graph.indices[entry])])
                indices[np.uint64(filled)] = other
                filled += totals[other] == 0
                totals[other] += graph.weights[entry]
            node = following[node]
        totals[group] = 0
        for entry in range(np.uint64(indptr[group - start]), np.uint64(filled)):
            other = np.uint32(indices[entry])
            weights[entry], totals[other] = totals[other], 0
        indptr[group - start + 1] = filled
    return Graph(indptr, indices[:filled], weights[:filled])


@kernel
def mark_pieces(graph: Graph, labels: Ints, start: int, stop: int, firsts: Ints) -> None:
    """Give each node with a label in this range the first node of its connected piece of it."""
    stack = np.empty(len(labels) + 1, np.int32)
    unseen = labels.copy()
    for first in range(len(labels)):
        own = unseen[first]
        if not start <= own < stop:
            continue
        stack[0], unseen[first], height = first, -1, 1
        while height:
            height -= 1
            node = stack[height]
            firsts[node] = first
            for entry in range(np.uint64(graph.indptr[node]), np.uint64(graph.indptr[node + 1])):
                other = np.uint32(graph.indices[entry])
                fresh = unseen[other] == own
                stack[np.uint64(height)] = other
                unseen[other] |= -np.int32(fresh)
                height += fresh


@kernel
def shared_weight(graph: Graph, sources: Ints, targets: Ints) -> Floats:
    """Per pair, the sum over common neighbours of the product of the two link weights.

    Fastest with equal sources in a row, and the end with more links as the source.
    """
    shared = np.empty(len(sources), np.float32)
    marks = np.zeros(len(graph.indptr) - 1, np.float32)
    pair = 0
    while pair < len(sources):
        source = sources[pair]
        for entry in range(graph.indptr[source], graph.indptr[source + 1]):
            marks[graph.indices[entry]] = graph.weights[entry]
        while pair < len(sources) and sources[pair] == source:
            total = 0.0
            for entry in range(graph.indptr[targets[pair]], graph.indptr[targets[pair] + 1]):
                total += marks[graph.indices[entry]] * graph.weights[entry]
            shared[pair] = total
            pair += 1
        for entry in range(graph.indptr[source], graph.indptr[source + 1]):
            marks[graph.indices[entry]] = 0
    return shared


@kernel
def links_within(graph: Graph, nodes: Ints, labels: Ints, units: Ints) -> tuple[Ints, Ints, Floats]:
    """Once each, the links of `nodes` whose ends share a label but not a unit."""
    sources = np.empty(len(graph.indices) // 2 + 1, np.int32)
    targets, weights = np.empty_like(sources), np.empty(len(sources), np.float32)
    filled = 0
    for node in nodes:
        for entry in range(graph.indptr[node], graph.indptr[node + 1]):
            other = graph.indices[entry]
            sources[filled], targets[filled], weights[filled] = node, other, graph.weights[entry]
            filled += (units[node] < units[other]) & (labels[node] == labels[other])
    return sources[:filled], targets[:filled], weights[:filled]
