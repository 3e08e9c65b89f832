"""An order of the nodes in which every module is one unbroken run."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Ints, groups, offsets
from netpyramid._lookups import homes
from netpyramid.pyramid import Pyramid


class TreeOrder(NamedTuple):
    """Module m holds `nodes[starts[m]:][:sizes[m]]`, and node i stands at `places[i]`."""

    nodes: Ints
    places: Ints
    starts: Ints


def tree_order(pyramid: Pyramid) -> TreeOrder:
    """Within each module: its submodules from the largest, then its other nodes by degree.

    >>> from netpyramid import Network
    >>> network = Network.from_links("abcde", "bcdef")
    >>> tree_order(Pyramid.from_labels(network, [[None, 0, 1, 1, 1, 0]])).nodes.tolist()
    [2, 3, 4, 1, 5, 0]
    """
    parents, n = pyramid.parents, pyramid.network.n_nodes
    first_child, children = groups(parents + 1, pyramid.n_modules + 1)
    before = offsets(pyramid.sizes[children])
    # The last entry, which parent -1 reaches, is the root's.
    starts = np.zeros(pyramid.n_modules + 1, np.int64)
    starts[children] = before[:-1] - before[first_child[parents[children] + 1]]
    for level in range(pyramid.n_levels, 0, -1):
        formed = np.flatnonzero(pyramid.first_levels == level)
        starts[formed] += starts[parents[formed]]
    in_children = np.roll(np.diff(before[first_child]), -1)
    degrees = np.diff(pyramid.network.undirected_adjacency.indptr)
    nodes = np.lexsort((-degrees, (starts + in_children)[homes(pyramid)]))
    places = np.empty(n, np.int32)
    places[nodes] = np.arange(n)
    return TreeOrder(nodes, places, starts[:-1])
