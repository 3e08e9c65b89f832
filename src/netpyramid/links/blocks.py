"""A pair scores the link density between the two sides of the smallest group that holds both."""

import numpy as np

from netpyramid import _lookups, adjacency
from netpyramid._arrays import Floats, Ints, relabel
from netpyramid.adjacency import Adjacency
from netpyramid.errors import InputError
from netpyramid.links import pairs
from netpyramid.links.pairs import Scored
from netpyramid.pyramid import Pyramid


class Densities:
    """Links among possible pairs, e / t. Weights do not count.

    Groups form a forest by `parents` (-1 at the top), in which a parent has a lower number than
    its children. `homes` gives each node's group, one without children.
    """

    def __init__(self, links: Adjacency, homes: Ints, parents: Ints) -> None:
        self._links = links
        # Nodes without a link go to a group of their own, where they dilute no density.
        self._homes = np.where(np.diff(links.indptr) > 0, homes, len(parents))
        parents = np.append(parents, -1)
        self._starts, self._sizes = _lay_out(self._homes, parents)
        self._places = self._starts[self._homes]
        self._ancestors = [np.where(parents < 0, np.arange(len(parents)), parents)]
        while not np.array_equal(
            higher := self._ancestors[0][self._ancestors[0]], self._ancestors[0]
        ):
            self._ancestors.insert(0, higher)
        own = self._blocks(*adjacency.to_pairs(links, directed=False)[:2])
        self._keys, self._link_counts = np.unique(own, return_counts=True)
        a, b = pairs.ends(self._keys)
        across = self._sizes[a] * self._sizes[b]
        self._pair_counts = np.where(a == b, (across - self._sizes[a]) // 2, across)
        self._densities = self._link_counts / self._pair_counts

    def score(self, sources: Ints, targets: Ints) -> Floats:
        blocks = self._blocks(sources, targets)
        scores, filled = np.zeros(len(blocks)), pairs.among(blocks, self._keys)
        scores[filled] = self._densities[np.searchsorted(self._keys, blocks[filled])]
        return scores

    def best(self, top: int) -> Scored:
        """Lists only as many cells of the densest blocks as it takes to find `top` holes."""
        holes = self._pair_counts - self._link_counts
        blocks = np.argsort(-self._densities, kind="stable")
        blocks = blocks[np.cumsum(holes[blocks]) - holes[blocks] < top]
        a, b = pairs.ends(self._keys[blocks])
        enough = 2 * (self._link_counts[blocks] + top) + self._sizes[b]
        block, cell = pairs.ragged_range(np.minimum(self._sizes[a] * self._sizes[b], enough))
        a, b = a[block], b[block]
        row, column = np.divmod(cell, self._sizes[b])
        nodes = np.argsort(self._places, kind="stable")
        sides = nodes[self._starts[a] + row], nodes[self._starts[b] + column]
        found = Scored(*pairs.ends(pairs.keys(*sides)), self._densities[blocks][block])
        wanted = ((a != b) | (row < column)) & ~pairs.linked(self._links, *sides)
        return pairs.best_of([found.take(wanted)], top)

    def _blocks(self, sources: Ints, targets: Ints) -> Ints:
        return pairs.keys(self._side(sources, targets), self._side(targets, sources))

    def _side(self, nodes: Ints, others: Ints) -> Ints:
        """The highest group of each node that lacks the other node, or else its home."""
        side, other = self._homes[nodes], self._places[others]
        for ancestors in self._ancestors:
            higher = ancestors[side]
            offset = other - self._starts[higher]
            side = np.where((offset >= 0) & (offset < self._sizes[higher]), side, higher)
        return side


def of_modules(links: Adjacency, pyramid: Pyramid) -> Densities:
    """Densities within and between modules. The nodes of a module that are in none of its
    submodules count as one more, and so do the nodes in no module."""
    count = pyramid.n_modules
    parents = np.concatenate([pyramid.parents, [-1], np.arange(count)])
    return Densities(links, count + 1 + _lookups.homes(pyramid), parents)


def of_merge_tree(links: Adjacency, pyramid: Pyramid) -> Densities:
    """Densities between the two sides of each merge from the bottom level to the top level, within
    bottom groups and between top groups (Park & Bader 2011, BMC Bioinformatics 12 Suppl 1:S44)."""
    if pyramid.merge_tree is None:
        raise InputError("This pyramid has no merge tree. Build it with hac, or score by blocks.")
    n = pyramid.network.n_nodes
    merges = pyramid.merge_tree[:, :2].astype(np.int64).tolist()
    levels = pyramid.labels if pyramid.n_levels else np.zeros((1, n), np.int32)
    bottom, top = _inside(merges, levels[0]), _inside(merges, levels[-1])
    homes, parents = np.arange(2 * n - 1), np.full(2 * n - 1, -1)
    for merged, sides in reversed(list(enumerate(merges, n))):
        for side in sides:
            if bottom[merged]:
                homes[side] = homes[merged]
            elif top[merged]:
                parents[side] = merged
    from_root = np.arange(2 * n - 1)[::-1]
    return Densities(links, from_root[homes[:n]], relabel(parents, from_root)[::-1])


def _inside(merges: list[list[int]], labels: Ints) -> list[bool]:
    """Per node of the merge tree, whether all its leaves are in one module."""
    modules = labels.tolist()
    for a, b in merges:
        modules.append(modules[a] if modules[a] == modules[b] else -1)
    return [module >= 0 for module in modules]


def _lay_out(homes: Ints, parents: Ints) -> tuple[Ints, Ints]:
    """Each group's start and size in an order of the nodes that keeps every group together."""
    above = parents.tolist()
    sizes = [*np.bincount(homes, minlength=len(above)).tolist(), 0]  # The last is the root's.
    for group in reversed(range(len(above))):
        sizes[above[group]] += sizes[group]
    starts, free = [0] * len(above), [0] * len(sizes)
    for group, parent in enumerate(above):
        starts[group] = free[group] = free[parent]
        free[parent] += sizes[group]
    return np.array(starts, np.int64), np.array(sizes[:-1], np.int64)
