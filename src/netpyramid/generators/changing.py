"""Series of networks whose planted groups change, or whose random links do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netpyramid._arrays import Ints, groups
from netpyramid._run import random_stream
from netpyramid.errors import InputError
from netpyramid.network import Network


class Planted(NamedTuple):
    snapshots: list[Network]
    groups: Ints
    """Times × nodes: the group of each node, or -1."""


def drifting(
    nodes: int = 200,
    count: int = 10,
    times: int = 12,
    *,
    inside: float = 0.15,
    between: float = 0.01,
    redrawn: float = 0.03,
    seed: int = 0,
) -> Planted:
    """`count` groups, equal at first. At each step a share `redrawn` of nodes draw a group anew.

    >>> drifting().groups.shape
    (12, 200)
    """
    random = random_stream(seed, 0)
    labels = np.tile(random.permutation(nodes) % count, (times, 1))
    for time in range(1, times):
        moving = random.choice(nodes, round(redrawn * nodes), replace=False)
        labels[time:, moving] = random.integers(count, size=len(moving))
    return Planted(scripted(labels, inside, between, seed=seed), labels)


def scripted(labels: ArrayLike, inside: float, between: float, *, seed: int = 0) -> list[Network]:
    """A snapshot for each row of `labels`, which gives the nodes' groups (-1: none).

    Two nodes link with the chance `inside` while they share a group, and otherwise `between`.

    >>> [snapshot.n_links for snapshot in scripted([[0, 0, 1, 1], [0, 0, 0, 0]], 1, 0)]
    [2, 6]
    """
    if not (0 <= inside <= 1 and 0 <= between <= 1):
        raise InputError("Each link chance must be from 0 to 1.")
    snapshots = []
    for time, row in enumerate(np.asarray(labels)):
        random, n = random_stream(seed, 1, time), len(row)
        ends = _random_pairs(np.arange(n), between, random)
        parts = [ends[:, (row[ends[0]] != row[ends[1]]) | (row[ends[0]] < 0)]]
        starts, order = groups(row, 0)
        parts += [_random_pairs(group, inside, random) for group in np.split(order, starts[1:-1])]
        snapshots.append(Network.from_indices(n, *np.hstack(parts)))
    return snapshots


def lasting_noise(
    nodes: int = 200, links: int = 600, times: int = 12, *, renewed: float = 0.1, seed: int = 0
) -> list[Network]:
    """Random links, of which a share `renewed` is drawn anew at each step."""
    random = random_stream(seed)
    ends, snapshots = random.integers(nodes, size=(2, links)), []
    for _ in range(times):
        snapshots.append(Network.from_indices(nodes, *ends))
        fresh = random.integers(nodes, size=(2, links))
        ends = np.where(random.random(links) < renewed, fresh, ends)
    return snapshots


def _random_pairs(nodes: Ints, chance: float, random: np.random.Generator) -> Ints:
    cells = len(nodes) ** 2
    chosen = random.choice(cells, random.binomial(cells, chance), replace=False)
    ends = np.array(np.divmod(chosen, max(len(nodes), 1)))
    return np.asarray(nodes[ends[:, ends[0] < ends[1]]])
