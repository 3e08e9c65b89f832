"""How well modules explain a network: each link end stays in its module, or leaves it."""

from typing import NamedTuple

import numpy as np

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints, relabel, sums
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

PRICE = 3.0
"""The nats that a module must gain at one time. Nodes drawn at random seldom do."""
_PRIOR_ENDS = 10


class Links(NamedTuple):
    """Each link once, weighted so that a unit of weight is a unit of evidence."""

    sources: Ints
    targets: Ints
    weights: Floats
    strengths: Floats

    @classmethod
    def of(cls, network: Network) -> "Links":
        links = adjacency.unit_free(network.undirected_adjacency)
        sources, targets, weights = adjacency.to_pairs(links, directed=False)
        if len(weights):
            weights = np.log1p(weights / weights.mean())
            weights *= weights.sum() / (weights**2).sum()
        n = network.n_nodes
        return cls(sources, targets, weights, sums(sources, weights, n) + sums(targets, weights, n))

    def tally(self, labels: Ints, count: int = 0) -> "Tally":
        """`labels` has a module for each node, or -1."""
        count = max(count, int(labels.max(initial=-1)) + 1)
        homes = labels[self.sources]
        kept = self.weights * (homes == labels[self.targets])
        return Tally(
            2 * sums(homes + 1, kept, count + 1)[1:],
            sums(labels + 1, self.strengths, count + 1)[1:],
            max(float(self.strengths.sum()), 1e-9),
        )


class Tally(NamedTuple):
    """Per module, the weight of the link ends that stay inside and of all its link ends."""

    inside: Floats
    volume: Floats
    total: float

    @property
    def chance(self) -> Floats:
        """The share of ends that would stay inside by chance."""
        return (self.volume / self.total).clip(1e-9, 1 - 1e-9)

    @property
    def share(self) -> Floats:
        """The share of ends that stay inside, drawn towards that of all modules."""
        usual = (self.inside.sum() + 1) / (self.volume.sum() + 2)
        return np.asarray((self.inside + _PRIOR_ENDS * usual) / (self.volume + _PRIOR_ENDS))

    def log_odds(self, share: Floats) -> Floats:
        """Per module, the log-likelihood ratio of this share against chance."""
        share = np.maximum(share, self.chance).clip(max=1 - 1e-9)
        leaving = (self.volume - self.inside) * np.log((1 - share) / (1 - self.chance))
        return np.asarray((self.inside * np.log(share / self.chance) + leaving) / 2)

    @property
    def gain(self) -> Floats:
        """`log_odds` at the share seen.

        Nodes that are merely left over also link mostly among themselves, since the others keep to
        their modules. They gain little: a module must have more inside than its loose ends imply.
        """
        from scipy.special import kl_div

        gain = self.log_odds(self.inside / self.volume.clip(1e-9))
        loose = self.volume - self.inside
        implied = loose**2 / (self.total - self.inside.sum() - loose).clip(1e-9)
        excess = kl_div(self.inside, np.minimum(implied, self.inside)) / 2
        return np.where(excess > 2 * PRICE, gain, np.minimum(gain, excess / 2))


def gains(pyramid: Pyramid, links: Links) -> Floats:
    """The gain of every module of a pyramid."""
    gain = np.zeros(pyramid.n_modules)
    for level in pyramid.labels:
        gain = np.maximum(gain, links.tally(level, pyramid.n_modules).gain)
    return gain


def best_cut(pyramid: Pyramid, values: Floats) -> Ints:
    """Per node, its module among the disjoint modules of the greatest total value, or -1."""
    below = np.zeros(pyramid.n_modules + 1)
    # A module's number is higher than its parent's.
    for module in range(pyramid.n_modules - 1, -1, -1):
        below[pyramid.parents[module]] += max(values[module], below[module])
    better = np.where(values > below[:-1], np.arange(pyramid.n_modules), -1)
    labels = np.full(pyramid.network.n_nodes, -1, np.int32)
    for level in pyramid.labels:
        labels = np.where(relabel(level, better) >= 0, level, labels)
    return labels


def compact(labels: Ints, smallest: int = 2) -> Ints:
    """Modules numbered from 0 without gaps. Those that are too small become -1."""
    kept = np.bincount(labels + 1)[1:] >= smallest
    return relabel(labels, np.where(kept, np.cumsum(kept) - 1, -1))
