"""Groups in which each node has a given share of its links."""

import heapq
from typing import NamedTuple

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel

Rows = tuple[Ints, Ints, Floats]


class Tally(NamedTuple):
    parents: Ints
    """Per group, the group that took it in, or itself."""
    pulls: Floats
    """Per group, the weight of one node's links to it; all 0 between nodes."""
    seen: Ints
    """The groups with a pull."""


@kernel
def _root(parents: Ints, group: int) -> int:
    while parents[group] != group:
        parents[group] = parents[parents[group]]
        group = parents[group]
    return group


@kernel
def _tally(links: Rows, i: int, groups: Ints, tally: Tally) -> int:
    """Add i's links to `pulls` by group, and list those groups in `seen`. Returns their number."""
    (indptr, indices, weights), (parents, pulls, seen) = links, tally
    count = 0
    for p in range(indptr[i], indptr[i + 1]):
        group = seen[count] = _root(parents, int(groups[indices[p]]))
        count += pulls[group] == 0
        pulls[group] += weights[p]
    return count


@kernel
def move_nodes(links: Rows, nodes: Ints, groups: Ints, tally: Tally) -> int:
    """Move each node to the group that pulls it most, if not its own. Returns how many moved."""
    _, pulls, seen = tally
    moved = 0
    for i in nodes:
        count = _tally(links, i, groups, tally)
        best = own = groups[i]
        for group in seen[:count]:
            # The exclusive or gives each node its own order of groups, so no group wins every tie.
            if pulls[group] > pulls[best] or (
                pulls[group] == pulls[best] and best != own and (group ^ i) < (best ^ i)
            ):
                best = group
        for group in seen[:count]:
            pulls[group] = 0.0
        groups[i] = best
        moved += best != own
    return moved


@kernel
def merge_groups(links: Rows, nodes: Ints, groups: Ints, tally: Tally, share: float) -> None:
    """Let each node's group take in those that pull it most, until it holds the node's `share`."""
    parents, pulls, seen = tally
    for i in nodes:
        count = _tally(links, i, groups, tally)
        own, total = _root(parents, int(groups[i])), 0.0
        for group in seen[:count]:
            total += pulls[group]
        missing = share * total * (1 - 1e-7) - pulls[own]
        if missing > 0:
            heap = [(-pulls[group], group) for group in seen[:count] if group != own]
            heapq.heapify(heap)
            while missing > 0:
                pull, group = heapq.heappop(heap)
                parents[group] = own
                missing += pull
        for group in seen[:count]:
            pulls[group] = 0.0
