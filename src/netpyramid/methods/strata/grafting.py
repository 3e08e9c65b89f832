"""Fitting cores into blocks that were found without them."""

import numpy as np
from scipy import sparse

from netpyramid.methods.strata.family import Family

MOST_STRAYS = 3


def graft(blocks: Family, cores: Family) -> Family:
    """Put each core inside the block that holds most of it, and move its other members there.

    A core that would take more than a few nodes from other blocks gives way to its parts.
    The blocks are disjoint.
    """
    homes, parents = blocks.tree().homes, cores.tree().parents
    shared = (cores.members @ blocks.members.T).tocsr()
    in_blocks = shared.sum(axis=1)
    outside = sparse.csr_array((cores.sizes - in_blocks)[:, None])
    votes = sparse.hstack([outside, shared], "csr").tocoo()
    order = np.argsort(votes.data, kind="stable")
    home, held = np.zeros((2, len(parents)), np.int32)
    home[votes.row[order]], held[votes.row[order]] = votes.col[order] - 1, votes.data[order]
    fits = in_blocks - held * (home >= 0) <= MOST_STRAYS
    while not np.array_equal(with_parts := fits | (fits[parents] & (parents >= 0)), fits):
        fits = with_parts
    cores, home = cores.only(fits), home[fits]
    largest = cores.tops()
    homes = np.where(largest >= 0, np.append(home, -1)[largest], homes)
    return cores.plus(blocks.rehomed(homes))
