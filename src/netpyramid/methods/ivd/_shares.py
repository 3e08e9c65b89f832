"""How a node's vector stands to the modules that it links to."""

import numpy as np
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Bools, Floats, Ints
from netpyramid.adjacency import Adjacency
from netpyramid.methods.ivd._map import sums_by_label, unit_length
from netpyramid.pyramid import Overlaps

LEAST_SHARE = 0.25


def adopt_lone_nodes(vectors: Floats, links: Adjacency, modules: Ints) -> Ints:
    """Put each node that is a piece by itself in the most similar module that it links to."""
    sizes = np.bincount(modules)
    nodes, others = _bordering(links, modules, sizes[modules] == 1, sizes > 1)
    means = unit_length(sums_by_label(vectors, modules, len(sizes)))
    order = np.lexsort((-_products(vectors, nodes, means, others), nodes))
    best = order[np.diff(nodes[order], prepend=-1) > 0]
    adopted = modules.copy()
    adopted[nodes[best]] = others[best]
    return np.unique(adopted, return_inverse=True)[1].astype(np.int32)


def shares(vectors: Floats, links: Adjacency, modules: Ints, numbers: Ints) -> Overlaps:
    """How far each node lies along the line from its module's mean to a neighbouring module's.

    `numbers` is each module's number in the pyramid, or -1.
    """
    nodes, others = _bordering(links, modules, numbers[modules] >= 0, numbers >= 0)
    sizes = np.bincount(modules).astype(np.float32)
    means, own = sums_by_label(vectors, modules, len(sizes)) / sizes[:, None], modules[nodes]
    squares, across = np.einsum("ij,ij->i", means, means), _products(means, own, means, others)
    at_home = _products(vectors, np.arange(len(modules)), means, modules)[nodes]
    along = _products(vectors, nodes, means, others) - at_home - across + squares[own]
    share = along / np.maximum(squares[own] + squares[others] - 2 * across, 1e-5)
    kept = share >= LEAST_SHARE
    return Overlaps(nodes[kept], numbers[others[kept]], np.minimum(share[kept], 1).round(3))


def _bordering(
    links: Adjacency, modules: Ints, of_nodes: Bools, of_modules: Bools
) -> tuple[Ints, Ints]:
    """Each distinct pair of a chosen node and a chosen module, not its own, that it links to."""
    nodes, others = adjacency.row_of_each_link(links), modules[links.indices]
    kept = (modules[nodes] != others) & of_nodes[nodes] & of_modules[others]
    pairs = sparse.csr_array((kept[kept], (nodes[kept], others[kept])), (len(modules),) * 2)
    nodes, others = pairs.nonzero()
    return nodes, others


def _products(left: Floats, left_rows: Ints, right: Floats, right_rows: Ints) -> Floats:
    """The dot product of each pair of rows, a few at a time to spare memory."""
    products = np.empty(len(left_rows))
    for start in range(0, len(products), 2048):
        run = slice(start, start + 2048)
        products[run] = np.einsum("ij,ij->i", left[left_rows[run]], right[right_rows[run]])
    return products
