"""Pyramabs' two-step proximity, a row at a time: the whole matrix is never stored."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel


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
    slots: Ints


def empty_sums(n: int) -> Sums:
    return Sums(np.zeros(n), np.zeros(n), np.zeros(n + 1, np.int32))


@kernel
def link_proximities(links: TwoWay, start: int, stop: int, proximities: Floats) -> float:
    """Fill in the linked pairs of these rows. Returns the rows' sum over all pairs."""
    indptr, indices, weights, _, per_strength = links
    # Only the slots that will be read are cleared, so the inner loop keeps no list.
    paths = np.zeros(len(per_strength))
    total = 0.0
    for i in range(start, stop):
        paths[i] = strength = all_paths = 0.0
        for p in range(indptr[i], indptr[i + 1]):
            paths[indices[p]] = 0.0
            strength += weights[p]
        for p in range(indptr[i], indptr[i + 1]):
            k, first = indices[p], weights[p]
            if first > 0:
                share, through_k = first * per_strength[k], 0.0
                for q in range(np.uint64(indptr[k]), np.uint64(indptr[k + 1])):
                    path = share * weights[q] * min(first, weights[q])
                    paths[np.uint32(indices[q])] += path
                    through_k += path
                all_paths += through_k
        total += (all_paths - paths[i]) * per_strength[i]
        for p in range(indptr[i], indptr[i + 1]):
            path, rest = paths[indices[p]], strength - weights[p]
            proximities[p] = weights[p] + (path / rest if rest > 0 else 0.0)
            total += proximities[p] - path * per_strength[i]
    return total


@kernel
def unlinked_bounds(links: TwoWay, inward: bool) -> tuple[Floats, Floats]:
    """Per node, upper bounds on the sum and on the largest of its two-step proximities.

    A path is worth share₁ · share₂ · min(weight₁, weight₂). Summing or maximising over the
    second step before taking the minimum can only raise it, and takes one look at each link.
    """
    indptr, indices, forward, backward, per_strength = links
    weights = backward if inward else forward
    n = len(per_strength)
    second = np.zeros((n, 4))
    for k in range(n):
        for p in range(indptr[k], indptr[k + 1]):
            share = weights[p] * per_strength[indices[p] if inward else k]
            second[k, 0] += share
            second[k, 1] += share * weights[p]
            second[k, 2] = max(second[k, 2], share)
            second[k, 3] = max(second[k, 3], share * weights[p])
    sums, largest = np.zeros(n), np.zeros(n)
    for i in range(n):
        for p in range(indptr[i], indptr[i + 1]):
            k = indices[p]
            share = weights[p] * per_strength[k if inward else i]
            sums[i] += share * min(weights[p] * second[k, 0], second[k, 1])
            largest[i] += share * min(weights[p] * second[k, 2], second[k, 3])
    return sums, largest


@kernel
def unlinked_row(network: Filtered, i: int, row: Sums) -> int:
    """Put i's proximities with unlinked nodes in `row`, and count its slots. Clear them after."""
    indptr, indices, forward, backward, per_strength = network.links
    count = 0
    for p in range(indptr[i], indptr[i + 1]):
        k = indices[p]
        for q in range(indptr[k], indptr[k + 1]):
            j = indices[q]
            # The same products in the same order from either end, so both ends agree exactly.
            leaving = forward[p] * forward[q] * min(forward[p], forward[q]) * per_strength[k]
            entering = backward[p] * backward[q] * min(backward[p], backward[q]) * per_strength[k]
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
    sums, slots = np.zeros(len(starts)), np.zeros(len(starts), np.int32)
    written, total, squares = 0, 0.0, 0.0
    for a in range(start, stop):
        count = np.uint64(0)
        for member in range(starts[a], starts[a + 1]):
            i = members[member]
            for p in range(indptr[i], indptr[i + 1]):
                k, first = indices[p], weights[p]
                if first == 0:
                    continue
                slots[count] = b = far_module[p]
                count += np.uint64(sums[b] == 0)
                sums[b] += direct[p]
                share = first * per_strength[i] * per_strength[k]
                for q in range(np.uint64(indptr[k]), np.uint64(indptr[k + 1])):
                    path = share * weights[q] * min(first, weights[q])
                    slots[count] = c = np.uint32(far_module[q])
                    count += np.uint64((sums[c] == 0) & (path > 0))
                    sums[c] += path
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
