"""Groups in which each node has a given share of its links."""

import heapq

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel


@kernel
def _root(parents: Ints, group: int) -> int:
    while parents[group] != group:
        parents[group] = parents[parents[group]]
        group = parents[group]
    return group


@kernel
def _tally(
    links: tuple[Ints, Ints, Floats], i: int, groups: Ints, parents: Ints, pulls: Floats, seen: Ints
) -> int:
    """Add i's links to `pulls` by group, and list those groups in `seen`. Returns their number."""
    indptr, indices, weights = links
    count = 0
    for p in range(indptr[i], indptr[i + 1]):
        group = seen[count] = _root(parents, int(groups[indices[p]]))
        count += pulls[group] == 0
        pulls[group] += weights[p]
    return count


@kernel
def move_nodes(
    links: tuple[Ints, Ints, Floats],
    nodes: Ints,
    groups: Ints,
    parents: Ints,
    pulls: Floats,
    seen: Ints,
) -> int:
    """Move each node to the group that pulls it most, if not its own. Returns how many moved."""
    moved = 0
    for i in nodes:
        count = _tally(links, i, groups, parents, pulls, seen)
        best = own = groups[i]
        for group in seen[:count]:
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
def merge_groups(
    links: tuple[Ints, Ints, Floats],
    nodes: Ints,
    groups: Ints,
    parents: Ints,
    pulls: Floats,
    seen: Ints,
    share: float,
) -> None:
    """Let each node's group take in those that pull it most, until it holds the node's `share`."""
    for i in nodes:
        count = _tally(links, i, groups, parents, pulls, seen)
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
