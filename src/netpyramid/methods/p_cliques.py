"""p-cliques: the baseline of the vector diffusion paper."""

import numpy as np

from netpyramid import adjacency
from netpyramid._kernels.p_cliques import Tally, merge_groups, move_nodes
from netpyramid._nesting import nest
from netpyramid._run import random_stream, stage
from netpyramid.errors import InputError
from netpyramid.methods._pieces import components, connected_pieces
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

SWEEPS = 30
LINKS_PER_CHUNK = 2_000_000


def p_cliques(network: Network, *, seed: int = 0, threads: int = 1, share: float = 0.5) -> Pyramid:
    """One level of connected groups that each hold at least `share` of every member's link weight.

    Many partitions qualify. To find a fine one, nodes first move, in random order, to the group
    that they link to most. Then each node that still falls short merges its group with those
    that it links to most. Directions are ignored.

    >>> pyramid = p_cliques(Network.from_links("abcdefc", "bcaefdd"), share=0.6)
    >>> pyramid.members("M1"), pyramid.members("M2")
    (['a', 'b', 'c'], ['d', 'e', 'f'])
    """
    if not 0 < share <= 1:
        raise InputError(f"share must be above 0 and at most 1, not {share}.")
    n, links = network.n_nodes, adjacency.unit_free(network.undirected_adjacency)
    random = random_stream(seed)
    groups, parents = random.permutation(n).astype(np.int32), np.arange(n, dtype=np.int32)
    runs = np.array_split(random.permutation(n), len(links.indices) // LINKS_PER_CHUNK + 1)
    tally = Tally(parents, np.zeros(n), np.zeros(n + 1, np.int32))
    with stage("p-cliques") as advance:
        for _ in range(SWEEPS):
            moved = 0
            for nodes in runs:
                advance(0)
                moved += move_nodes(links, nodes, groups, tally)
            if not moved:
                break
        groups = connected_pieces(links, groups)
        # Merging only raises the share of the nodes before, so one sweep is enough.
        for nodes in runs:
            advance(0)
            merge_groups(links, nodes, groups, tally, float(share))
    merged = components(n, np.arange(n), parents)[groups]
    return Pyramid(network, nest([merged], n).labels)
