"""The search for the best division of each container, the same for a network and its decoys."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Bools, Floats, Ints, offsets
from netpyramid._run import on_spare_threads
from netpyramid.methods.strata import potts
from netpyramid.methods.strata.model import Evidence, Field, Scorer
from netpyramid.methods.strata.passes import strengths, sums

# The size of module that the first rung is meant for, in small fields and in large ones.
_FIRST_SIZES = (4, 8)
_LOWEST_RESOLUTION = 0.3
# Once one module leaves less than this share of its container outside, merging is over.
_REMNANT = 0.02
# Fragments estimate too high a resolution to merge at, and unions too low a one to part at.
_RETRY_SHARES = (0.7, 1.5)
_MOST_RETRIES = 12
_CLOSE_ENOUGH = 0.01
_FEW_GROUPS = (2, 8, 32)
_CONDENSING_SWEEPS = 40
_NO_DIVISION = -2
_BATCH_LINKS = 200_000


class Route(NamedTuple):
    """Per container, how the search went where modules that pay for themselves steered it."""

    steered: Bools
    rung: Ints
    resolution: Floats
    retries: Ints


class Division(NamedTuple):
    labels: Ints
    evidence: Evidence
    route: Route


Search = Callable[[Field, int, Generator, Route | None], Division]


def merge_up(field: Field, sweeps: int, random: Generator, lead: Route | None = None) -> Division:
    """Choose a resolution per container, then optimise at it with `sweeps` of annealing.

    Decoys follow the network's route as their `lead`: its plainly real modules set its
    resolution, and what else it found must be compared with chance at that same resolution.
    """
    score = Scorer(field)
    labels, evidence, steered, rung = _best_rung(
        field, score, _FIRST_SIZES[not sweeps], random, lead
    )

    def refine(share: float) -> tuple[Ints, Floats]:
        resolution, log_ratio = score.contrast(evidence)
        resolution *= share
        if lead:
            resolution = np.where(lead.steered, lead.resolution, resolution)
        heat = field.dispersion / log_ratio
        return _optimise(field, labels, resolution, heat, sweeps, random), resolution

    labels, resolution = refine(1)
    evidence, retries = score(labels), np.zeros(len(rung), np.int64)
    for share in _RETRY_SHARES if sweeps else _RETRY_SHARES[:1]:
        going = (
            retries < lead.retries
            if lead
            else steered & (score.unpaid_share(evidence) > _CLOSE_ENOUGH)
        )
        while going.any():
            retried, tried = refine(share)
            if not lead:
                going &= score.saving(score(retried)) > (1 + _CLOSE_ENOUGH) * score.saving(evidence)
            labels = _either(going[field.container], retried, labels)
            evidence, resolution = score(labels), np.where(going, tried, resolution)
            retries += going
            going &= retries < (lead.retries if lead else _MOST_RETRIES)
    return _division(field, score, labels, evidence, Route(steered, rung, resolution, retries))


def condense(field: Field, sweeps: int, random: Generator, lead: Route | None = None) -> Division:
    """Cool a few random groups: large sparse modules have no dense seeds that could be merged."""
    score, count = Scorer(field), len(field.dispersion)
    # Near this heat chance groups melt, and groups that are detectable at all do not.
    heat = 0.8 * field.dispersion / np.log1p(2 * score.noise / (1 - score.noise.clip(max=0.7)))
    best, best_merit = field.container, np.full(count, -np.inf)
    for groups in _FEW_GROUPS:
        labels = random.integers(groups, size=len(best), dtype=np.int32) + groups * field.container
        for share, rounds in ((1, max(sweeps, _CONDENSING_SWEEPS)), (0.01, 3)):
            # A cold finish, not a polish: that would set chance clumps apart again.
            heats = share * heat[field.container]
            labels = potts.anneal(
                field.graph, field.propensity, potts.compact(labels), heats, rounds, random
            )
        labels = potts.merge_modules(field.graph, field.propensity, labels, random)
        merit = _merit(score, score(labels))
        best = _either((merit > best_merit)[field.container], labels, best)
        best_merit = np.maximum(merit, best_merit)
    unsteered = Route(
        np.zeros(count, bool), np.zeros(count, int), np.ones(count), np.zeros(count, int)
    )
    return _division(field, score, best, score(best), unsteered)


def in_batches(search: Search, field: Field, sweeps: int, random: Generator) -> Division:
    """Search a field a few containers at a time: each batch fits the cache, and has its thread."""
    starts = offsets(np.bincount(field.container, minlength=len(field.dispersion)))
    batch_of = field.graph.indptr[starts[:-1]] // _BATCH_LINKS
    cuts = [*np.flatnonzero(np.diff(batch_of, prepend=-1)), len(batch_of)]
    if len(cuts) == 2:
        return search(field, sweeps, random, None)
    spans = list(pairwise(cuts))
    randoms = random.spawn(len(spans))
    parts = on_spare_threads(
        lambda i: search(field.part(*spans[i]), sweeps, randoms[i], None), range(len(spans))
    )
    firsts = np.cumsum([0, *(len(part.evidence.units) for part in parts)], dtype=np.int32)
    labels = [part.labels + first for part, first in zip(parts, firsts, strict=False)]
    evidence = [
        part.evidence._replace(container=part.evidence.container + np.int32(cut))
        for part, cut in zip(parts, cuts, strict=False)
    ]
    return Division(
        np.concatenate(labels),
        Evidence._make(map(np.concatenate, zip(*evidence, strict=True))),
        Route._make(map(np.concatenate, zip(*(part.route for part in parts), strict=True))),
    )


def _division(
    field: Field, score: Scorer, labels: Ints, evidence: Evidence, route: Route
) -> Division:
    """Moving nodes can leave a module in pieces; each piece becomes a module."""
    pieces = potts.pieces(field.graph, labels)
    return (
        Division(pieces, score(pieces), route)
        if pieces.max() >= len(evidence.units)
        else Division(labels, evidence, route)
    )


def _best_rung(
    field: Field, score: Scorer, first_size: int, random: Generator, lead: Route | None
) -> tuple[Ints, Evidence, Bools, Ints]:
    """Merge while the resolution falls, and keep each container's partition of most merit."""
    count = len(field.dispersion)
    rate = np.maximum(score.linked / first_size, 2) / 2
    resolution = np.maximum((rate - 0.5) / np.log(2 * rate), 1.6)
    labels, graph, container = potts.singletons(len(field.container)), field.graph, field.container
    propensity = field.propensity
    best, best_merit, best_rung = labels, np.full(count, -np.inf), np.zeros(count, np.int64)
    going, rung = np.ones(count, bool), 0
    while going.any():
        merged, graph = potts.merge(graph, propensity * np.sqrt(resolution)[container], random)
        labels, propensity = merged[labels], sums(merged, propensity)
        evidence = score(labels, strengths(graph))
        container, merit = evidence.container, _merit(score, evidence)
        if lead:
            merit = np.where(lead.steered, -abs(lead.rung - rung), merit)
        better = going & (merit > best_merit)
        if better.any():
            best = _either(better[field.container], labels, best)
            best_merit[better], best_rung[better] = merit[better], rung
        resolution, rung = np.where(going, _lower(resolution, score.noise), resolution), rung + 1
        past_peak = (best_merit > score.luck) & (merit < 0.9 * best_merit)
        going &= (resolution >= _LOWEST_RESOLUTION) & ~_merged_whole(score, evidence) & ~past_peak
    return best, score(best), lead.steered if lead else best_merit > score.luck, best_rung


