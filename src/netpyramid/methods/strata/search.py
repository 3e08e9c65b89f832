"""The search for the best division of each container, the same for a network and its decoys."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Bools, Floats, Ints, sums
from netpyramid._kernels.graphs import connected_pieces
from netpyramid.methods.strata import potts
from netpyramid.methods.strata.model import Evidence, Field, Scorer

_FIRST_MODULE_SIZE = 8
_LOWEST_RESOLUTION = 0.4
# Fragments of a weak module estimate too high a resolution to merge at, so retries aim lower.
_UNDERSHOOT = 0.7
_MOST_RETRIES = 12
_CLOSE_ENOUGH = 0.01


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


def divide(field: Field, sweeps: int, random: Generator, lead: Route | None = None) -> Division:
    """Choose a resolution per container, then optimise at it with `sweeps` of annealing.

    Decoys follow the network's route as their `lead`: its plainly real modules set its
    resolution, and what else it found must be compared with chance at that same resolution.
    """
    score = Scorer(field)
    labels, evidence, steered, rung = _best_rung(field, score, random, lead)

    def refine(share: float) -> tuple[Ints, Floats]:
        resolution, log_ratio = score.contrast(evidence)
        resolution *= share
        if lead:
            resolution = np.where(lead.steered, lead.resolution, resolution)
        mass = field.propensity * np.sqrt(resolution)[field.container]
        heat = (field.dispersion / log_ratio)[field.container]
        shaken = potts.anneal(field.graph, mass, labels, heat, sweeps, random) if sweeps else labels
        return potts.polish(field.graph, mass, shaken, random), resolution

    labels, resolution = refine(1)
    evidence, retries = score(labels), np.zeros(len(rung), np.int64)
    going = lead.retries > 0 if lead else steered & (score.unpaid_share(evidence) > _CLOSE_ENOUGH)
    while going.any():
        retried, lower = refine(_UNDERSHOOT)
        if not lead:
            going &= score.saving(score(retried)) > (1 + _CLOSE_ENOUGH) * score.saving(evidence)
        labels = _either(going[field.container], retried, labels)
        evidence, resolution, retries = (
            score(labels),
            np.where(going, lower, resolution),
            retries + going,
        )
        going &= retries < (lead.retries if lead else _MOST_RETRIES)
    pieces, count = connected_pieces(field.graph, labels)
    if count > len(evidence.units):
        labels, evidence = pieces, score(pieces)
    return Division(labels, evidence, Route(steered, rung, resolution, retries))


def _best_rung(
    field: Field, score: Scorer, random: Generator, lead: Route | None
) -> tuple[Ints, Evidence, Bools, Ints]:
    """Merge while the resolution halves, and keep each container's best partition.

    Best is the most nats saved by the modules that pay for their description. Where none clearly
    do, all modules count at half their cost, which is about what chance earns back.
    """
    count = len(field.dispersion)
    rate = np.maximum(score.linked / _FIRST_MODULE_SIZE, 2) / 2
    resolution = np.maximum((rate - 0.5) / np.log(2 * rate), 4 * _LOWEST_RESOLUTION)
    labels, graph, container = potts.singletons(len(field.container)), field.graph, field.container
    propensity = field.propensity
    best, best_merit, best_rung = labels, np.full(count, -np.inf), np.zeros(count, np.int64)
    luck = np.log(20 * count)  # Chance saves this many nats in one field of twenty.
    going, rung = np.ones(count, bool), 0
    while going.any():
        merged, graph = potts.merge(graph, propensity * np.sqrt(resolution)[container], random)
        labels, propensity = merged[labels], sums(merged, propensity)
        evidence = score(labels, potts.strengths(graph))
        container, saving = evidence.container, score.saving(evidence)
        whole = sums(container, evidence.units > 1, count) < 2
        # The arctangent ranks hopes among themselves, below any clear saving.
        merit = np.where(
            saving > luck, saving, np.where(whole, -2, np.arctan(score.hope(evidence)))
        )
        if lead:
            merit = np.where(lead.steered, -abs(lead.rung - rung), merit)
        better = going & (merit > best_merit)
        if better.any():
            best = _either(better[field.container], labels, best)
            best_merit[better], best_rung[better] = merit[better], rung
        resolution, rung = np.where(going, resolution / 2, resolution), rung + 1
        past_peak = (best_merit > luck) & (merit < 0.9 * best_merit)
        going &= (resolution >= _LOWEST_RESOLUTION) & ~whole & ~past_peak
    return best, score(best), best_merit > luck, best_rung


def _either(condition: Bools, these: Ints, those: Ints) -> Ints:
    return potts.compact(np.where(condition, these + len(these), those))
