"""Merges by likelihood, always of the best pair.

A merge changes the scores of other pairs, so each score is kept as four parts that are cheap to
update: see `Scores`. Each group also has a bound, and the score of a pair never exceeds the mean
of its two bounds. A group is searched for its best partner only when its bound is the highest.
"""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.hac.blocks import (
    TIE,
    Census,
    Model,
    dilution,
    empty_score,
    empty_term,
    new_census,
    pooling,
    recount,
)
from netpyramid._kernels.hac.groups import Groups, join, tidy

_WORK_PER_CALL = 3_000_000


class Scores(NamedTuple):
    """With i and j the size classes of groups a and b, their merge scores

    `shared[a, b] + diluted[j, a] + diluted[i, b] + empty[i, j]`.
    """

    shared: Floats
    """What common neighbours and a direct link add; -inf if there are none."""
    diluted: Floats
    """The cost to a group's blocks of taking in a partner of this class that has no links."""
    empty: Floats
    """The score if no group had links."""
    census: Census
    classes: Ints
    bounds: Floats
    row: Floats
    """Scratch: the scores of the group that was last searched."""


def new_scores(groups: Groups) -> Scores:
    """Room for the groups that have neighbours, which come first. `score_groups` fills it."""
    count = np.count_nonzero(groups.length)
    census, classes = new_census(groups.size)
    room = len(census.sizes)
    parts = np.empty((count, count)), np.zeros((room, count)), np.zeros((room, room))
    return Scores(*parts, census, classes[:count], np.full(count, np.inf), np.empty(count))


@kernel
def score_groups(groups: Groups, model: Model, scores: Scores, first: int, last: int) -> None:
    """Fill in the scores of some tidy groups."""
    for a in range(first, last):
        _score_group(groups, model, scores, a)
    if first == 0:
        for i in range(len(scores.empty)):
            _score_empty(model, scores, i)


@kernel
def merge_best(groups: Groups, model: Model, scores: Scores, pairs: Ints) -> int:
    """Make merges until `pairs` is full or it is time to return. Says how many; 0 at the end."""
    bounds, row = scores.bounds, scores.row
    made = work = 0
    while made < len(pairs) and (work < _WORK_PER_CALL or not made):
        highest = -np.inf
        for bound in bounds:
            highest = max(highest, bound)
        if highest == -np.inf:
            break
        good = highest - TIE * (1 + abs(highest)) if highest < np.inf else highest
        a = b = 0
        while bounds[a] < good:
            a += 1
        _search(scores, a)
        work += len(row) // 4
        if bounds[a] >= good:
            while row[b] < good:
                b += 1
            a, b = min(a, b), max(a, b)
            work += (groups.length[a] + groups.length[b]) ** 2 * len(model.weights)
            _merge(groups, model, scores, a, b)
            pairs[made, 0], pairs[made, 1] = a, b
            made += 1
    return made


@kernel
def _search(scores: Scores, a: int) -> None:
    """Set the bound of a to its best score, and raise any partner's bound that is too low."""
    classes, bounds, row = scores.classes, scores.bounds, scores.row
    shared, theirs = scores.shared[a], scores.diluted[classes[a]]
    own = np.empty(len(scores.empty))
    for j in range(len(own)):
        own[j] = scores.diluted[j, a] + scores.empty[classes[a], j]
    best = -np.inf
    for b in range(len(row)):
        score = row[b] = shared[b] + theirs[b] + own[classes[b]]
        best = max(best, score)
        bounds[b] = max(bounds[b], score)
    bounds[a] = best


@kernel
def _merge(groups: Groups, model: Model, scores: Scores, c: int, d: int) -> None:
    size, census, classes = groups.size, scores.census, scores.classes
    nc, nd = size[c], size[d]
    near, links = _surroundings(groups, c, d)
    _update_neighbours(model, scores, size, near, links, nc, nd)
    if model.bayesian:
        _update_empty(model, scores, nc, nd)
    join(groups, c, d)
    for k in near:
        tidy(groups, k)
    for gone in (nc, nd):
        recount(census, gone, -1)
    i = classes[c] = recount(census, nc + nd, 1)
    if census.counts[i] == 1:
        _score_empty(model, scores, i)
        for a in range(len(classes)):
            scores.diluted[i, a] = _diluted(groups, model, a, nc + nd)
    for j in range(len(census.sizes)):
        scores.diluted[j, d] = -np.inf
    scores.bounds[d] = -np.inf
    _score_group(groups, model, scores, c)
    for a in range(len(classes)):
        if size[a]:
            scores.shared[a, c] = scores.shared[c, a]
    _search(scores, c)
    if model.bayesian:  # Here a merge has no simple limit on what it adds to other scores.
        for k in near:
            _search(scores, k)


