"""The likelihood of blocks of e links among t pairs, and what a merge does to it.

Both likelihoods are split as f(e, t) = `fit`(e, t) + f(0, t). The first part is 0 without links,
so its sums run over neighbours only. The second is 0 under maximum likelihood, and −ln(t + 1)
under the Bayesian one; it needs nothing but a `Census` of group sizes.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import special

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import inlined, kernel
from netpyramid._kernels.hac.groups import Groups

TIE = 1e-9
"""Scores closer than this count as equal."""

_Function = TypeVar("_Function", bound=Callable[..., Any])
_COUNTS = np.arange(2.0**14)
_TABLES = {False: special.xlogy(_COUNTS, _COUNTS), True: special.gammaln(_COUNTS + 1)}


class Model(NamedTuple):
    bayesian: bool
    weights: Floats
    """Per layer."""
    total_weight: float
    table: Floats
    """For small x: ln x! if Bayesian, else x ln x."""


def new_model(weights: Floats, *, bayesian: bool) -> Model:
    return Model(bayesian, weights, float(weights.sum()), _TABLES[bayesian])


class Census(NamedTuple):
    """There are `counts[i]` groups of `sizes[i]` nodes. A class i without groups is free."""

    sizes: Ints
    counts: Ints


def new_census(size: Ints) -> tuple[Census, Ints]:
    """The census of groups of these sizes, with room for any merges; and each group's class."""
    sizes, classes, counts = np.unique(size, return_inverse=True, return_counts=True)
    room = (0, math.isqrt(2 * int(size.sum())) + 2 - len(sizes))
    return Census(np.pad(sizes, room), np.pad(counts, room)), classes


@kernel
def recount(census: Census, size: int, change: int) -> int:
    """Count in one group of this size, or with a `change` of -1 count it out. Returns its class."""
    sizes, counts = census
    chosen = -1
    for i in range(len(sizes)):
        if counts[i] and sizes[i] == size:
            chosen = i
            break
        if chosen < 0 and not counts[i]:
            chosen = i
    sizes[chosen] = size
    counts[chosen] += change
    return chosen


@inlined
def fit(model: Model, e: float, t: int) -> float:
    """e ln e + h ln h − t ln t, or if Bayesian ln(e! h! / t!), where h = t − e."""
    table = model.table
    if t < len(table):
        links = np.uint64(e)  # Unsigned indices spare Numba's check for negative ones.
        return float(table[links] + table[np.uint64(t) - links] - table[np.uint64(t)])
    return _large_fit(model.bayesian, e, t)


@inlined
def _large_fit(bayesian: bool, e: float, t: int) -> float:
    if e == 0 or e == t:
        return 0.0
    if bayesian:
        return math.lgamma(e + 1) + math.lgamma(t - e + 1) - math.lgamma(t + 1.0)
    return e * math.log(e / t) + (t - e) * math.log1p(-e / t)


@inlined
def dilution(model: Model, links: Floats, i: int, before: int, after: int) -> float:
    """The change when `links[i]` spread over `after` pairs instead of `before`."""
    change = 0.0
    for layer in range(links.shape[1]):
        e = links[i, layer]
        if e:
            change += model.weights[layer] * (fit(model, e, after) - fit(model, e, before))
    return change


@inlined
def pooling(model: Model, links: Floats, i: int, j: int, t: int) -> float:
    """The change when `links[i]` and `links[j]`, each diluted to t pairs, become one block."""
    change = 0.0
    for layer in range(links.shape[1]):
        x, y = links[i, layer], links[j, layer]
        if x and y:
            pooled = fit(model, x + y, t) - fit(model, x, t) - fit(model, y, t)
            change += model.weights[layer] * pooled
    return change


@kernel
def linked_score(groups: Groups, model: Model, a: int, b: int, place: Ints) -> float:
    """The part of the score of merging two tidy groups that comes from their links."""
    size, neighbours, links = groups.size, groups.neighbours, groups.links
    both, score = size[a] + size[b], 0.0
    for i in range(groups.start[a], groups.start[a] + groups.length[a]):
        k = neighbours[i]
        if k != b:
            place[k] = i
            score += dilution(model, links, i, size[a] * size[k], both * size[k])
    for j in range(groups.start[b], groups.start[b] + groups.length[b]):
        k = neighbours[j]
        if k != a:
            score += dilution(model, links, j, size[b] * size[k], both * size[k])
            if place[k] >= 0:
                score += pooling(model, links, place[k], j, both * size[k])
    for i in range(groups.start[a], groups.start[a] + groups.length[a]):
        place[neighbours[i]] = -1
    return score


@kernel
def collapse_score(
    model: Model, in_a: float, in_b: float, across: float, na: int, nb: int
) -> float:
    """In one layer, the Bayesian score of pooling the links within and between two groups."""
    t_a, t_b = na * (na - 1) // 2, nb * (nb - 1) // 2
    t = t_a + t_b + na * nb
    score = fit(model, in_a + in_b + across, t) - math.log(t + 1.0)
    for e, pairs in ((in_a, t_a), (in_b, t_b), (across, na * nb)):
        score -= fit(model, e, pairs) - math.log(pairs + 1.0)
    return score


@kernel
def empty_term(na: int, nb: int, nk: int) -> float:
    """What a group of nk nodes adds to the Bayesian score of a merge if it links to neither."""
    return math.log((na * nk + 1.0) * (nb * nk + 1.0) / ((na + nb) * nk + 1.0))


@kernel
def empty_score(census: Census, na: int, nb: int) -> float:
    """The Bayesian score of merging groups of na and nb nodes in a layer without links."""
    score = -empty_term(na, nb, na) - empty_term(na, nb, nb)
    for i in range(len(census.sizes)):
        if census.counts[i]:
            score += census.counts[i] * empty_term(na, nb, census.sizes[i])
    return score
