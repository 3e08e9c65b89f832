"""Kohonen's batch map on a square grid, grown from one unit, with cosine similarity."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import ndimage, sparse

from netpyramid._arrays import Floats, Ints
from netpyramid._kernels.diffusion import find_winners
from netpyramid._run import random_stream
from netpyramid.adjacency import Adjacency
from netpyramid.methods.ivd._diffusion import over_rows

RADII = (0.8, 0.6, 0.6, 0.6, 0.5)
"""The width of the Gaussian neighbourhood, in units, in each epoch at one size."""
GROWTH = 2**0.5


def growing_map(
    vectors: Floats, links: Adjacency, last_side: int, seed: int, threads: int
) -> Iterator[tuple[int, Ints]]:
    """Train ever larger maps on unit vectors. Yields each one's side and each vector's unit.

    A map starts from the one before, so a winner is sought only around a vector's last unit and
    at the units of the nodes that it links to. An epoch then costs the links, not nodes × units.
    """
    n, random = len(vectors), random_stream(seed, 2)
    rounded = _rounded(vectors)
    side, units = 1, np.zeros(n, np.int32)
    while side < last_side:
        smaller, side = side, min(max(round(side * GROWTH), side + 1), last_side)
        # Each vector lands at a random point of the area that its unit covers in the larger map.
        places = (np.divmod(units, smaller) + random.random((2, n))) * (side / smaller)
        row, column = np.minimum(places.astype(np.int32), side - 1)
        units = row * side + column
        for radius in RADII:
            sums = sums_by_label(vectors, units, side * side).reshape(side, side, -1)
            smoothed = ndimage.gaussian_filter(sums, radius, mode="constant", axes=(0, 1))
            codebook = _rounded(unit_length(smoothed.reshape(side * side, -1)))
            winners = np.empty_like(units)
            search = partial(find_winners, rounded, codebook, side, *links[:2], units, winners)
            over_rows(search, n, threads)
            units = winners
        yield side, units


def sums_by_label(vectors: Floats, labels: Ints, count: int) -> Floats:
    n = len(labels)
    members = sparse.csc_array((np.ones(n, np.float32), labels, np.arange(n + 1)), (count, n))
    return np.asarray(members @ vectors)


def unit_length(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-30)[:, None])


def _rounded(unit_vectors: Floats) -> Ints:
    return np.rint(unit_vectors * 32_000).astype(np.int16)
