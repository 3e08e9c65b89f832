"""Local moving for the Potts objective: weight inside modules, less products of masses."""

import math
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.draws import draw
from netpyramid._kernels.graphs import Graph

# A move must gain more than rounding could, or near-ties would never settle.
_LEAST_GAIN = 1e-6


class Moves(NamedTuple):
    """A partition being improved. Labels are below the number of nodes."""

    labels: Ints
    totals: Floats
    """The mass of each label."""
    sizes: Ints
    unused: Ints
    """A stack of the labels that have no node; its height is the last entry."""
    waiting: Bools
    """Nodes to visit, because a neighbour has moved since their last visit."""
    pull: Floats
    """Scratch, all zero: the weight from one node to each label."""
    touched: Ints


@kernel
def move_nodes(
    graph: Graph, mass: Floats, moves: Moves, order: Ints, heat: Floats, random: Ints
) -> int:
    """Give each waiting node in `order` its best label, or one of its own. Counts the moves.

    A node with `heat` instead draws a neighbouring label with chance ∝ exp(gain / heat).
    """
    indptr, indices, weights = graph
    labels, totals, sizes, unused, waiting, pull, touched = moves
    moved = 0
    for node in order:
        if not waiting[node]:
            continue
        own, own_mass, count = labels[node], mass[node], 0
        for entry in range(indptr[node], indptr[node + 1]):
            label = labels[indices[entry]]
            touched[count] = label
            count += pull[label] == 0
            pull[label] += weights[entry]
        totals[own] -= own_mass
        best, best_gain = own, pull[own] * (1 + _LEAST_GAIN) - own_mass * totals[own]
        for label in touched[:count]:
            gain = pull[label] - own_mass * totals[label]
            if gain > best_gain:
                best, best_gain = label, gain
        if len(heat):
            seen = 0.0
            for label in touched[:count]:
                loss = (best_gain - pull[label] + own_mass * totals[label]) / heat[node]
                if loss < 8:
                    chance = math.exp(-loss)
                    seen += chance
                    if draw(random) * seen < chance:
                        best = label
        else:
            waiting[node] = False
            if best_gain < 0 and sizes[own] > 1:
                unused[-1] -= 1
                best = unused[unused[-1]]
        for label in touched[:count]:
            pull[label] = 0
        totals[best] += own_mass
        if best != own:
            moved += 1
            labels[node] = best
            sizes[best] += 1
            sizes[own] -= 1
            if sizes[own] == 0:
                totals[own], unused[unused[-1]] = 0, own
                unused[-1] += 1
            for entry in range(indptr[node], indptr[node + 1]):
                waiting[indices[entry]] |= labels[indices[entry]] != best
    return moved


@kernel
def start_moves(labels: Ints, mass: Floats, most_links: int) -> Moves:
    """The state for improving a copy of `labels`, with every node waiting."""
    n = len(labels)
    totals, sizes, unused = np.zeros(n), np.zeros(n, np.int32), np.zeros(n + 1, np.int32)
    for node in range(n):
        totals[labels[node]] += mass[node]
        sizes[labels[node]] += 1
    for label in range(n):
        if sizes[label] == 0:
            unused[unused[-1]] = label
            unused[-1] += 1
    pull, touched = np.zeros(n, np.float32), np.zeros(most_links + 1, np.int32)
    return Moves(labels.copy(), totals, sizes, unused, np.ones(n, np.bool_), pull, touched)
