"""Merges by likelihood on a large network: many good pairs at a time, none sharing a group."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.hac.blocks import Census, Model, empty_score, linked_score
from netpyramid._kernels.hac.groups import Groups, join

_NEARBY = 8
_MARK = 1e-9
"""Keeps the savings of a group that has been seen above 0."""


class Round(NamedTuple):
    window: int
    """The most neighbours of one neighbour to look at."""
    volumes: Floats
    """Per group, its links, weighted by layer."""
    logs: Floats
    """ln x, up to the largest size or link count that a merge can give."""
    xlogs: Floats
    """x ln x."""
    partners: Ints
    """Groups × choices, filled by `propose`; -1 where a group has fewer."""
    scores: Floats


@kernel
def propose(groups: Groups, model: Model, census: Census, this: Round, chosen: Ints) -> None:
    """Shortlist partners for some tidy groups, and score their merges.

    The shortlist goes by the limit of the score for sparse blocks, which needs only each group's
    volume and the neighbours that the two have in common. Its last place is for the best
    group with a nearby number, so that a round gets on even if all groups want the same few.
    """
    size, neighbours, links = groups.size, groups.neighbours, groups.links
    logs, xlogs = this.logs, this.xlogs
    count, last = this.partners.shape[0], this.partners.shape[1] - 2
    savings, seen = np.zeros(count), np.empty(count + 1, np.int32)
    place = np.empty(count, np.int64)
    for b in range(count):
        place[b] = -1
    for a in chosen:
        found, na = 0, size[a]
        for i in range(groups.start[a], groups.start[a] + groups.length[a]):
            k = neighbours[i]
            first, length = groups.start[k], groups.length[k]
            if length > this.window:  # Scatter the windows, so that a hub's partners pair off.
                first += a * 2654435761 % (length - this.window + 1)
                length = this.window
            apart = 2 * logs[na + size[k]] - logs[na] - logs[size[k]]
            seen[found] = k
            found += savings[k] == 0
            savings[k] += _MARK
            for layer, weight in enumerate(model.weights):
                x = np.uint32(links[i, layer])
                if not x:
                    continue
                savings[k] += weight * x * apart
                for j in range(np.uint32(first), np.uint32(first + length)):
                    other, y = np.uint32(neighbours[j]), np.uint32(links[j, layer])
                    seen[np.uint32(found)] = other
                    found += savings[other] == 0
                    savings[other] += weight * (xlogs[x + y] - xlogs[x] - xlogs[y]) + _MARK
        partners, scores = this.partners[a], this.scores[a]
        for b in seen[:found]:
            both = logs[na + size[b]]
            rough = savings[b] - this.volumes[a] * (both - logs[na])
            rough -= this.volumes[b] * (both - logs[size[b]])
            savings[b] = 0
            if b == a:
                continue
            if abs(a - b) <= _NEARBY and rough > scores[-1]:
                partners[-1], scores[-1] = b, rough
            if rough > scores[last]:
                rank = last
                while rank and rough > scores[rank - 1]:
                    partners[rank], scores[rank] = partners[rank - 1], scores[rank - 1]
                    rank -= 1
                partners[rank], scores[rank] = b, rough
        for rank, b in enumerate(partners):
            if b >= 0:
                scores[rank] = linked_score(groups, model, a, b, place)
                if model.bayesian:
                    scores[rank] += model.total_weight * empty_score(census, na, size[b])


@kernel
def merge_disjoint(groups: Groups, pairs: Ints, good: int, least: int) -> int:
    """Merge each of the first `good` pairs whose groups are untouched; go on to make `least`.

    Moves the merged pairs to the front, and counts them.
    """
    touched = np.zeros(len(groups.size), np.int32)
    made = 0
    for i in range(len(pairs)):
        if i >= good and made >= least:
            break
        a, b = pairs[i, 0], pairs[i, 1]
        if not (touched[a] or touched[b]):
            touched[a] = touched[b] = 1
            join(groups, a, b)
            pairs[made, 0], pairs[made, 1] = a, b
            made += 1
    return made
