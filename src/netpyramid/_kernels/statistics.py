"""Shortest paths and triangles, ignoring weights."""

import numpy as np

from netpyramid._arrays import Ints
from netpyramid._jit import kernel


@kernel
def search_from(indptr: Ints, indices: Ints, sources: Ints) -> tuple[int, int, int, Ints]:
    """Breadth-first search from up to 64 distinct sources at once, one bit each.

    Returns the number of paths found, their summed length, the longest, and the nodes reached
    last.
    """
    n = len(indptr) - 1
    seen, arrived, arriving = np.zeros(n, np.uint64), np.zeros(n, np.uint64), np.zeros(n, np.uint64)
    front, following = np.empty(n + 1, np.int32), np.empty(n + 1, np.int32)
    everyone = np.uint64(0)
    for bit, i in enumerate(sources):
        seen[i] = arrived[i] = np.uint64(1) << np.uint64(bit)
        everyone |= seen[i]
        front[bit] = i
    size, paths, total, depth = len(sources), 0, 0, 0
    while True:
        count = 0
        if 10 * size < n:
            for i in front[:size]:
                for p in range(indptr[i], indptr[i + 1]):
                    j = following[count] = indices[p]
                    count += arriving[j] == 0
                    arriving[j] |= arrived[i]
        else:
            # With so wide a front, it is quicker for each node to ask its neighbours.
            for i in range(n):
                if seen[i] != everyone:
                    searches = np.uint64(0)
                    for q in range(np.uint64(indptr[i]), np.uint64(indptr[i + 1])):
                        searches |= arrived[np.uint32(indices[q])]
                    arriving[i], following[count] = searches, i
                    count += 1
        for i in front[:size]:
            arrived[i] = 0
        reached = 0
        for j in following[:count]:
            new, arriving[j] = arriving[j] & ~seen[j], 0
            if new:
                seen[j] |= new
                arrived[j], front[reached] = new, j
                reached += 1
            while new:
                new &= new - np.uint64(1)
                paths += 1
                total += depth + 1
        if not reached:
            return paths, total, depth, front[:size]
        size, depth = reached, depth + 1


@kernel
def summed_clustering(indptr: Ints, indices: Ints, nodes: Ints) -> float:
    """The sum, over these nodes, of the share of their pairs of neighbours that are linked."""
    is_neighbour, total = np.zeros(len(indptr), np.uint8), 0.0
    for i in nodes:
        degree, triangles = indptr[i + 1] - indptr[i], 0
        if degree < 2:
            continue
        for p in range(indptr[i], indptr[i + 1]):
            k = indices[p]
            for q in range(np.uint64(indptr[k]), np.uint64(indptr[k + 1])):
                if indices[q] > k:
                    break
                triangles += is_neighbour[np.uint32(indices[q])]
            is_neighbour[k] = 1
        for p in range(indptr[i], indptr[i + 1]):
            is_neighbour[indices[p]] = 0
        total += 2 * triangles / (degree * (degree - 1))
    return total
