"""Moving a cut through the merge tree, one branch at a time, while that makes it more probable.

A cut scores its log evidence plus Σ ln n! over its groups of n nodes. The second part is the cost
of saying which nodes go where; without it, a large group is split by its chance differences.
"""

import math
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.hac.blocks import (
    TIE,
    Census,
    Model,
    collapse_score,
    dilution,
    empty_score,
    new_census,
    pooling,
    recount,
)
from netpyramid._kernels.hac.groups import Groups
from netpyramid._kernels.hac.replay import Record

_WORK_PER_CALL = 3_000_000


class Cut(NamedTuple):
    """A partition into branches of the tree. A group goes by the number of its first node."""

    made: Bools
    """Per merge, whether it lies below the cut."""
    label: Ints
    """Per node, its group."""
    size: Ints
    census: Census
    gained: Floats
    """One number: the change in log evidence so far."""
    links: Floats
    """Scratch: rows 2k and 2k + 1 count the links from the two sides of a merge to group k."""
    near: Ints
    """Scratch: those groups k."""
    seen: Bools


def new_cut(made: Bools, label: Ints, layers: int) -> Cut:
    n = len(label)
    size = np.bincount(label, minlength=n)
    scratch = np.zeros((2 * n, layers)), np.empty(n, np.int64), np.zeros(n, np.bool_)
    return Cut(made, label, size, new_census(size[size > 0])[0], np.zeros(1), *scratch)


@kernel
def reconsider(
    nodes: Groups, model: Model, record: Record, cut: Cut, pairs: Ints, steps: Ints
) -> int:
    """Make or undo those of the merges `steps` that touch the cut. Says how many it got through."""
    size, work = cut.size, 0
    for done, step in enumerate(steps):
        if work > _WORK_PER_CALL:
            return done
        a, b, na, nb = pairs[step, 0], pairs[step, 1], record.sides[step, 0], record.sides[step, 1]
        was_made = size[a] == na + nb
        if not (was_made or (size[a] == na and size[b] == nb)):
            continue
        if was_made:
            _move(cut, record.following, a, b, na, nb, -1)
        gain, effort = _gain(nodes, model, cut, record.following, a, b)
        work += effort + len(cut.census.sizes)
        # Rounding grows with the blocks; a margin keeps it from undoing and redoing for ever.
        margin = TIE + 1e-13 * (na + nb) * len(size)
        choices = math.lgamma(na + nb + 1.0) - math.lgamma(na + 1.0) - math.lgamma(nb + 1.0)
        cut.made[step] = gain + choices > (-margin if was_made else margin)
        if cut.made[step]:
            _move(cut, record.following, a, b, na, nb, 1)
        if cut.made[step] != was_made:
            cut.gained[0] += -gain if was_made else gain
    return len(steps)


@kernel
def _move(cut: Cut, following: Ints, a: int, b: int, na: int, nb: int, direction: int) -> None:
    """Merge the branches a and b if `direction` is 1; part them if it is -1."""
    merging, node = direction > 0, b
    for _ in range(nb):
        cut.label[node] = a if merging else b
        node = following[node]
    cut.size[a], cut.size[b] = (na + nb, 0) if merging else (na, nb)
    for size, change in ((na, -direction), (nb, -direction), (na + nb, direction)):
        recount(cut.census, size, change)


@kernel
def _gain(
    nodes: Groups, model: Model, cut: Cut, following: Ints, a: int, b: int
) -> tuple[float, int]:
    """The change in log evidence if the groups a and b merged, and the work that it took."""
    size, links, near, seen = cut.size, cut.links, cut.near, cut.seen
    count = work = 0
    for side, first in enumerate((a, b)):
        node = first
        for _ in range(size[first]):
            work += nodes.length[node]
            for i in range(nodes.start[node], nodes.start[node] + nodes.length[node]):
                k = cut.label[nodes.neighbours[i]]
                if not seen[k]:
                    seen[k], near[count] = True, k
                    count += 1
                for layer in range(links.shape[1]):
                    links[2 * k + side, layer] += nodes.links[i, layer]
            node = following[node]
    na, nb = size[a], size[b]
    gain = model.total_weight * empty_score(cut.census, na, nb)
    for layer, weight in enumerate(model.weights):
        in_a, in_b = links[2 * a, layer] / 2, links[2 * b + 1, layer] / 2
        gain += weight * collapse_score(model, in_a, in_b, links[2 * b, layer], na, nb)
    for k in near[:count]:
        if k not in (a, b):
            t = (na + nb) * size[k]
            gain += dilution(model, links, 2 * k, na * size[k], t)
            gain += dilution(model, links, 2 * k + 1, nb * size[k], t)
            gain += pooling(model, links, 2 * k, 2 * k + 1, t)
    for k in near[:count]:
        seen[k] = False
        for layer in range(links.shape[1]):
            links[2 * k, layer] = links[2 * k + 1, layer] = 0
    return gain, work
