"""Local moving for the Potts objective: weight inside modules, less products of masses.

Hot loops index with unsigned numbers, which spares Numba's check for negative ones.
"""

import math
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid._jit import inlined, kernel
from netpyramid._kernels.draws import draw
from netpyramid._kernels.graphs import Graph
from netpyramid._kernels.turns import add_one, advance, read

# A move must gain more than rounding could, or near-ties would never settle.
_LEAST_GAIN = 1e-6
_ALONE = -1
# Where `Steps.counters` keeps each count: apart, so that they share no cache line.
_TAKEN, _DONE, _WAITING, MOVED = 0, 8, 16, 17
# A thread leaves after looking for work this often, which takes about a millisecond.
_PATIENCE = 2_000_000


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


class Scratch(NamedTuple):
    """One thread's tally of the weight from a node to each label; all zero between nodes."""

    pull: Floats
    touched: Ints


class Steps(NamedTuple):
    """A sweep that threads share. In each step, the waiting nodes choose at once, then move."""

    order: Ints
    nodes: Ints
    wishes: Ints
    """The present step's waiting nodes and their choices. Their length is that of a step."""
    shares: int
    counters: Ints
    """Zero at first."""


@kernel
def start_moves(labels: Ints, mass: Floats) -> Moves:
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
    return Moves(labels.copy(), totals, sizes, unused, np.ones(n, np.bool_))


@kernel
def move_nodes(
    graph: Graph,
    mass: Floats,
    moves: Moves,
    scratch: Scratch,
    nodes: Ints,
    heat: Floats,
    random: Ints,
    wishes: Ints,
) -> int:
    """Give each waiting node its best label, or one of its own. Counts the moves.

    With `heat`, a node instead draws a neighbouring label with chance ∝ exp(gain / heat).
    With `wishes`, every node is visited and its choice only noted there, for `_grant_wishes`.
    """
    indptr, indices, weights = graph
    labels, totals, sizes, _, waiting = moves
    pull, touched = scratch
    moved = 0
    for position, node in enumerate(nodes):
        if not len(wishes):
            if not waiting[node]:
                continue
            waiting[node] = len(heat) > 0
        own, own_mass, count = labels[node], mass[node], 0
        for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            near = np.uint32(labels[np.uint32(indices[entry])])
            touched[np.uint64(count)] = near
            count += pull[near] == 0
            pull[near] += weights[entry]
        pull[own] *= 1 + _LEAST_GAIN
        best, best_gain = own, pull[own] - own_mass * (totals[own] - own_mass)
        for label in touched[:count]:
            if pull[label] > best_gain and pull[label] - own_mass * totals[label] > best_gain:
                best, best_gain = label, pull[label] - own_mass * totals[label]
        if len(heat):
            seen = 0.0
            for label in touched[:count]:
                gain = pull[label] - own_mass * (totals[label] - own_mass * (label == own))
                if best_gain - gain < 8 * heat[node]:
                    chance = math.exp((gain - best_gain) / heat[node])
                    seen += chance
                    if draw(random) * seen < chance:
                        best = label
        elif best_gain < 0 and sizes[own] > 1:
            best = _ALONE
        for label in touched[:count]:
            pull[label] = 0
        if best != own and not len(heat):
            for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                other = np.uint32(indices[entry])
                if not waiting[other] and labels[other] != best:
                    waiting[other] = True
        if len(wishes):
            wishes[position] = best
        elif best != own:
            _relocate(moves, node, own_mass, best)
            moved += 1
    return moved


@kernel
def take_steps(graph: Graph, mass: Floats, moves: Moves, scratch: Scratch, steps: Steps) -> None:
    """Do the tasks of a sweep that are free. Any number of threads may call this at once.

    A step is one task that moves nodes and lists the next, then shares in which they choose. A
    task is taken only once it can run, so no thread depends on another's coming or staying.
    """
    order, nodes, wishes, shares, counters = steps
    count, idle = -(-len(order) // len(nodes)), 0
    while idle < _PATIENCE:
        task = read(counters, _TAKEN)
        if task > count * (shares + 1):
            return
        step, share = task // (shares + 1), task % (shares + 1)
        if read(counters, _DONE) < task - max(share - 1, 0) or not advance(counters, _TAKEN, task):
            idle += 1
            continue
        waiting, idle = counters[_WAITING], 0
        if share:
            part = slice(waiting * (share - 1) // shares, waiting * share // shares)
            move_nodes(graph, mass, moves, scratch, nodes[part], mass[:0], counters, wishes[part])
        else:
            counters[MOVED] += _grant_wishes(mass, moves, nodes[:waiting], wishes)
            waiting = 0
            for node in order[step * len(nodes) : (step + 1) * len(nodes)]:
                nodes[waiting] = node
                waiting += moves.waiting[node]
                moves.waiting[node] = False
            counters[_WAITING] = waiting
        add_one(counters, _DONE)


@kernel
def _grant_wishes(mass: Floats, moves: Moves, nodes: Ints, wishes: Ints) -> int:
    """Make the moves that nodes chose at the same time, and count them."""
    moved = 0
    for position, node in enumerate(nodes):
        wish = wishes[position]
        if wish == moves.labels[node]:
            continue
        moved += 1
        # Two lone nodes that chose each other would only trade places.
        if moves.sizes[moves.labels[node]] > 1 if wish == _ALONE else moves.sizes[wish] > 0:
            _relocate(moves, node, mass[node], wish)
        else:
            moves.waiting[node] = True
    return moved


@inlined
def _relocate(moves: Moves, node: int, mass: float, label: int) -> None:
    labels, totals, sizes, unused, _ = moves
    if label == _ALONE:
        unused[-1] -= 1
        label = unused[unused[-1]]
    own, labels[node] = labels[node], label
    totals[label] += mass
    totals[own] -= mass
    sizes[label] += 1
    sizes[own] -= 1
    if sizes[own] == 0:
        totals[own], unused[unused[-1]] = 0, own
        unused[-1] += 1
