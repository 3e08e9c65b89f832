"""Cores: small dense modules, found from shared neighbours and tested against decoys."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Floats, Ints, groups
from netpyramid._kernels.graphs import Graph, shared_weight
from netpyramid._run import on_spare_threads
from netpyramid.methods.strata import potts, significance
from netpyramid.methods.strata.decoys import LinkList, decoy_count, rewired
from netpyramid.methods.strata.family import NEAR_COPY, SMALLEST, Level
from netpyramid.methods.strata.passes import strengths, sums
from netpyramid.methods.strata.stage import Stage

# A link in no triangle counts as this much of one, so that it can still attach a node.
_BARE_LINK = 0.3
_RESOLUTIONS = 2.0 ** np.linspace(2, -8, 16)
# A group that keeps less of its members' closeness inside is a fragment of something larger.
_COHESION = 0.1
_LINKS_PER_NODE = 64
_DECOY_LINKS = 150_000
_CHUNK = 1 << 16
_TASK = 2000


class _Rung(NamedTuple):
    labels: Ints
    scores: Floats
    """Per label; 0 if it is no candidate."""


def find_cores(stage: Stage) -> list[Level]:
    """Nested levels of candidate cores, finest first."""
    n = len(stage.unit_of)
    links, _ = stage.links_in(np.zeros(n, np.int32), 1)
    decoys = decoy_count(links, _DECOY_LINKS, 1, 40) | 1  # With the network, work for two threads.

    copies = [(copy > 0, stage.random(_TASK, copy)) for copy in range(decoys + 1)]
    real, *others = stage.replicate(partial(_search, links, n), copies)
    ladders, islands = zip(*((x[:-1], x[-1:]) for x in others), strict=True)
    return _tested(real[:-1], ladders) + _tested(real[-1:], islands)


def _tested(real: list[_Rung], decoys: tuple[list[_Rung], ...]) -> list[Level]:
    scores = np.concatenate([rung.scores for rung in real])
    by_chance = np.concatenate([rung.scores for decoy in decoys for rung in decoy])
    q_values = np.full(len(scores), np.inf)
    q_values[scores > 0] = significance.from_decoy_counts(
        scores[scores > 0], by_chance, len(decoys)
    )
    parts = np.split(q_values, np.cumsum([len(rung.scores) for rung in real[:-1]], dtype=int))
    return [Level(rung.labels, part) for rung, part in zip(real, parts, strict=True)]


def _search(links: LinkList, n: int, copy: tuple[bool, Generator]) -> list[_Rung]:
    """The rungs of the ladder, then the islands. Of a decoy, only the candidates' scores."""
    is_decoy, random = copy
    if is_decoy:
        links = rewired(links, np.array([0, len(links.weights)]), potts.singletons(n), random)
    rungs = [*_ladder(links, n, random), _islands(links.graph(n))]
    return (
        [_Rung(np.empty(0, np.int32), x.scores[x.scores > 0]) for x in rungs] if is_decoy else rungs
    )


def _islands(graph: Graph) -> _Rung:
    """Small connected components, scored by size: chance seldom cuts one off, however sparse."""
    labels = potts.pieces(graph, np.zeros(len(graph.indptr) - 1, np.int32))
    sizes = np.bincount(labels)
    return _Rung(labels, sizes * 1.0 * ((sizes >= SMALLEST) & (sizes < len(labels) / 10)))


def closeness(links: LinkList, n: int, bare: float = 0) -> LinkList:
    """Reweigh each link by its triangles: w·(Σ w·w over shared neighbours + bare) / √(s·s).

    In a dense weighted network only the heaviest links count, which also bounds the work.
    """
    if len(links.weights) > _LINKS_PER_NODE * n:
        lightest = np.quantile(links.weights, 1 - _LINKS_PER_NODE * n / len(links.weights))
        links = links.take(np.flatnonzero(links.weights >= lightest))
    graph = links.graph(n)
    strength, degree = strengths(graph), np.diff(graph.indptr)
    flip = degree[links.sources] < degree[links.targets]
    hubs, others = np.where(flip, links.targets, links.sources), np.where(flip, *links[:2])
    hubs, others, weights = LinkList(hubs, others, links.weights).take(groups(hubs, n)[1])

    def reweigh(start: int) -> None:
        a, b = hubs[start : start + _CHUNK], others[start : start + _CHUNK]
        shared = shared_weight(graph, a, b)
        weights[start : start + _CHUNK] *= (shared + bare) / np.sqrt(strength[a] * strength[b])

    on_spare_threads(reweigh, range(0, len(hubs), _CHUNK))
    return LinkList(hubs, others, weights)


def _ladder(links: LinkList, n: int, random: Generator) -> list[_Rung]:
    """Merge at falling resolutions.

    A candidate scores the closeness that it adds to the candidates inside it, per node that it
    adds to the largest of them. So a real core does not carry chance additions with it.
    """
    graph = closeness(links, n, _BARE_LINK).graph(n)
    labels, strength, rungs = potts.singletons(n), strengths(graph), []
    sizes: Floats = np.ones(n)
    known_size, known_inside = np.zeros((2, n))
    above_all = graph.weights.max() <= _RESOLUTIONS
    for resolution in _RESOLUTIONS[min(above_all.sum(), len(_RESOLUTIONS) - 1) :]:
        step, graph = potts.merge_once(graph, sizes * np.sqrt(resolution), random)
        labels, sizes, strength = step[labels], sums(step, sizes), sums(step, strength)
        largest, held = np.zeros(len(sizes)), sums(step, known_inside)
        np.maximum.at(largest, step, known_size)
        inside = strength - strengths(graph)
        new = (sizes >= SMALLEST) & (sizes < n) & (largest <= NEAR_COPY * sizes)
        new &= inside >= _COHESION * strength
        known_size, known_inside = np.where(new, sizes, largest), np.where(new, inside, held)
        rungs.append(_Rung(labels, new * (inside - held) / (sizes - largest).clip(1)))
    return rungs
