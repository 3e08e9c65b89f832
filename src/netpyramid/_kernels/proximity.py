"""Pyramabs' two-step proximity, a row at a time: the whole matrix is never stored."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.prefetch import prefetch

SUM, LARGEST = range(2)
AHEAD = 4
"""How many rows in advance to prefetch."""
Slots = NDArray[np.uint32]
"""Unsigned, like some loop counters here, which spares Numba's test for a negative index."""


class TwoWay(NamedTuple):
    """Sparse rows of the pairs (i, j) that are linked in either direction."""

    indptr: Ints
    indices: Ints
    forward: Floats
    """The weight from i to j, or 0."""
    backward: Floats
    """The weight from j to i, or 0."""
    per_strength: Floats
    """Per node, 1 / out-strength, or 0."""


class Filtered(NamedTuple):
    """The proximity network above `floor`: exact on linked pairs, bounded on the others."""

    links: TwoWay
    floor: float
    forward: Floats
    backward: Floats
    unlinked_out: Floats
    """Per node, at least its summed proximity to the nodes that it is not linked with."""
    unlinked_in: Floats
    ceiling: Floats
    """Per node, at least the mean of the two directions with any one of those nodes."""


class Sums(NamedTuple):
    """Dense sums in both directions, all 0 between uses, and a list of the slots in use."""

    forward: Floats
    backward: Floats
    slots: Slots


def empty_sums(n: int) -> Sums:
    return Sums(np.zeros(n), np.zeros(n), np.zeros(n + 1, np.uint32))


@kernel
def prefetch_row(indptr: Ints, columns: Ints, values: Floats, i: int) -> None:
    """Rows are visited in no order, and waiting for each would take most of the time."""
    for p in range(indptr[i], min(indptr[i + 1], indptr[i] + 48), 8):
        prefetch(columns, p)
        prefetch(values, p)


@kernel
def _open_row(slots: Slots, steps: float) -> int:
    """How many slots to list in advance: all, if the row will touch most of them anyway."""
    count = len(slots) - 1 if steps > 2 * len(slots) else 0
    for slot in range(count):
        slots[slot] = slot
    return count


@kernel
def _add_paths(
    links: TwoWay, columns: Ints, i: int, scale: float, sums: Floats, slots: Slots, count: int
) -> int:
    """Add each two-step path from i to the column of its last link. Returns the slots listed."""
    indptr, indices, weights, _, per_strength = links
    for p in range(indptr[i], indptr[i + 1]):
        prefetch_row(indptr, columns, weights, indices[min(p + AHEAD, len(indices) - 1)])
        k, first = indices[p], weights[p]
        if first == 0:
            continue
        share = first * per_strength[k] * scale
        start, stop = np.uint64(indptr[k]), np.uint64(indptr[k + 1])
        if count == len(sums):
            for q in range(start, stop):
                sums[np.uint32(columns[q])] += share * weights[q] * min(first, weights[q])
        else:
            for q in range(start, stop):
                path = share * weights[q] * min(first, weights[q])
                slots[np.uint64(count)] = column = np.uint32(columns[q])
                count += (sums[column] == 0) & (path > 0)
                sums[column] += path
    return count


@kernel
def node_rows(
    links: TwoWay,
    steps: Floats,
    start: int,
    stop: int,
    floor: float,
    linked: Floats,
    leaving: Floats,
    entering: Floats,
) -> tuple[float, float]:
    """Compute these rows. Returns the sum of their proximities, and the sum of squares.

    Only linked pairs are kept, in `linked`. Of the others from `floor` up, `leaving` and
    `entering` get each node's sum and largest.
    """
    indptr, indices, weights, _, per_strength = links
    paths, slots = np.zeros(len(steps)), np.zeros(len(steps) + 1, np.uint32)
    total = squares = 0.0
    for i in range(start, stop):
        count = _add_paths(links, indices, i, 1.0, paths, slots, _open_row(slots, steps[i]))
        strength = 0.0
        for p in range(indptr[i], indptr[i + 1]):
            strength += weights[p]
        for p in range(indptr[i], indptr[i + 1]):
            rest = strength - weights[p]
            linked[p] = weights[p] + (paths[indices[p]] / rest if rest > 0 else 0.0)
            paths[indices[p]] = 0.0
            total += linked[p]
            squares += linked[p] * linked[p]
        paths[i] = summed = largest = 0.0
        scale = per_strength[i]
        for slot in range(count):
            j = slots[slot]
            value, paths[j] = paths[j] * scale, 0.0
            total += value
            squares += value * value
            value = value if value >= floor else 0.0
            summed, largest = summed + value, max(largest, value)
            entering[j, SUM] += value
            entering[j, LARGEST] = max(entering[j, LARGEST], value)
        leaving[i, SUM], leaving[i, LARGEST] = summed, largest
    return total, squares


