"""The Bayesian evidence for each of a given series of merges."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.hac.blocks import (
    TIE,
    Census,
    Model,
    collapse_score,
    empty_score,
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
    sides: Ints
    """Merges × 2: the sizes of the pair."""
    following: Ints
    """Per node, the next in an order that keeps every branch together, from its first node on."""
    last: Ints
    """Per group, its last node in that order."""
    inside: Floats
    """Groups × layers: the links within."""
    tree_node: Ints
    """Per group."""
    census: Census


def new_record(groups: Groups) -> Record:
    n = len(groups.size)
    return Record(
        linkage=np.empty((n - 1, 4)),
        gains=np.empty(n - 1),
        collapsed=np.ones(2 * n - 1, np.bool_),
        sides=np.empty((n - 1, 2), np.int64),
        following=np.full(n, -1),
        last=np.arange(n),
        inside=np.zeros((n, groups.links.shape[1])),
        tree_node=np.arange(n),
        census=new_census(groups.size)[0],
    )


@kernel
def replay(groups: Groups, model: Model, record: Record, pairs: Ints, step: int) -> int:
    """Record the merges from `step` on, under a Bayesian model. Returns the step to go on from."""
    size, inside, tree_node = groups.size, record.inside, record.tree_node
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
            in_a, in_b = inside[a, layer], inside[b, layer]
            collapse += weight * collapse_score(model, in_a, in_b, across, na, nb)
            inside[a, layer] = in_a + in_b + across
        outside = linked_score(groups, model, a, b, groups.place)
        outside += model.total_weight * empty_score(record.census, na, nb)
        record.gains[step] = outside + collapse
        left, right = min(tree_node[a], tree_node[b]), max(tree_node[a], tree_node[b])
        row = record.linkage[step]
        row[0], row[1], row[2], row[3] = left, right, step + 1, na + nb
        tree_node[a] = len(size) + step
        both = record.collapsed[left] and record.collapsed[right]
        record.collapsed[tree_node[a]] = both and collapse >= -TIE
        record.sides[step, 0], record.sides[step, 1] = na, nb
        record.following[record.last[a]], record.last[a] = b, record.last[b]
        for nodes, change in ((na, -1), (nb, -1), (na + nb, 1)):
            recount(record.census, nodes, change)
        join(groups, a, b)
        step += 1
    return step
