"""Blocks: the levels that a nested block model supports."""

import numpy as np

from netpyramid._arrays import Ints, groups, relabel
from netpyramid.methods.strata import potts
from netpyramid.methods.strata.family import TRUSTED, Level
from netpyramid.methods.strata.model import Field, Scorer
from netpyramid.methods.strata.passes import weight_inside, within
from netpyramid.methods.strata.search import Search, condense, in_batches, merge_up
from netpyramid.methods.strata.stage import Stage
from netpyramid.methods.strata.trial import Trial

_ANNEALING_VISITS = 1_000_000
_MOST_SWEEPS = 20
# In smaller containers, merging itself starts near the coarse end.
_WIDE = 100
# With no more groups than this, any way to pair them fits their strengths about equally.
_UNTESTABLE = 4
_SAME_COVER, _SAME_SAVING = 0.95, 0.75


def divide_all(stage: Stage, *, thorough: bool, among_modules: bool = False) -> Level:
    """One division of the stage's units; with `among_modules`, of those that are not nodes."""
    container = np.zeros(len(stage.sizes), np.int32) - (among_modules & (stage.sizes == 1))
    return _divide_and_test(stage, container, 0, thorough)


def descend(stage: Stage, first: Level) -> list[Level]:
    """Divide each trusted group of `first` again, and so on until none divides. Coarsest first."""
    levels, container = [first], potts.numbered(first.passing(TRUSTED))
    while container.max() >= 0:
        found = _divide_and_test(stage, container, len(levels), thorough=False)
        container = potts.numbered(found.passing(TRUSTED))
        levels.append(_with_undivided(found, levels[-1]))
    return levels


def from_best(stage: Stage, levels: list[Level]) -> list[Level]:
    """A descent without its first levels, if they were only a way to the real one.

    A level is left out, to be found again from its parts, if a finer one describes the stage
    better, or about as well and all over.
    """
    if len(levels) < 3:
        return levels
    score = stage.scorer
    trusted = [level.passing(TRUSTED) for level in levels[:-1]]
    savings = [score.saving(score(potts.with_singletons(labels)))[0] for labels in trusted]
    best = max(range(len(trusted)), key=lambda depth: (savings[depth], depth))
    for depth in range(best + 1, len(trusted)):
        coarse, fine = trusted[best], trusted[depth]
        smaller = np.bincount(fine + 1)[fine + 1] < np.bincount(coarse + 1)[coarse + 1]
        covered = np.count_nonzero(coarse >= 0)
        complete = np.count_nonzero(fine >= 0) >= _SAME_COVER * covered
        mostly_divided = np.count_nonzero(smaller & (fine >= 0)) > covered / 2
        as_good = savings[depth] >= _SAME_SAVING * savings[best]
        if complete and mostly_divided and as_good and potts.numbered(fine).max() >= _UNTESTABLE:
            best = depth
    return levels[best:]


def climb(stage: Stage, *, among_modules: bool = False) -> list[Level]:
    """Levels of nodes above the stage's units, each tested given those below it."""
    levels: list[Level] = []
    while True:
        first = divide_all(stage, thorough=among_modules, among_modules=among_modules)
        found = descend(stage, first)
        if not among_modules:
            found = from_best(stage, found)
        levels += [Level(labels[stage.unit_of], q_values) for labels, q_values in found]
        top = found[0].passing(TRUSTED)
        if top.max() < 0:
            return levels
        stage = stage.grouped(top)


def _with_undivided(fine: Level, coarse: Level) -> Level:
    """`fine`, plus each trusted coarse group that has no trusted part, if some other has."""
    if fine.passing(TRUSTED).max() < 0:
        return fine
    return _overlaid(coarse._replace(labels=coarse.passing(TRUSTED)), fine, coarse.labels)


def _divide_and_test(stage: Stage, container: Ints, depth: int, thorough: bool) -> Level:
    """Candidate groups of units within each container, with their q-values.

    Where merging leaves most of a wide container unpaid for, it may have found only the chance
    clumps inside large sparse blocks. Those get a search of their own.
    """
    merged = _propose(merge_up, stage, container, depth)
    if merged is None:
        return Level(np.full(len(container), -1, np.int32), np.empty(0))
    score, evidence = Scorer(merged.field), merged.division.evidence
    unpaid = score.unpaid_share(evidence) > 0.5
    found = merged.tested(thorough=thorough and bool(unpaid.any()))
    wide = unpaid & (score.linked > _WIDE)
    if not (wide.any() and (not stage.height or merged.sweeps == _MOST_SWEEPS)):
        return found
    condensed = _propose(
        condense, stage, relabel(container, np.where(wide, np.arange(len(wide)), -1)), depth
    )
    assert condensed is not None
    rival = Scorer(condensed.field).saving(condensed.division.evidence)
    promising = np.ones(len(rival), bool)
    taken = np.unique(container[found.passing(TRUSTED) >= 0])
    taken = taken[taken < len(rival)]
    promising[taken] = rival[taken] > score.saving(evidence)[taken]
    return _overlaid(found, condensed.tested(thorough=thorough, only=promising), container)


def _overlaid(under: Level, over: Level, container: Ints) -> Level:
    """`under`, except in the containers where `over` has a trusted group."""
    replaced = np.isin(container, container[over.passing(TRUSTED) >= 0])
    moved = relabel(over.labels, len(under.q_values) + np.arange(len(over.q_values)))
    labels = np.where(replaced, moved, under.labels)
    return Level(labels, np.append(under.q_values, over.q_values))


def _propose(search: Search, stage: Stage, container: Ints, depth: int) -> Trial | None:
    """Search the containers; None if none of them holds a link."""
    count = int(container.max()) + 1
    container = np.where(weight_inside(stage.graph, container) > 0, container, -1)
    _, units = groups(container, count)
    if not len(units):
        return None
    whole = count == 1 and len(units) == len(container)
    graph = stage.graph if whole else within(stage.graph, container, units)
    dispersion, heaviest = stage.weight_spread(container, count)
    field = Field.of(graph, container[units], dispersion)
    sweeps = min(_ANNEALING_VISITS // len(graph.indices), _MOST_SWEEPS)
    division = in_batches(search, field, sweeps, stage.random(depth))
    return Trial(stage, depth, units, field, heaviest, search, sweeps, division)
