"""Degree-preserving rewiring by swapping the ends of two links."""

import math

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import inlined, kernel
from netpyramid._kernels.draws import draw

_EMPTY = -1
_MOST_ROUNDS = 8


@inlined
def _key(a: int, b: int) -> int:
    return int((np.int64(min(a, b)) << 32) | max(a, b))


@inlined
def _home(key: int, mask: int) -> int:
    return ((key * 6364136223846793005) >> 33) & mask


@inlined
def _slot(table: Ints, mask: int, key: int) -> int:
    """Where `key` is in the linear-probing table, or the empty slot where it would go."""
    slot = _home(key, mask)
    while table[slot] != _EMPTY and table[slot] != key:
        slot = (slot + 1) & mask
    return slot


@inlined
def _remove(table: Ints, mask: int, key: int) -> None:
    """Close the gap by moving later keys back, so that the table never fills with tombstones."""
    gap = _slot(table, mask, key)
    slot = (gap + 1) & mask
    while table[slot] != _EMPTY:
        if (slot - _home(table[slot], mask)) & mask >= (slot - gap) & mask:
            table[gap], gap = table[slot], slot
        slot = (slot + 1) & mask
    table[gap] = _EMPTY


@kernel
def swap_ends(
    sources: Ints, targets: Ints, weights: Floats, starts: Ints, units: Ints, random: Ints
) -> None:
    """Rewire each run of links `starts[k]:starts[k + 1]` among itself, and shuffle its weights.

    No swap repeats a pair or makes a link inside one of the `units`. Every link is offered a swap
    in each round, until about one in fifty is left that was never swapped.
    """
    for run in range(len(starts) - 1):
        start, count = starts[run], starts[run + 1] - starts[run]
        mask = 7
        while mask < 3 * count:
            mask = 2 * mask + 1
        table = np.full(mask + 1, _EMPTY, np.int64)
        for link in range(start, start + count):
            key = _key(sources[link], targets[link])
            table[_slot(table, mask, key)] = key
            earlier = start + int(draw(random) * (link - start + 1))
            weights[link], weights[earlier] = weights[earlier], weights[link]
        untouched = 1.0
        for _ in range(_MOST_ROUNDS):
            run_ends = sources[start : start + count], targets[start : start + count]
            swapped = _offer_swaps(*run_ends, units, table, random) / max(count, 1)
            untouched *= (1 - swapped) * math.exp(-swapped)
            if untouched < 0.02:
                break


@kernel
def _offer_swaps(sources: Ints, targets: Ints, units: Ints, table: Ints, random: Ints) -> int:
    swapped, mask = 0, len(table) - 1
    for first in range(len(sources)):
        pick = int(draw(random) * 2 * len(sources))
        second = pick // 2
        a, b, c, d = sources[first], targets[first], sources[second], targets[second]
        if pick % 2:
            c, d = d, c
        if units[a] == units[d] or units[c] == units[b]:
            continue
        one, other = _key(a, d), _key(c, b)
        if table[_slot(table, mask, one)] == one or table[_slot(table, mask, other)] == other:
            continue
        _remove(table, mask, _key(a, b))
        _remove(table, mask, _key(c, d))
        table[_slot(table, mask, one)] = one
        table[_slot(table, mask, other)] = other
        sources[first], targets[first], sources[second], targets[second] = d, a, c, b
        swapped += 1
    return swapped
