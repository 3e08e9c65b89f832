"""Connected pieces of a network."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from netpyramid._arrays import Ints
from netpyramid._kernels import graphs
from netpyramid.adjacency import Adjacency


def components(n: int, sources: Ints, targets: Ints) -> Ints:
    """Each of n nodes' connected component, numbered from 0."""
    graph = sparse.csr_array((np.ones(len(sources)), (sources, targets)), (n, n))
    return np.asarray(connected_components(graph, directed=False)[1], np.int32)


def connected_pieces(links: Adjacency, labels: Ints) -> Ints:
    """New labels, under which each group has fallen into its connected pieces."""
    firsts = np.empty(len(labels), np.int32)
    graphs.mark_pieces(graphs.Graph(*links), labels + 1, 0, int(labels.max()) + 2, firsts)
    return np.unique(firsts, return_inverse=True)[1].astype(np.int32)
