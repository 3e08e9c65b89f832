"""The loop over levels."""

import math

import numpy as np

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints
from netpyramid._nesting import nest
from netpyramid.adjacency import Adjacency
from netpyramid.errors import InputError
from netpyramid.methods.pyramabs._backbone import cut, spanning_forest
from netpyramid.methods.pyramabs._proximity import Proximities, largest_weight, two_way
from netpyramid.network import Network
from netpyramid.pyramid import Links, Pyramid

_Pairs = tuple[Ints, Ints, Floats]


def pyramabs(
    network: Network, *, seed: int = 0, threads: int = 1, threshold: float = 0.0
) -> Pyramid:
    """The abstraction pyramid of Cheng & Hu (2010, BMC Bioinformatics 11:411).

    Pairs whose `proximity` has a z-score under `threshold` are dropped. The maximum spanning
    tree of the rest is cut, weakest link first, wherever every module keeps more proximity
    inside than it has to or from any one other. The modules, linked by their mean proximity,
    are the next level's network. Nothing is random, so `seed` has no effect.

    >>> pyramid = pyramabs(Network.from_links("abcdefc", "bcaefdd"))
    >>> pyramid.members("M1"), pyramid.members("M2")
    (['a', 'b', 'c'], ['d', 'e', 'f'])
    """
    if not math.isfinite(threshold):
        raise InputError(f"The threshold is a z-score, such as 0 or -1, not {threshold}.")
    unit, n = largest_weight(network), network.n_nodes
    partitions: list[Ints] = []
    forests: list[_Pairs] = []
    horizontal: list[_Pairs] = []
    level = Proximities(two_way(network.adjacency, unit, network.directed), threshold, threads)
    while len(level.linked):
        forests.append(spanning_forest(level.filtered, level.steps))
        module = cut(level.filtered, *forests[-1][:2])
        if module.max() + 1 in (1, level.n):
            break
        partitions.append(module[partitions[-1]] if partitions else module)
        abstract = level.abstracted(module)
        horizontal.append(_pairs(abstract, network.directed))
        level = Proximities(two_way(abstract, 1.0, directed=True), threshold, threads)
    nesting = nest(partitions, n)
    numbers = [np.arange(n, dtype=np.int32), *nesting.module_of]
    own = _links([_NO_PAIRS, *horizontal], numbers, unit, network.directed)
    backbone = _links(forests or [_NO_PAIRS], numbers, unit, directed=False)
    return Pyramid(network, nesting.labels, own_links=own, backbone_links=backbone)


_NO_PAIRS: _Pairs = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0)


def _pairs(abstract: Adjacency, directed: bool) -> _Pairs:
    """Proximity has a direction even if the network has none; then the two are averaged."""
    if not directed:
        matrix = adjacency.to_matrix(abstract)
        abstract = adjacency.from_matrix((matrix + matrix.T) / 2)
    return adjacency.to_pairs(abstract, directed=directed)


def _links(levels: list[_Pairs], numbers: list[Ints], unit: float, directed: bool) -> Links:
    """Each level's pairs under the pyramid's numbers. A lone node is no module, so has none."""
    parts = []
    for level, ((sources, targets, weights), number) in enumerate(
        zip(levels, numbers, strict=False)
    ):
        sources, targets = number[sources], number[targets]
        if not directed:
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        kept = np.flatnonzero((sources >= 0) & (targets >= 0))
        kept = kept[np.argsort(sources[kept].astype(np.int64) * len(numbers[0]) + targets[kept])]
        at_level = np.full(len(kept), level, np.int32)
        parts.append((at_level, sources[kept], targets[kept], weights[kept] * unit))
    return Links(*map(np.concatenate, zip(*parts, strict=True)))
