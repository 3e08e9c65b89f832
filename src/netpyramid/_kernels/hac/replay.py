"""The Bayesian evidence for each of a given series of merges."""

import math
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.hac.blocks import (
    Census,
    Model,
    empty_score,
    fit,
    linked_score,
    new_census,
    recount,
)
from netpyramid._kernels.hac.groups import Groups, join, tidy

_WORK_PER_CALL = 1_000_000


class Record(NamedTuple):
    """Tree nodes are numbered as in SciPy: the n leaves, then one for each merge."""

    linkage: Floats
    gains: Floats
    """Per merge, the change in the log evidence of the flat block model."""
    collapsed: Bools
    """Per tree node."""
    inside: Floats
    """Groups × layers: the links within."""
    tree_node: Ints
    """Per group."""
    census: Census
    classes: Ints


def new_record(groups: Groups) -> Record:
    n, layers = len(groups.size), groups.links.shape[1]
    tree = np.empty((n - 1, 4)), np.empty(n - 1), np.ones(2 * n - 1, np.bool_)
    return Record(*tree, np.zeros((n, layers)), np.arange(n), *new_census(groups.size))


@kernel
def replay(groups: Groups, model: Model, record: Record, pairs: Ints, step: int) -> int:
    """Record the merges from `step` on, under a Bayesian model. Returns the step to go on from."""
    size, inside, tree_node, classes = groups.size, record.inside, record.tree_node, record.classes
    work = 0
    while step < len(pairs) and work < _WORK_PER_CALL:
        a, b = pairs[step, 0], pairs[step, 1]
        na, nb = size[a], size[b]
        work += 100 + groups.length[a] + groups.length[b]
        tidy(groups, a)
        tidy(groups, b)
        entry = -1
        for i in range(groups.start[b], groups.start[b] + groups.length[b]):
            if groups.neighbours[i] == a:
                entry = i
        collapse = 0.0
        for layer, weight in enumerate(model.weights):
            across = groups.links[entry, layer] if entry >= 0 else 0.0
            apart = _evidence(model, across, na * nb)
            apart += _evidence(model, inside[a, layer], na * (na - 1) // 2)
            apart += _evidence(model, inside[b, layer], nb * (nb - 1) // 2)
            inside[a, layer] += inside[b, layer] + across
            pooled = _evidence(model, inside[a, layer], (na + nb) * (na + nb - 1) // 2)
            collapse += weight * (pooled - apart)
        outside = linked_score(groups, model, a, b, groups.place)
        outside += model.total_weight * empty_score(record.census, na, nb)
        record.gains[step] = outside + collapse
        left, right = min(tree_node[a], tree_node[b]), max(tree_node[a], tree_node[b])
        row = record.linkage[step]
        row[0], row[1], row[2], row[3] = left, right, step + 1, na + nb
        tree_node[a] = len(size) + step
        both = record.collapsed[left] and record.collapsed[right]
        record.collapsed[tree_node[a]] = both and collapse >= -1e-9
        classes[a] = recount(record.census, classes[a], classes[b])
        join(groups, a, b)
        step += 1
    return step


@kernel
def _evidence(model: Model, e: float, t: int) -> float:
    """ln Beta(e + 1, t − e + 1)."""
    return fit(model, e, t) - math.log(t + 1.0)
