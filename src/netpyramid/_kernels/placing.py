"""Where a node belongs in a fixed tree of modules."""

import math
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.draws import draw
from netpyramid._kernels.graphs import Graph

# A hub is unusual in every module, which is no reason to put it in none.
_MOST_ODDNESS = 4.0


class Model(NamedTuple):
    """Per module, with the root last. The root is its own parent."""

    parents: Ints
    reward: Floats
    """The log-likelihood that a unit of weight into the module earns, beyond its parent's."""
    penalty: Floats
    """What a unit of strength pays per unit of the module's strength, beyond its parent's."""
    log_prior: Floats
    """Of lying in this module and in none smaller."""
    usual: Floats
    spread: Floats
    """The mean and deviation of the log strength of such nodes."""
    totals: Floats
    """The module's strength, kept up to date as nodes move."""


@kernel
def place_nodes(
    graph: Graph,
    strength: Floats,
    model: Model,
    homes: Ints,
    nodes: Ints,
    heat: float,
    random: Ints,
) -> None:
    """Give each node its likeliest home, or with `heat` 1 one drawn from its posterior."""
    parents, reward, penalty, log_prior, usual, spread, totals = model
    root = len(parents) - 1
    pull = np.zeros(len(parents))
    touched = np.empty(len(parents), np.int32)
    for node in nodes:
        count = 0
        for entry in range(graph.indptr[node], graph.indptr[node + 1]):
            module = homes[graph.indices[entry]]
            while module != root:
                touched[count] = module
                count += pull[module] == 0
                pull[module] += graph.weights[entry]
                module = parents[module]
        module = homes[node]
        while module != root:
            totals[module] -= strength[node]
            module = parents[module]
        touched[count] = root
        best, best_score, log_strength = root, -math.inf, math.log(strength[node])
        for home in touched[: count + 1]:
            oddness = ((log_strength - usual[home]) / spread[home]) ** 2
            score, module = log_prior[home] - min(oddness / 2, _MOST_ODDNESS), home
            while module != root:
                score += pull[module] * reward[module]
                score -= strength[node] * totals[module] * penalty[module]
                module = parents[module]
            if heat and score > best_score - 10:
                score -= heat * math.log(-math.log(draw(random)))
            if score > best_score:
                best, best_score = home, score
        for module in touched[:count]:
            pull[module] = 0
        homes[node] = module = best
        while module != root:
            totals[module] += strength[node]
            module = parents[module]


@kernel
def enclosing(starts: Ints, nodes: Ints, n: int) -> tuple[Ints, Ints]:
    """Per node and per set, the first later set that holds it. Sets nest, and rise in size."""
    homes, parents = np.full(n, -1, np.int32), np.full(len(starts) - 1, -1, np.int32)
    for module in range(len(parents) - 1, -1, -1):
        for entry in range(starts[module], starts[module + 1]):
            parents[module], homes[nodes[entry]] = homes[nodes[entry]], module
    return homes, parents


@kernel
def second_homes(
    graph: Graph, labels: Ints, least: Floats, start: int, stop: int
) -> tuple[Ints, Ints, Floats]:
    """Each of these nodes, other label and weight, where two or more links reach its `least`."""
    nodes = np.empty(len(graph.indices) // 2, np.int32)
    modules, weights = np.empty_like(nodes), np.empty(len(nodes))
    pull, links, found = np.zeros(len(least) + 1), np.zeros(len(least) + 1, np.int32), 0
    for node in range(start, stop):
        for entry in range(graph.indptr[node], graph.indptr[node + 1]):
            pull[labels[graph.indices[entry]]] += graph.weights[entry]
            links[labels[graph.indices[entry]]] += 1
        for entry in range(graph.indptr[node], graph.indptr[node + 1]):
            label = labels[graph.indices[entry]]
            if (
                label != labels[node]
                and links[label] > 1
                and label >= 0
                and pull[label] >= least[label]
            ):
                nodes[found], modules[found], weights[found] = node, label, pull[label]
                found += 1
            pull[label], links[label] = 0, 0
    return nodes[:found], modules[:found], weights[:found]
