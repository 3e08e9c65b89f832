"""Groups of nodes that can be joined, with the number of links between them in each layer."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints, offsets
from netpyramid._jit import kernel


class Groups(NamedTuple):
    """Group g has `length[g]` entries of `neighbours` and `links`, from `start[g]` on.

    A join leaves the entries of other groups as they were; `tidy` brings them up to date.
    """

    parent: Ints
    size: Ints
    start: Ints
    length: Ints
    neighbours: Ints
    links: Floats
    """Entries × layers."""
    used: Ints
    """One number: where the free entries begin."""
    place: Ints
    """Scratch per group; -1 between uses."""


def new_groups(size: Ints, length: Ints, neighbours: Ints, links: Floats) -> Groups:
    """Copy lists that lie end to end, and leave as much room again for joins."""
    n, used = len(size), len(neighbours)
    groups = Groups(
        np.arange(n, dtype=np.int32),
        size.astype(np.int64),
        offsets(length)[:-1],
        length.astype(np.int64),
        np.empty(2 * used, np.int32),
        np.empty((2 * used, links.shape[1])),
        np.array([used], np.int64),
        np.full(n, -1, np.int64),
    )
    groups.neighbours[:used], groups.links[:used] = neighbours, links
    return groups


def renumbered(groups: Groups) -> tuple[Groups, Ints]:
    """The groups that remain, tidy, those with neighbours first; and their former numbers."""
    _tidy_all(groups)
    alive = groups.size > 0
    linked = groups.length > 0
    former = np.concatenate([np.flatnonzero(linked), np.flatnonzero(alive & ~linked)])
    number = np.empty(len(alive), np.int32)
    number[former] = np.arange(len(former))
    length = groups.length[former]
    kept = np.repeat(groups.start[former] - offsets(length)[:-1], length) + np.arange(length.sum())
    neighbours, links = number[groups.neighbours[kept]], groups.links.take(kept, axis=0)
    return new_groups(groups.size[former], length, neighbours, links), former


@kernel
def tidy(groups: Groups, g: int) -> None:
    """Leave g one entry for each of its current neighbours."""
    parent, neighbours, links, place = groups.parent, groups.neighbours, groups.links, groups.place
    first = end = groups.start[g]
    for i in range(first, first + groups.length[g]):
        k = neighbours[i]
        while parent[k] != k:
            parent[k] = parent[parent[k]]
            k = parent[k]
        if k == g:
            continue
        if place[k] < 0:
            place[k], neighbours[end] = end, k
            for layer in range(links.shape[1]):
                links[end, layer] = links[i, layer]
            end += 1
        else:
            for layer in range(links.shape[1]):
                links[place[k], layer] += links[i, layer]
    groups.length[g] = end - first
    for i in range(first, end):
        place[neighbours[i]] = -1


@kernel
def join(groups: Groups, a: int, b: int) -> None:
    """Move the members of b into a, which ends up tidy."""
    start, length, used = groups.start, groups.length, groups.used
    if used[0] + length[a] + length[b] > len(groups.neighbours):
        _pack(groups)
    first = used[0]
    if start[a] + length[a] == first:  # A group that keeps growing stays where it is.
        first = start[a]
    else:
        _copy(groups, start[a], first, length[a])
    _copy(groups, start[b], first + length[a], length[b])
    start[a], length[a], length[b] = first, length[a] + length[b], 0
    groups.size[a], groups.size[b] = groups.size[a] + groups.size[b], 0
    groups.parent[b] = a
    tidy(groups, a)
    used[0] = first + length[a]


@kernel
def _tidy_all(groups: Groups) -> None:
    for g in range(len(groups.size)):
        tidy(groups, g)


@kernel
def _copy(groups: Groups, source: int, target: int, count: int) -> None:
    neighbours, links = groups.neighbours, groups.links
    for i in range(count):
        neighbours[target + i] = neighbours[source + i]
        for layer in range(links.shape[1]):
            links[target + i, layer] = links[source + i, layer]


@kernel
def _pack(groups: Groups) -> None:
    """Close the gaps between the lists, which frees at least half of the entries."""
    owner = np.zeros(len(groups.neighbours), np.int32)
    for g in range(len(groups.size)):
        if groups.length[g]:
            owner[groups.start[g]] = g + 1
    end = 0
    for first in range(len(owner)):
        if owner[first]:
            g = owner[first] - 1
            _copy(groups, first, end, groups.length[g])
            groups.start[g] = end
            end += groups.length[g]
    groups.used[0] = end
