"""Maximise the weight inside modules, less the product of masses of each pair inside."""

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Floats, Ints, sums
from netpyramid._kernels.graphs import Graph, contract, weight_inside
from netpyramid._kernels.moving import Moves, move_nodes, start_moves
from netpyramid._run import checkpoint

_CHUNK = 1 << 16
_MOST_SWEEPS = 30
# A sweep that moves a smaller share of the nodes than this is the last.
_SETTLED = 0.002
_COLD = np.empty(0)


def improve(graph: Graph, mass: Floats, labels: Ints, random: Generator) -> Ints:
    """Move single nodes until few want to. Labels come back numbered from 0 without gaps."""
    moves, order, state = _begin(graph, mass, labels, random)
    for _ in range(_MOST_SWEEPS):
        if _sweep(graph, mass, moves, order, _COLD, state) <= _SETTLED * len(labels):
            break
    return compact(moves.labels)


def anneal(
    graph: Graph, mass: Floats, labels: Ints, heat: Floats, sweeps: int, random: Generator
) -> Ints:
    """Shake a partition out of its local optimum: sample at `heat`, cooling as sweeps go by."""
    moves, order, state = _begin(graph, mass, labels, random)
    for cooling in np.linspace(1.2, 0.5, sweeps):
        _sweep(graph, mass, moves, order, heat * cooling, state)
    return compact(moves.labels)


def merge(graph: Graph, mass: Floats, random: Generator) -> tuple[Ints, Graph]:
    """Group nodes, then groups, until none gain. Returns labels and the graph between groups."""
    labels = singletons(len(mass))
    while True:
        step = improve(graph, mass, singletons(len(mass)), random)
        count = int(step.max(initial=-1)) + 1
        if count == len(mass):
            return labels, graph
        labels, graph, mass = step[labels], contract(graph, step, count), sums(step, mass)


def polish(graph: Graph, mass: Floats, labels: Ints, random: Generator) -> Ints:
    """Move nodes, merge modules, and move nodes again if any merged."""
    labels = improve(graph, mass, labels, random)
    merged = merge_modules(graph, mass, labels, random)
    return labels if merged.max() == labels.max() else improve(graph, mass, merged, random)


def merge_modules(graph: Graph, mass: Floats, labels: Ints, random: Generator) -> Ints:
    masses = sums(labels, mass)
    return merge(contract(graph, labels, len(masses)), masses, random)[0][labels]


def worth(graph: Graph, mass: Floats, labels: Ints) -> Floats:
    """Per node, twice its part of the objective."""
    return weight_inside(graph, labels) - mass * (sums(labels, mass)[labels] - mass)


def compact(labels: Ints) -> Ints:
    """Renumber labels from 0 without gaps, in the same order."""
    return (np.cumsum(np.bincount(labels) > 0, dtype=np.int32) - 1)[labels]


def numbered(labels: Ints) -> Ints:
    """As `compact`, but -1 stays."""
    return compact(np.append(labels + 1, 0))[:-1] - 1


def with_singletons(labels: Ints) -> Ints:
    """As `compact`, with a label of its own for each -1."""
    alone = labels.max() + np.cumsum(labels < 0, dtype=np.int32)
    return compact(np.where(labels < 0, alone, labels))


def strengths(graph: Graph) -> Floats:
    return weight_inside(graph, np.zeros(len(graph.indptr) - 1, np.int32))


def singletons(n: int) -> Ints:
    return np.arange(n, dtype=np.int32)


def kernel_state(random: Generator) -> Ints:
    return random.integers(2**63, size=1)


def _begin(graph: Graph, mass: Floats, labels: Ints, random: Generator) -> tuple[Moves, Ints, Ints]:
    n = len(labels)
    # Large graphs are visited in shuffled runs of neighbouring rows, which memory serves faster.
    run = 1 + n // 1024
    order = (
        (random.permutation(-(-n // run))[:, None] * run + np.arange(run)).astype(np.int32).ravel()
    )
    moves = start_moves(labels, mass, int(np.diff(graph.indptr).max(initial=0)))
    return moves, order[order < n], kernel_state(random)


def _sweep(graph: Graph, mass: Floats, moves: Moves, order: Ints, heat: Floats, state: Ints) -> int:
    moved = 0
    for start in range(0, len(order), _CHUNK):
        checkpoint()
        moved += move_nodes(graph, mass, moves, order[start : start + _CHUNK], heat, state)
    return moved
