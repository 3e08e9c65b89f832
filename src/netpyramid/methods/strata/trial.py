"""Blocks on trial: decoys of their containers go through the search that found them."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid.methods.strata import potts, significance
from netpyramid.methods.strata.decoys import LinkList, decoy_count, rewired, sample
from netpyramid.methods.strata.family import SMALLEST, TRUSTED, Level
from netpyramid.methods.strata.model import Evidence, Field
from netpyramid.methods.strata.passes import contract, sums
from netpyramid.methods.strata.search import Division, Route, Search
from netpyramid.methods.strata.stage import Stage

# A group with more of its container's nodes than this is the container again.
_LARGEST_SHARE = 0.9
_DWARF = 0.25
_DECOY_LINKS = 60_000
_BATCHES = 2


def _testable(division: Division, field: Field, sizes: Ints) -> Bools:
    """Which groups of a division could be modules. `sizes` counts the nodes in each unit."""
    evidence, nodes = division.evidence, sums(division.labels, sizes)
    largest = _LARGEST_SHARE * field.per_container(sizes)[evidence.container]
    return (evidence.gain > 0) & (nodes >= SMALLEST) & (nodes <= largest)


@dataclass(frozen=True)
class Trial:
    """One division of a field, whose units are the stage's `units`."""

    stage: Stage
    depth: int
    units: Ints
    field: Field
    heaviest: Floats
    """Per container, the weight of its heaviest link."""
    search: Search
    sweeps: int
    division: Division

    def tested(self, *, thorough: bool, only: Bools | None = None) -> Level:
        """The groups, over the stage's units, with their q-values: of `only` some containers.

        Groups that plainly pay for their description need no decoys.
        """
        evidence, stage = self.division.evidence, self.stage
        chosen = _testable(self.division, self.field, stage.sizes[self.units])
        if only is not None:
            chosen &= only[evidence.container]
        found = evidence.only(chosen)
        savings = found.gain / self.heaviest[found.container] - found.cost
        bounds = significance.from_savings(savings, len(self.heaviest))
        # A small group beside large sure ones may be a chance clump of one of them, which decoys
        # without those cannot show. It waits for the next stage, where they are known.
        sure = sums(found.container, found.units**2.0 * (bounds <= TRUSTED), len(self.heaviest))
        typical = sure / np.bincount(self.field.container, minlength=len(sure)).clip(1)
        triable = found.units >= _DWARF * typical[found.container]
        unsettled = np.unique(found.container[triable & (bounds > TRUSTED / 10)])
        by_decoys = self._q_values(found.only(triable), unsettled, thorough)
        bounds[triable] = np.minimum(bounds[triable], by_decoys)
        q_values = np.where(evidence.gain > 0, 1.0, np.inf)
        q_values[chosen] = bounds
        labels = np.full(len(stage.sizes), -1, np.int32)
        labels[self.units] = self.division.labels
        return Level(labels, q_values)

    def _q_values(self, found: Evidence, containers: Ints, thorough: bool) -> Floats:
        """Test the groups in these containers: a sample first, and all only if it shows any.

        Unless `thorough`, a container too large for the sample is not tested.
        """
        weight = self.field.per_container(self.field.strength) / 2
        pilot = sample(containers, weight, _DECOY_LINKS // 4, self.stage.random(self.depth))
        if not thorough and weight[pilot].sum() > _DECOY_LINKS:
            pilot = pilot[:0]
        q_values = self._against_decoys(found, pilot)
        if len(pilot) < len(containers) and (q_values <= TRUSTED).any():
            return self._against_decoys(found, containers)
        return q_values

    def _against_decoys(self, found: Evidence, containers: Ints) -> Floats:
        stage, field, count = self.stage, self.field, len(containers)
        q_values = np.ones(len(found.container))
        if not count:
            return q_values
        renumbered = np.full(len(field.dispersion), -1, np.int32)
        renumbered[containers] = potts.singletons(count)
        inner = renumbered[field.container]
        units, inner = self.units[inner >= 0], inner[inner >= 0]
        container, position = np.full((2, len(stage.sizes)), -1, np.int32)
        container[units], position[units] = inner, potts.singletons(len(units))
        links, starts = stage.links_in(container, count)
        copies = decoy_count(links, _DECOY_LINKS, _BATCHES, 16) // _BATCHES
        dispersion = field.dispersion[containers]
        lead = Route._make(part[containers] for part in self.division.route)
        original = _Original(
            links, starts, position[stage.unit_of], inner, stage.sizes[units], dispersion, lead
        )
        search = partial(_search_decoys, original, copies, self.search, self.sweeps)
        batches = stage.replicate(search, [stage.random(self.depth, i) for i in range(_BATCHES)])
        chance = Evidence(*map(np.concatenate, zip(*batches, strict=True)))
        tested = renumbered[found.container] >= 0
        ours, theirs = renumbered[found.container[tested]], chance.container % count
        z_scores = significance.standardise(
            (ours, found.gain[tested] / dispersion[ours], found.cost[tested]),
            (theirs, chance.gain / dispersion[theirs], chance.cost),
            count,
            copies * _BATCHES,
        )
        local = significance.chance_of_null(z_scores, found.novelty[tested])
        # The first division is the one most likely to mix real groups with a chance background.
        q_values[tested] = significance.averaged(local) if stage.height or self.depth else local
        return q_values


class _Original(NamedTuple):
    """The containers that decoys imitate."""

    links: LinkList
    starts: Ints
    unit_of: Ints
    container: Ints
    sizes: Ints
    dispersion: Floats
    route: Route


def _search_decoys(
    original: _Original, copies: int, search: Search, sweeps: int, random: Generator
) -> Evidence:
    """Decoys side by side are further containers, so one search serves them all."""
    links, starts, unit_of, container, sizes, dispersion, route = original
    shuffled = [
        rewired(links, starts, unit_of, random).between(unit_of + copy * len(sizes))
        for copy in range(copies)
    ]
    n = copies * len(sizes)
    graph = LinkList(*map(np.concatenate, zip(*shuffled, strict=True))).graph(n)
    side_by_side = (container + len(dispersion) * potts.singletons(copies)[:, None]).ravel()
    decoy = Field.of(
        contract(graph, potts.singletons(n), n), side_by_side, np.tile(dispersion, copies)
    )
    division = search(decoy, sweeps, random, Route._make(np.tile(part, copies) for part in route))
    return division.evidence.only(_testable(division, decoy, np.tile(sizes, copies)))
