"""Blocks: the levels that a nested block model supports."""

import numpy as np

from netpyramid._arrays import Ints, groups
from netpyramid._kernels.graphs import weight_inside, within
from netpyramid.methods.strata import potts, significance
from netpyramid.methods.strata.family import TRUSTED, Level
from netpyramid.methods.strata.model import Field, Scorer
from netpyramid.methods.strata.search import divide
from netpyramid.methods.strata.stage import Stage
from netpyramid.methods.strata.trial import Trial, testable

_ANNEALING_VISITS = 1_000_000
_MOST_SWEEPS = 20


def divide_all(stage: Stage, *, thorough: bool, among_modules: bool = False) -> Level:
    """One division of the stage's units; with `among_modules`, of those that are not nodes."""
    container = np.zeros(len(stage.sizes), np.int32) - (among_modules & (stage.sizes == 1))
    return _divide_and_test(stage, container, 0, thorough)


def descend(stage: Stage, first: Level) -> list[Level]:
    """Divide each trusted group of `first` again, and so on until none divides. Coarsest first.

    A coarse division may only be a way to the real one. So the result starts from the division
    that describes the stage best, and leaves what is above it to be found from its groups.
    """
    levels, container = [first], potts.numbered(first.passing(TRUSTED))
    while container.max() >= 0:
        found = _divide_and_test(stage, container, len(levels), thorough=False)
        container = potts.numbered(found.passing(TRUSTED))
        levels.append(_with_undivided(found, levels[-1]))
    if len(levels) < 3:
        return levels
    everything = np.zeros(len(stage.sizes), np.int32)
    score = Scorer(Field.of(stage.graph, everything, stage.weight_spread(everything, 1)[0]))
    savings = [score.saving(score(potts.with_singletons(x.passing(TRUSTED)))) for x in levels[:-1]]
    return levels[len(savings) - 1 - int(np.argmax(savings[::-1])) :]


def climb(stage: Stage, *, among_modules: bool = False) -> list[Level]:
    """Levels of nodes above the stage's units, each tested given those below it."""
    levels: list[Level] = []
    while True:
        first = divide_all(stage, thorough=among_modules, among_modules=among_modules)
        found = descend(stage, first)
        levels += [Level(labels[stage.unit_of], q_values) for labels, q_values in found]
        top = found[0].passing(TRUSTED)
        if top.max() < 0:
            return levels
        stage = stage.grouped(top)


def _with_undivided(fine: Level, coarse: Level) -> Level:
    """`fine`, plus each trusted coarse group that has no trusted part, if some other has."""
    above = coarse.passing(TRUSTED)
    divided = above[fine.passing(TRUSTED) >= 0]
    if not len(divided):
        return fine
    whole = (above >= 0) & ~np.isin(above, divided)
    labels = np.where(whole, above + len(fine.q_values), fine.labels)
    return Level(labels, np.append(fine.q_values, coarse.q_values))


def _divide_and_test(stage: Stage, container: Ints, depth: int, thorough: bool) -> Level:
    """Candidate groups of units within each container, with their q-values."""
    count = int(container.max()) + 1
    container = np.where(weight_inside(stage.graph, container) > 0, container, -1)
    _, units = groups(container, count)
    labels = np.full(len(container), -1, np.int32)
    if not len(units):
        return Level(labels, np.empty(0))
    position = labels.copy()
    position[units] = potts.singletons(len(units))
    whole = count == 1 and len(units) == len(container)
    graph = stage.graph if whole else within(stage.graph, container, units, position)
    dispersion, heaviest = stage.weight_spread(container, count)
    field = Field.of(graph, container[units], dispersion)
    sweeps = min(_ANNEALING_VISITS // len(graph.indices), _MOST_SWEEPS)
    division = divide(field, sweeps, stage.random(depth))

    tested = testable(division, field, stage.sizes[units])
    found = division.evidence.only(tested)
    bounds = significance.from_savings(found.gain / heaviest[found.container] - found.cost, count)
    unsettled = np.unique(found.container[bounds > TRUSTED / 10])
    trial = Trial(stage, depth, units, field, sweeps, division.route, found)
    q_values = np.where(division.evidence.gain > 0, 1.0, np.inf)
    q_values[tested] = np.minimum(bounds, trial.q_values(unsettled, thorough=thorough))
    labels[units] = division.labels
    return Level(labels, q_values)
