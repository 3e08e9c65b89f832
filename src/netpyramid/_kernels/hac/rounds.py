"""Merges by likelihood on a large network: many good pairs at a time, none sharing a group."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.hac.blocks import Census, Model, empty_score, linked_score
from netpyramid._kernels.hac.groups import Groups, join


class Round(NamedTuple):
    window: int
    """The most neighbours of one neighbour to look at."""
    volumes: Floats
    """Per group, its links, weighted by layer."""
    logs: Floats
    """ln x, up to the largest size or link count that a merge can give."""
    partners: Ints
    """Groups × choices, filled by `propose`; -1 where a group has fewer."""
    scores: Floats


@kernel
def propose(groups: Groups, model: Model, census: Census, this: Round, chosen: Ints) -> None:
    """Shortlist partners for some tidy groups, and score their merges.

    The shortlist goes by the limit of the score for sparse blocks, which needs only each group's
    volume and the neighbours that the two have in common.
    """
    size, neighbours, links, logs = groups.size, groups.neighbours, groups.links, this.logs
    count, last = this.partners.shape[0], this.partners.shape[1] - 1
    savings, seen = np.zeros(count), np.empty(count + 1, np.int32)
    place = np.empty(count, np.int64)
    for b in range(count):
        place[b] = -1
    for a in chosen:
        found, na = 0, size[a]
        for i in range(groups.start[a], groups.start[a] + groups.length[a]):
            k = neighbours[i]
            seen[found] = k
            found += savings[k] == 0
            apart = 2 * logs[na + size[k]] - logs[na] - logs[size[k]]
            for layer in range(links.shape[1]):
                savings[k] += model.weights[layer] * links[i, layer] * apart
            first, length = groups.start[k], groups.length[k]
            if length > this.window:  # Scatter the windows, so that a hub's partners pair off.
                first += a * 2654435761 % (length - this.window + 1)
                length = this.window
            for j in range(first, first + length):
                b, saved = neighbours[j], 1e-9
                for layer in range(links.shape[1]):
                    x, y = links[i, layer], links[j, layer]
                    own = x * logs[np.uint32(x)] + y * logs[np.uint32(y)]
                    saved += model.weights[layer] * ((x + y) * logs[np.uint32(x + y)] - own)
                seen[found] = b
                found += savings[b] == 0
                savings[b] += saved
        partners, scores = this.partners[a], this.scores[a]
        for b in seen[:found]:
            both = logs[na + size[b]]
            rough = savings[b] - this.volumes[a] * (both - logs[na])
            rough -= this.volumes[b] * (both - logs[size[b]])
            savings[b] = 0
            if rough > scores[last] and b != a:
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
def merge_disjoint(groups: Groups, pairs: Ints) -> int:
    """Merge each pair of untouched groups. Moves those pairs to the front, and counts them."""
    touched = np.zeros(len(groups.size), np.int32)
    made = 0
    for i in range(len(pairs)):
        a, b = pairs[i, 0], pairs[i, 1]
        if not (touched[a] or touched[b]):
            touched[a] = touched[b] = 1
            join(groups, a, b)
            pairs[made, 0], pairs[made, 1] = a, b
            made += 1
    return made