@kernel
def unlinked_row(network: Filtered, i: int, row: Sums) -> int:
    """Put i's proximities with unlinked nodes in `row`, and count its slots. Clear them after."""
    indptr, indices, forward, backward, per_strength = network.links
    count = 0
    for p in range(indptr[i], indptr[i + 1]):
        prefetch_row(indptr, indices, forward, indices[p])
    for p in range(indptr[i], indptr[i + 1]):
        k, out, back = indices[p], forward[p], backward[p]
        scale = per_strength[k]
        for q in range(np.uint64(indptr[k]), np.uint64(indptr[k + 1])):
            j = np.uint32(indices[q])
            # The same products in the same order from either end, so both ends agree exactly.
            leaving = out * forward[q] * min(out, forward[q]) * scale
            entering = back * backward[q] * min(back, backward[q]) * scale
            row.slots[count] = j
            count += (row.forward[j] + row.backward[j] == 0) & (leaving + entering > 0)
            row.forward[j] += leaving
            row.backward[j] += entering
    row.forward[i] = row.backward[i] = 0.0
    for p in range(indptr[i], indptr[i + 1]):
        row.forward[indices[p]] = row.backward[indices[p]] = 0.0
    for slot in range(count):
        j = row.slots[slot]
        leaving, entering = row.forward[j] * per_strength[i], row.backward[j] * per_strength[j]
        row.forward[j] = leaving if leaving >= network.floor else 0.0
        row.backward[j] = entering if entering >= network.floor else 0.0
    return count


@kernel
def module_rows(
    links: TwoWay,
    steps: Floats,
    direct: Floats,
    far_module: Ints,
    starts: Ints,
    members: Ints,
    start: int,
    stop: int,
    floor: float,
    kept: tuple[Ints, Ints, Floats],
) -> tuple[int, float, float]:
    """The mean proximity from each of these modules to every other.

    `direct` is what each link adds beyond the paths that any pair would count, and `far_module`
    is the module at its far end. Means of at least `floor` go to `kept`, as sources, targets and
    weights. Returns how many did, and the sum and the sum of squares of all the means.
    """
    indptr, indices, weights, _, per_strength = links
    sums, slots = np.zeros(len(steps)), np.zeros(len(steps) + 1, np.uint32)
    written, total, squares = 0, 0.0, 0.0
    for a in range(start, stop):
        count = _open_row(slots, steps[a])
        for member in range(starts[a], starts[a + 1]):
            i = members[member]
            following = members[min(member + 1, len(members) - 1)]
            prefetch_row(indptr, indices, weights, following)
            prefetch_row(indptr, far_module, direct, following)
            count = _add_paths(links, far_module, i, per_strength[i], sums, slots, count)
            for p in range(indptr[i], indptr[i + 1]):
                slots[count] = b = far_module[p]
                count += (sums[b] == 0) & (direct[p] > 0) & (count < len(sums))
                sums[b] += direct[p]
        for slot in range(count):
            b = slots[slot]
            mean = sums[b] / ((starts[a + 1] - starts[a]) * (starts[b + 1] - starts[b]))
            sums[b] = 0.0
            if b != a:
                total += mean
                squares += mean * mean
                if mean >= floor and mean > 0:
                    kept[0][written], kept[1][written], kept[2][written] = a, b, mean
                    written += 1
    return written, total, squares