def _merit(score: Scorer, evidence: Evidence) -> Floats:
    """Per container, the nats saved by modules that pay for their description, if beyond luck.

    Otherwise all modules count at half their cost, which is about what chance earns back. The
    arctangent ranks such hopes among themselves, and below any saving.
    """
    saving = score.saving(evidence)
    divided = (score.total(evidence, evidence.gain) > 0) & ~_merged_whole(score, evidence)
    hope = np.where(divided, np.arctan(score.hope(evidence)), _NO_DIVISION)
    return np.where(saving > score.luck, saving, hope)


def _merged_whole(score: Scorer, evidence: Evidence) -> Bools:
    return score.total(evidence, evidence.novelty < _REMNANT) > 0


def _lower(resolution: Floats, noise: Floats) -> Floats:
    """Halve the resolution; near 1, halve its excess over 1 while that is more than `noise`.

    In a dense network a module can be only a little denser than the rest, and still be plain.
    """
    below_one = 1 - 0.75 * noise.clip(max=0.5)
    nearer = np.where(resolution - 1 > 3 * noise, (resolution + 1) / 2, below_one)
    return np.where((resolution > 1) & (resolution < 3), nearer, resolution / 2)


def _optimise(
    field: Field, labels: Ints, resolution: Floats, heat: Floats, sweeps: int, random: Generator
) -> Ints:
    mass = field.propensity * np.sqrt(resolution)[field.container]
    polished = potts.polish(field.graph, mass, labels, random)
    if not sweeps:
        return polished
    shaken = potts.anneal(field.graph, mass, labels, heat[field.container], sweeps, random)
    shaken = potts.polish(field.graph, mass, shaken, random)
    # Heat can melt a small container's modules into one, and nothing parts them again.
    before, after = (
        field.per_container(potts.worth(field.graph, mass, x)) for x in (polished, shaken)
    )
    return _either((after > before)[field.container], shaken, polished)


def _either(condition: Bools, these: Ints, those: Ints) -> Ints:
    return potts.compact(np.where(condition, these + len(these), those))