@kernel
def _surroundings(groups: Groups, c: int, d: int) -> tuple[Ints, Floats]:
    """The neighbours of c or d. Rows 3i, 3i + 1 and 3i + 2: the links of each to c, d and both."""
    most, place = groups.length[c] + groups.length[d], groups.place
    near, links = np.empty(most, np.int64), np.zeros((3 * most, groups.links.shape[1]))
    count = 0
    for side, g in enumerate((c, d)):
        for entry in range(groups.start[g], groups.start[g] + groups.length[g]):
            k = groups.neighbours[entry]
            if k in (c, d):
                continue
            if place[k] < 0:
                place[k], near[count] = count, k
                count += 1
            for layer in range(links.shape[1]):
                links[3 * place[k] + side, layer] = groups.links[entry, layer]
                links[3 * place[k] + 2, layer] += groups.links[entry, layer]
    for k in near[:count]:
        place[k] = -1
    return near[:count], links


@kernel
def _update_neighbours(
    model: Model, scores: Scores, size: Ints, near: Ints, links: Floats, nc: int, nd: int
) -> None:
    """Replace what groups of nc and nd nodes add to their neighbours' scores by their union's."""
    shared, diluted, (sizes, counts) = scores.shared, scores.diluted, scores.census
    for p, a in enumerate(near):
        na, x = size[a], 3 * p
        for j in range(len(sizes)):
            if counts[j]:
                n = na + sizes[j]
                diluted[j, a] += (
                    dilution(model, links, x + 2, na * (nc + nd), n * (nc + nd))
                    - dilution(model, links, x, na * nc, n * nc)
                    - dilution(model, links, x + 1, na * nd, n * nd)
                )
        for q in range(p):
            b, y = near[q], 3 * q
            n = na + size[b]
            shared[a, b] = shared[b, a] = (
                (shared[a, b] if shared[a, b] > -np.inf else 0.0)
                + pooling(model, links, x + 2, y + 2, n * (nc + nd))
                - pooling(model, links, x, y, n * nc)
                - pooling(model, links, x + 1, y + 1, n * nd)
            )
        if not model.bayesian:
            # A pair gains what its two groups lose in this merge, less what their union would.
            t = na * (nc + nd)
            scores.bounds[a] -= 2 * (
                dilution(model, links, x, na * nc, t)
                + dilution(model, links, x + 1, na * nd, t)
                + pooling(model, links, x, x + 1, t)
            )


@kernel
def _update_empty(model: Model, scores: Scores, nc: int, nd: int) -> None:
    (sizes, counts), weight, rise = scores.census, model.total_weight, 0.0
    for i in range(len(sizes)):
        for j in range(len(sizes) if counts[i] else 0):
            if counts[j]:
                na, nb = sizes[i], sizes[j]
                change = empty_term(na, nb, nc + nd) - empty_term(na, nb, nc)
                change = weight * (change - empty_term(na, nb, nd))
                scores.empty[i, j] += change
                rise = max(rise, change)
    for a in range(len(scores.bounds)):
        scores.bounds[a] += rise


@kernel
def _score_empty(model: Model, scores: Scores, i: int) -> None:
    census = scores.census
    if model.bayesian and census.counts[i]:
        for j in range(len(census.sizes)):
            if census.counts[j]:
                score = empty_score(census, census.sizes[i], census.sizes[j])
                scores.empty[i, j] = scores.empty[j, i] = model.total_weight * score


@kernel
def _score_group(groups: Groups, model: Model, scores: Scores, a: int) -> None:
    size, neighbours, links = groups.size, groups.neighbours, groups.links
    for j in range(len(scores.empty)):
        if scores.census.counts[j]:
            scores.diluted[j, a] = _diluted(groups, model, a, scores.census.sizes[j])
    shared, na = scores.shared[a], size[a]
    for b in range(len(shared)):
        shared[b] = -np.inf
    for i in range(groups.start[a], groups.start[a] + groups.length[a]):
        k = neighbours[i]
        nk = size[k]
        # `diluted` counts the block between the two partners, which their merge leaves alone.
        shared[k] = (
            (shared[k] if shared[k] > -np.inf else 0.0)
            - dilution(model, links, i, na * nk, (na + nk) * nk)
            - dilution(model, links, i, na * nk, (na + nk) * na)
        )
        for j in range(groups.start[k], groups.start[k] + groups.length[k]):
            b = neighbours[j]
            if b != a:
                pooled = pooling(model, links, i, j, (na + size[b]) * nk)
                shared[b] = (shared[b] if shared[b] > -np.inf else 0.0) + pooled


@kernel
def _diluted(groups: Groups, model: Model, a: int, nb: int) -> float:
    na, links, score = groups.size[a], groups.links, 0.0
    for i in range(groups.start[a], groups.start[a] + groups.length[a]):
        nk = groups.size[groups.neighbours[i]]
        score += dilution(model, links, i, na * nk, (na + nb) * nk)
    return score if na else -np.inf
