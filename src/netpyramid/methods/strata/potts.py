"""Maximise the weight inside modules, less the product of masses of each pair inside."""

from functools import partial

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Floats, Ints
from netpyramid._kernels.graphs import Graph
from netpyramid._kernels.moving import (
    MOVED,
    Moves,
    Scratch,
    Steps,
    move_nodes,
    start_moves,
    take_steps,
)
from netpyramid._run import checkpoint, in_parallel, spare_threads
from netpyramid.methods.strata.passes import contract, first_of_piece, sums, weight_inside

_CHUNK = 1 << 16
_RUN = 32
_MOST_SWEEPS = 30
# A sweep that moves a smaller share of the nodes than this is the last.
_SETTLED = 0.01
# From this many link ends, a sweep is so many steps, in each of which nodes choose at once.
_LARGE, _STEPS = 300_000, 8
_SHARES_PER_THREAD = 4
_FEW_JOINED = 0.7
_COLD, _AT_ONCE = np.empty(0), np.empty(0, np.int32)


def improve(graph: Graph, mass: Floats, labels: Ints, random: Generator) -> Ints:
    """Move single nodes until few want to. Labels come back numbered from 0 without gaps."""
    sweeper = _Sweeper(graph, mass, labels, random)
    for _ in range(_MOST_SWEEPS):
        moved = sweeper.in_steps() if len(graph.indices) >= _LARGE else sweeper.in_turn(_COLD)
        if moved <= _SETTLED * len(labels):
            break
    return compact(sweeper.moves.labels)


def anneal(
    graph: Graph, mass: Floats, labels: Ints, heat: Floats, sweeps: int, random: Generator
) -> Ints:
    """Shake a partition out of its local optimum: sample at `heat`, cooling as sweeps go by."""
    sweeper = _Sweeper(graph, mass, labels, random)
    for cooling in np.linspace(1.2, 0.5, sweeps):
        sweeper.in_turn(heat * cooling)
    return compact(sweeper.moves.labels)


def merge_once(graph: Graph, mass: Floats, random: Generator) -> tuple[Ints, Graph]:
    """Group the nodes. Returns their labels and the graph between the groups."""
    labels = improve(graph, mass, singletons(len(mass)), random)
    count = int(labels.max(initial=-1)) + 1
    if count == len(mass):
        return singletons(count), graph
    return labels, contract(graph, labels, count)


def merge(graph: Graph, mass: Floats, random: Generator) -> tuple[Ints, Graph]:
    """As `merge_once`, then with the groups, until none gain or, in a large graph, few."""
    labels = singletons(len(mass))
    while True:
        step, between = merge_once(graph, mass, random)
        if between is graph:
            return labels, graph
        labels, graph, mass = step[labels], between, sums(step, mass)
        if len(graph.indices) >= _LARGE and len(mass) > _FEW_JOINED * len(step):
            return labels, graph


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


def pieces(graph: Graph, labels: Ints) -> Ints:
    """Number the connected pieces of each label from 0, in order of their first nodes."""
    return compact(first_of_piece(graph, labels))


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


def singletons(n: int) -> Ints:
    return np.arange(n, dtype=np.int32)


def kernel_state(random: Generator) -> Ints:
    return random.integers(2**63, size=1)


class _Sweeper:
    """Visits the nodes of one partition, over and over, in one random order."""

    def __init__(self, graph: Graph, mass: Floats, labels: Ints, random: Generator) -> None:
        n = len(labels)
        self.moves: Moves = start_moves(labels, mass)
        self._graph, self._mass, self._state = graph, mass, kernel_state(random)
        # Memory serves runs of neighbouring rows faster, so large graphs shuffle whole runs.
        run = min(1 + n // 1024, _RUN)
        starts = run * random.permutation(-(-n // run)).astype(np.int32)
        order = (starts[:, None] + singletons(run)).ravel()
        self._order = order[order < n]
        most_links = int(np.diff(graph.indptr).max(initial=0))
        self._scratch = [
            Scratch(np.zeros(n, np.float32), np.zeros(most_links + 1, np.uint32))
            for _ in range(spare_threads() if len(graph.indices) >= _LARGE else 1)
        ]

    def in_turn(self, heat: Floats) -> int:
        """One sweep in which each node sees every earlier move. Counts the moves."""
        moved = 0
        for start in range(0, len(self._order), _CHUNK):
            checkpoint()
            nodes, scratch = self._order[start : start + _CHUNK], self._scratch[0]
            moved += move_nodes(
                self._graph, self._mass, self.moves, scratch, nodes, heat, self._state, _AT_ONCE
            )
        return moved

    def in_steps(self) -> int:
        """One sweep that threads can share: within a step, no choice depends on another."""
        order, threads = self._order, len(self._scratch)
        step = min(-(-len(order) // _STEPS), _CHUNK)
        # Two nodes that shared every step could trade places for ever.
        self._order = np.roll(order, int(0.38 * step))
        nodes, wishes = np.empty((2, step), np.int32)
        moved = 0
        for start in range(0, len(order), _STEPS * step):
            part, counters = order[start : start + _STEPS * step], np.zeros(MOVED + 1, np.int64)
            steps = Steps(part, nodes, wishes, _SHARES_PER_THREAD * threads, counters)
            join = partial(take_steps, self._graph, self._mass, self.moves, steps=steps)
            in_parallel(join, self._scratch, threads)
            moved += int(counters[MOVED])
        return moved
