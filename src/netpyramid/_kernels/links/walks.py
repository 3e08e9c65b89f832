"""Short walks from one node at a time, so that the table of all pairs is never stored."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel

Links = tuple[Ints, Ints, Floats]
"""An `Adjacency`: row pointers, indices and weights."""


class Walks(NamedTuple):
    """A walk is worth the product of its link weights and of `through` at its inner nodes."""

    links: Links
    through: Floats
    steps: int
    beam: int
    """Only so many nodes, the best reached, are walked on from after two steps."""


class Front(NamedTuple):
    """The worth of the walks to each node, and a list of the nodes where that is not 0."""

    worth: Floats
    nodes: Ints


def empty_front(n: int) -> Front:
    return Front(np.zeros(n), np.zeros(n + 1, np.int32))


@kernel
def score_pairs(
    walks: Walks, front: Front, spare: Front, sources: Ints, targets: Ints, scores: Floats
) -> None:
    """Sum the walks between each pair. Pairs with one source should be next to each other."""
    count = 0
    for pair in range(len(sources)):
        if pair == 0 or sources[pair] != sources[pair - 1]:
            for i in range(count):
                front.worth[front.nodes[i]] = 0
            count = _walk(walks, front, spare, sources[pair])
        scores[pair] = front.worth[targets[pair]]


@kernel
def holes_above(
    walks: Walks,
    front: Front,
    spare: Front,
    start: int,
    stop: int,
    floor: float,
    ends: Ints,
    scores: Floats,
) -> int:
    """List the unlinked pairs from these rows that score above `floor`. Returns their number."""
    indptr, indices, _ = walks.links
    one_sided = walks.beam < len(walks.through)
    found = 0
    for u in range(start, stop):
        count = _walk(walks, front, spare, u)
        for link in range(indptr[u], indptr[u + 1]):
            front.worth[indices[link]] = 0
        for i in range(count):
            v = front.nodes[i]
            score, front.worth[v] = np.float32(front.worth[v]), 0
            if score > floor and (v > u or (one_sided and v < u)):
                ends[0, found], ends[1, found], scores[found] = min(u, v), max(u, v), score
                found += 1
    return found


@kernel
def shared_partners(links: Links, sources: Ints, targets: Ints, counts: Ints, rarest: Ints) -> None:
    """Count each pair's shared partners. `rarest`, all -1, gets those with the fewest links."""
    indptr, indices, _ = links
    partner_of = np.full(len(indptr), -1, np.int32)
    for pair in range(len(sources)):
        u, v = sources[pair], targets[pair]
        if pair == 0 or u != sources[pair - 1]:
            for link in range(indptr[u], indptr[u + 1]):
                partner_of[indices[link]] = u
        for link in range(indptr[v], indptr[v + 1]):
            new = indices[link]
            if partner_of[new] != u:
                continue
            counts[pair] += 1
            place = min(counts[pair] - 1, rarest.shape[1])
            while place > 0:
                old = rarest[pair, place - 1]
                if indptr[old + 1] - indptr[old] <= indptr[new + 1] - indptr[new]:
                    break
                if place < rarest.shape[1]:
                    rarest[pair, place] = old
                place -= 1
            if place < rarest.shape[1]:
                rarest[pair, place] = new


@kernel
def _walk(walks: Walks, front: Front, spare: Front, u: int) -> int:
    """Fill `front` with the ends of the walks from u, and return their number."""
    indptr, indices, weights = walks.links
    here, there = (spare, front) if walks.steps == 2 else (front, spare)
    count = int(indptr[u + 1] - indptr[u])
    for i in range(count):
        here.nodes[i] = node = indices[indptr[u] + i]
        here.worth[node] = weights[indptr[u] + i] * walks.through[node]
    count = _step(walks.links, here, count, there)
    if walks.steps == 2:
        return count
    there.worth[u] = 0
    for i in range(count):
        there.worth[there.nodes[i]] *= walks.through[there.nodes[i]]
    return _step(walks.links, there, _narrow(there, count, walks.beam), here)


@kernel
def _step(links: Links, here: Front, count: int, there: Front) -> int:
    """Empty `here` into `there` along the links."""
    indptr, indices, weights = links
    worths, nodes = there
    reached = 0
    for i in range(count):
        node = here.nodes[i]
        worth, here.worth[node] = here.worth[node], 0
        if worth > 0:
            for link in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                end = np.uint32(indices[link])
                nodes[np.uint32(reached)] = end
                reached += worths[end] == 0
                worths[end] += worth * weights[link]
    return reached


@kernel
def _narrow(front: Front, count: int, beam: int) -> int:
    """Drop the nodes under the mean until at most `beam` are left; of equals, keep the first."""
    worths, nodes = front
    while count > beam:
        total, top = 0.0, 0.0
        for i in range(count):
            total, top = total + worths[nodes[i]], max(top, worths[nodes[i]])
        cut, kept = min(total / count, top), 0
        for i in range(count):
            node = nodes[i]
            if worths[node] > cut or (worths[node] == top and kept < beam):
                nodes[kept] = node
                kept += 1
            else:
                worths[node] = 0
        if kept == count:  # Rounding put the mean of equals just under them.
            for i in range(beam, count):
                worths[nodes[i]] = 0
            return beam
        count = kept
    return count
