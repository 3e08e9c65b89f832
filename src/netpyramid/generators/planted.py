"""Random networks with planted modules, or with none."""

from collections.abc import Sequence

import numpy as np

from netpyramid._arrays import Ints
from netpyramid._run import random_stream
from netpyramid.errors import InputError
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid


def nested(
    degrees: Sequence[float] = (1, 2, 3.5, 8),
    *,
    branching: Sequence[int] = (4, 4, 4),
    size: int = 10,
    seed: int = 0,
) -> Pyramid:
    """The nested benchmark of Sales-Pardo et al. (2007, PNAS 104:15224), nodes shuffled.

    The root has `branching[0]` modules, each of those `branching[1]`, and so on down to modules
    of `size` nodes. `degrees[x]` is a node's mean number of links to nodes with which it shares
    exactly x levels. Returns the planted pyramid; the network is its `network`.

    >>> nested(seed=1)
    <Pyramid: 640 nodes, modules by level 64, 16, 4>
    """
    if len(degrees) != len(branching) + 1 or min(size, *branching) < 2:
        raise InputError("Give one more degree than levels, and sizes and branchings of 2 or more.")
    spans = [size * int(np.prod(branching[x:])) for x in range(len(degrees))] + [1]
    partners = -np.diff(spans)
    return _blocks(spans, np.divide(degrees, partners).tolist(), seed)


def planted(groups: int, size: int, inside: float, between: float, *, seed: int = 0) -> Pyramid:
    """Equal groups with link chance `inside` and `between`, as the planted pyramid.

    >>> planted(16, 20, 0.5, 0.005)
    <Pyramid: 320 nodes, modules by level 16>
    """
    return _blocks([groups * size, size, 1], [between, inside], seed)


def noise(nodes: int = 2000, links: int = 10_000, *, skew: float = 0, seed: int = 0) -> Network:
    """Random links whose ends are drawn in proportion to rank ** -skew; 0.6 gives hubs.

    Self-links and repeats are dropped, so slightly fewer than `links` remain.
    """
    if nodes < 2 or links < 0:
        raise InputError("Noise needs at least 2 nodes, and 0 or more links.")
    random = random_stream(seed)
    chances = np.arange(1.0, nodes + 1) ** -skew
    ends = random.choice(random.permutation(nodes), (2, links), p=chances / chances.sum())
    return Network.from_indices(nodes, *ends)


def _blocks(spans: list[int], chances: list[float], seed: int) -> Pyramid:
    """Link pairs that share a block of `spans[x]` nodes, and no smaller one, with `chances[x]`."""
    if not all(0 <= chance <= 1 for chance in chances):
        raise InputError("Each link chance must be from 0 to 1. Lower the degrees.")
    random, n = random_stream(seed), spans[0]
    ends: list[Ints] = []
    for span, inner, chance in zip(spans, spans[1:], chances, strict=False):
        cells = random.choice(n * span, random.binomial(n * span, chance), replace=False)
        sources = cells // span
        targets = sources // span * span + cells % span
        ends.append(np.stack([sources, targets])[:, sources // inner < targets // inner])
    shuffled = random.permutation(n)
    network = Network.from_indices(n, *shuffled[np.hstack(ends)])
    levels = [np.argsort(shuffled) // span for span in reversed(spans[1:-1])]
    return Pyramid.from_labels(network, levels, method="planted")
