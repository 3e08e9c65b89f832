"""How alike the neighbours of two nodes are."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from netpyramid._run import checkpoint

EXACT_NODES = 3000
EXACT_PATHS = 30_000_000
HUB = 1000
PAIRS_PER_LINK = 4
SHORTCUT = (
    "The network is too large to compare the neighbours of all pairs, so only the most similar "
    f"pairs were counted, and nodes with over {HUB:,} links did not count as shared neighbours."
)
_PATHS_PER_BLOCK = 2_000_000


def is_small(layer: sparse.csr_array) -> bool:
    """Whether `jaccard` keeps every pair."""
    return bool(layer.shape[0] <= EXACT_NODES or (layer.sum(axis=1) ** 2).sum() <= EXACT_PATHS)


def jaccard(layer: sparse.csr_array) -> sparse.csr_array:
    """For distinct nodes, the neighbours of both as a share of the neighbours of either."""
    small, degrees = is_small(layer), layer.sum(axis=1)
    onward = layer if small else sparse.diags_array(1.0 * (degrees <= HUB)) @ layer
    paths = np.cumsum(layer @ onward.sum(axis=1))
    edges = [0, *np.flatnonzero(np.diff(paths // _PATHS_PER_BLOCK)) + 1, len(degrees)]
    blocks = []
    for first, last in pairwise(edges):
        block = layer[first:last] @ onward
        rows = np.repeat(np.arange(first, last), np.diff(block.indptr))
        block.data /= degrees[rows] + degrees[block.indices] - block.data
        block.data[rows == block.indices] = 0
        surplus = block.nnz - PAIRS_PER_LINK * int(degrees[first:last].sum())
        if not small and surplus > 0:
            block.data[np.argpartition(block.data, surplus)[:surplus]] = 0
        block.eliminate_zeros()
        blocks.append(block.copy())  # The copy lets go of the room that the zeros took.
        checkpoint()
    similar = sparse.vstack(blocks, format="csr")
    return similar if small else similar.maximum(similar.T)
