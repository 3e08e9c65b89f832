"""Merges by a score that depends on the two groups alone: link density or gain in modularity."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.hac.groups import Groups, join, tidy

_WORK_PER_CALL = 3_000_000


class Contest(NamedTuple):
    """Linked groups score Σ `weights` · (links − `masses[a]` · `masses[b]`) over the layers."""

    weights: Floats
    masses: Floats
    """Groups × layers."""
    per_pair: bool
    """Whether to divide by the number of node pairs."""
    bounds: Floats
    """A binary tree of maxima: node i is over 2i and 2i + 1, and the second half is the groups.

    No pair scores more than the higher bound of its groups.
    """


def new_contest(weights: Floats, masses: Floats, *, per_pair: bool) -> Contest:
    leaves = 1 << (len(masses) - 1).bit_length()
    bounds = np.full(2 * leaves, -np.inf)
    bounds[leaves : leaves + len(masses)] = np.inf
    while leaves := leaves // 2:
        bounds[leaves : 2 * leaves] = bounds[2 * leaves : 4 * leaves : 2]
    return Contest(weights, masses, per_pair, bounds)


@kernel
def merge_best(groups: Groups, contest: Contest, pairs: Ints, scores: Floats) -> int:
    """Make merges until none is left or it is time to return. Says how many."""
    bounds, masses = contest.bounds, contest.masses
    leaves = len(bounds) // 2
    made = work = 0
    while bounds[1] > -np.inf and work < _WORK_PER_CALL:
        highest, node = bounds[1], 1
        while node < leaves:
            node = 2 * node + (bounds[2 * node] < highest)
        a = node - leaves
        work += 50 + groups.length[a]
        tidy(groups, a)
        b = _search(groups, contest, a)
        if bounds[node] >= highest:
            a, b = min(a, b), max(a, b)
            pairs[made, 0], pairs[made, 1], scores[made] = a, b, bounds[node]
            made += 1
            work += groups.length[a] + groups.length[b]
            join(groups, a, b)
            for layer in range(masses.shape[1]):
                masses[a, layer] += masses[b, layer]
            _search(groups, contest, a)
            _search(groups, contest, b)
    return made


@kernel
def _search(groups: Groups, contest: Contest, a: int) -> int:
    """The best partner of a tidy group. Its score becomes the group's bound."""
    weights, masses, per_pair, bounds = contest
    best, partner = -np.inf, -1
    for i in range(groups.start[a], groups.start[a] + groups.length[a]):
        b, score = groups.neighbours[i], 0.0
        for layer in range(len(weights)):
            score += weights[layer] * (groups.links[i, layer] - masses[a, layer] * masses[b, layer])
        if per_pair:
            score /= groups.size[a] * groups.size[b]
        if score > best or (score == best and b < partner):
            best, partner = score, b
    node = len(bounds) // 2 + a
    bounds[node] = best
    while node > 1:
        node //= 2
        bounds[node] = max(bounds[2 * node], bounds[2 * node + 1])
    return partner
