"""Weighted links between numbered nodes, in compressed sparse rows."""

from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import sparse

from netpyramid._arrays import Floats, Ints, frozen, offsets

Repeats = Literal["max", "min", "sum", "mean"]


class Adjacency(NamedTuple):
    """Node i links to `indices[indptr[i]:indptr[i + 1]]`, ascending, with positive `weights`.

    The arrays are read-only int64, int32 and float64, so kernels take the tuple as it is.
    An undirected link is stored at both ends.
    """

    indptr: Ints
    indices: Ints
    weights: Floats


def from_matrix(matrix: Any) -> Adjacency:
    """Take over a SciPy sparse matrix that has no repeated or zero entries."""
    rows = matrix.tocsr()
    rows.sort_indices()
    return Adjacency(
        frozen(np.asarray(rows.indptr, np.int64)),
        frozen(np.asarray(rows.indices, np.int32)),
        frozen(np.asarray(rows.data, np.float64)),
    )


def to_matrix(links: Adjacency) -> Any:
    """A SciPy CSR array that shares the read-only weights."""
    n = len(links.indptr) - 1
    # SciPy widens the indices too if the row pointers are wide.
    narrow = np.int32 if len(links.indices) < 2**31 else np.int64
    return sparse.csr_array((links.weights, links.indices, links.indptr.astype(narrow)), (n, n))


def from_pairs(
    n: int,
    sources: Ints,
    targets: Ints,
    weights: Floats | None = None,
    *,
    directed: bool = False,
    repeats: Repeats = "max",
) -> Adjacency:
    """Merge repeated pairs by one rule. Self-links and weights of 0 are left out."""
    linked = sources != targets
    if weights is not None:
        linked &= weights != 0
    if not linked.all():
        sources, targets = sources[linked], targets[linked]
        weights = None if weights is None else weights[linked]
    if not directed:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    bits = int(n).bit_length()
    keys = sources.astype(np.int64)
    keys <<= bits
    keys |= targets.astype(np.int32, copy=False)
    keys, merged = _merge(keys, weights, repeats)
    indptr = offsets(np.bincount(keys >> bits, minlength=n))
    keys &= (1 << bits) - 1
    matrix = to_matrix(Adjacency(indptr, keys.astype(np.int32), merged))
    return from_matrix(matrix if directed else matrix + matrix.T)


def to_pairs(links: Adjacency, *, directed: bool) -> tuple[Ints, Ints, Floats]:
    """Sources, targets and weights in row order. An undirected link appears once."""
    sources = row_of_each_link(links)
    if directed:
        return sources, links.indices, links.weights
    once = np.flatnonzero(sources < links.indices)
    return sources[once], links.indices[once], links.weights[once]


def row_of_each_link(links: Adjacency) -> Ints:
    """The source node of each stored entry."""
    return np.repeat(np.arange(len(links.indptr) - 1, dtype=np.int32), np.diff(links.indptr))


def unit_free(links: Adjacency) -> Adjacency:
    """Weights as shares of the largest, to 7 digits, so that their unit cannot break a tie."""
    if not len(links.weights):
        return links
    shares = np.maximum(links.weights / links.weights.max(), 1e-30).astype(np.float32)
    return links._replace(weights=frozen(shares.astype(np.float64)))


def _merge(keys: Ints, weights: Floats | None, repeats: Repeats) -> tuple[Ints, Floats]:
    if weights is None:
        keys.sort()
    else:
        # Adding in a fixed order keeps sums independent of the order of the rows.
        order = np.lexsort((weights, keys)) if repeats in ("sum", "mean") else _argsort(keys)
        keys, weights = keys[order], weights[order]
    first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    if first.all():
        return keys, np.ones(len(keys)) if weights is None else weights
    starts = np.flatnonzero(first)
    if repeats in ("max", "min"):
        extreme = np.maximum if repeats == "max" else np.minimum
        merged = np.ones(len(starts)) if weights is None else extreme.reduceat(weights, starts)
        return keys[starts], merged
    counts = np.diff(starts, append=len(keys)).astype(np.float64)
    sums = counts if weights is None else np.add.reduceat(weights, starts)
    return keys[starts], sums if repeats == "sum" else sums / counts


def _argsort(keys: Ints) -> Ints:
    """Sorting keys with their positions packed in is several times faster than `np.argsort`."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 64:
        return np.argsort(keys)
    packed = keys.view(np.uint64) << bits
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed.view(np.int64)
