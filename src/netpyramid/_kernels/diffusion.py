"""Vectors that diffuse along links, and their places on a self-organising map."""

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.prefetch import prefetch


@kernel
def exchange(vectors: Floats, sources: Ints, targets: Ints, step: float) -> None:
    """Move the two ends of each link in turn toward each other, by `step` times their gap."""
    for link in range(len(sources)):
        i, j = sources[link], targets[link]
        for d in range(vectors.shape[1]):
            move = step * (vectors[j, d] - vectors[i, d])
            vectors[i, d] += move
            vectors[j, d] -= move


@kernel
def chebyshev_term(
    links: tuple[Ints, Ints, Floats],
    current: Floats,
    previous: Floats,
    factor: float,
    result: Floats,
    coefficient: float,
    start: int,
    stop: int,
) -> None:
    """For these rows: previous ← factor · (I − L) current − previous, then add it to `result`."""
    indptr, indices, weights = links
    width, flat = current.shape[1], current.ravel()
    moved = np.empty(width, np.float32)
    for i in range(start, stop):
        moved[:] = 0
        for p in range(indptr[i], indptr[i + 1]):
            ahead = indices[min(p + 6, len(indices) - 1)] * width
            for d in range(0, min(width, 64), 16):
                prefetch(flat, ahead + d)
            j, weight = indices[p], np.float32(weights[p])
            for d in range(width):
                moved[d] += weight * (current[j, d] - current[i, d])
        for d in range(width):
            previous[i, d] = factor * (current[i, d] + moved[d]) - previous[i, d]
            result[i, d] += coefficient * previous[i, d]


@kernel
def find_winners(
    vectors: Ints,
    codebook: Ints,
    side: int,
    indptr: Ints,
    indices: Ints,
    units: Ints,
    winners: Ints,
    start: int,
    stop: int,
) -> None:
    """Each vector's most similar unit, of those around its own and those of its neighbours.

    Whole numbers make the products exact in any order, so the compiler may vectorise them.
    """
    last_tried_by = np.full(side * side, -1, np.int32)
    for i in range(start, stop):
        row, column = divmod(units[i], side)
        best, winner = -(2**31), 0
        for candidate in range(indptr[i] - 9, indptr[i + 1]):
            if candidate < indptr[i]:
                down, right = divmod(indptr[i] - 1 - candidate, 3)
                unit = min(max(row + down - 1, 0), side - 1) * side
                unit += min(max(column + right - 1, 0), side - 1)
            else:
                unit = units[indices[candidate]]
            if last_tried_by[unit] != i:
                last_tried_by[unit] = i
                similarity = np.int32(0)
                for d in range(vectors.shape[1]):
                    similarity = np.int32(similarity + vectors[i, d] * codebook[unit, d])
                if similarity > best or (similarity == best and unit < winner):
                    best, winner = int(similarity), unit
        winners[i] = winner
