"""The pyramid at one time, from its snapshot and those near it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Bools, Floats
from netpyramid._nesting import nest
from netpyramid.methods import build
from netpyramid.methods.hac.engine import Likelihood, agglomerate
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

METHODS = ("strata", "dhac")
FAINTEST = 0.1
"""A snapshot with less weight than this is left out."""


@dataclass(frozen=True)
class Series:
    """Snapshots that have links, all on the same nodes."""

    snapshots: list[Network]
    times: Floats
    present: Bools
    """Times × nodes."""

    @cached_property
    def step(self) -> float:
        """The usual interval."""
        return float(np.median(np.diff(self.times))) if len(self.times) > 1 else 1.0

    def window(self, at: int, bandwidth: float, *, left_out: bool = False) -> "Window":
        """Snapshot s weighs exp(−|t − s| / bandwidth), on a scale where the nearest weighs 1."""
        lags = np.abs(self.times - self.times[at])
        if left_out:
            lags[at] = np.inf
        weights = np.exp((lags.min() - lags) / bandwidth) if bandwidth else 1.0 * (lags == 0)
        near = np.flatnonzero(weights >= FAINTEST)
        snapshots = [self.snapshots[s] for s in near]
        return Window(snapshots, weights[near], [self.present[s] for s in near], self.present[at])


@dataclass(frozen=True)
class Window:
    """Weighted snapshots, to be clustered on the `chosen` nodes."""

    snapshots: list[Network]
    weights: Floats
    present: list[Bools]
    chosen: Bools

    def network(self) -> Network:
        """A pair's weight is its mean over the snapshots that hold both of its nodes.

        A sum would make a module of any nodes that are merely present at the same times.
        """
        ends, weights = [], []
        for snapshot, weight in zip(self.snapshots, self.weights, strict=True):
            *pair, own = adjacency.to_pairs(snapshot.undirected_adjacency, directed=False)
            ends.append(pair)
            weights.append(own * (weight / own.mean()))
        shape = (len(self.chosen),) * 2
        total = sparse.csr_array((np.concatenate(weights), tuple(np.hstack(ends))), shape)
        total = self._cut(total).tocoo()
        shared = np.zeros(total.nnz)
        for present, weight in zip(self.present, self.weights, strict=True):
            here = present[self.chosen]
            shared += weight if here.all() else weight * (here[total.row] & here[total.col])
        total.data /= shared
        return self._named(adjacency.from_matrix(total + total.T))

    def pyramid(self, method: str, seed: int) -> Pyramid:
        """The method's result, over the coupled network."""
        if method == "strata":
            return build(self.network(), seed=seed, threads=1)
        # Under the Bayesian score one group tends to grow alone and take in the rest. So coupled
        # snapshots are also merged by maximum likelihood.
        return self.agglomerated(["bayes", "ml"] if len(self.snapshots) > 1 else ["bayes"])

    def agglomerated(self, scores: list[Likelihood]) -> Pyramid:
        """HAC under whichever of the scores gives the greatest Bayesian evidence."""
        network, layers = self.network(), self._pooled_layers()
        trees = (agglomerate(*layers, score=score) for score in scores)
        tree = max(trees, key=lambda one: one.top_evidence)
        labels = nest([tree.bottom_labels(), tree.top_labels()], network.n_nodes).labels
        return Pyramid(network, labels, merge_tree=tree.linkage)

    def _pooled_layers(self) -> tuple[list[adjacency.Adjacency], list[float]]:
        """The kernel as a stack of flat windows, each a layer that pools its snapshots' links.

        The weights of the layers that hold a snapshot add up to its own. A layer per snapshot would
        fit new link rates to each, so that sparse snapshots could not support one another.
        """
        pooled: dict[str, Any] = {}
        layers: list[adjacency.Adjacency] = []
        weights: list[float] = []
        order = np.argsort(-self.weights, kind="stable")
        for at, height in zip(order, -np.diff(self.weights[order], append=0), strict=True):
            for kind, layer in self.snapshots[at].layers.items():
                links = self._cut(adjacency.to_matrix(layer))
                pooled[kind] = pooled[kind] + links if kind in pooled else links
            if height > 1e-9:
                layers += map(adjacency.from_matrix, pooled.values())
                weights += [height] * len(pooled)
        return layers, weights

    def _cut(self, matrix: Any) -> Any:
        return matrix if self.chosen.all() else matrix[self.chosen][:, self.chosen]

    def _named(self, links: adjacency.Adjacency) -> Network:
        return Network(self.snapshots[0].names.filter(self.chosen), {"links": links})
