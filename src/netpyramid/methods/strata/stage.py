"""The network as Strata sees it at one height of the pyramid."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints
from netpyramid._kernels.graphs import Graph
from netpyramid._run import random_stream, replicate
from netpyramid.methods.strata import potts
from netpyramid.methods.strata.decoys import LinkList, links_by_class
from netpyramid.methods.strata.model import Field, Scorer
from netpyramid.methods.strata.passes import contract, sums, weight_inside
from netpyramid.network import Network

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Weights past this multiple of the median grow as their logarithm.
_HEAVY = 4
_LIGHTEST = 1e-6


@dataclass(frozen=True)
class Stage:
    """Units are the modules found so far, and each node outside them."""

    nodes: Graph
    """The graph of the nodes."""
    graph: Graph
    """The graph of the units."""
    unit_of: Ints
    weighted: bool
    seed: int
    threads: int
    executor: Executor | None
    height: int = 0

    @classmethod
    def ground(
        cls, network: Network, seed: int, threads: int, executor: Executor | None = None
    ) -> "Stage":
        """Every node its own unit. Weights get a mean of 1, and no few links outweigh the rest."""
        links = network.undirected_adjacency
        weighted = bool(links.weights.min() < links.weights.max())
        weights = np.ones(len(links.weights), np.float32)
        if weighted:
            shares = adjacency.unit_free(links).weights
            shares = shares / (_HEAVY * np.median(shares))
            shares = shares.clip(_LIGHTEST, 1) + np.log(shares.clip(1))
            weights[:] = shares / shares.mean()
        graph = Graph(links.indptr.copy(), links.indices.copy(), weights)
        return cls(
            graph, graph, potts.singletons(network.n_nodes), weighted, seed, threads, executor
        )

    @cached_property
    def sizes(self) -> Ints:
        """Nodes per unit."""
        return np.bincount(self.unit_of)

    @cached_property
    def field(self) -> Field:
        """All the units, in one container."""
        everything = np.zeros(len(self.sizes), np.int32)
        return Field.of(self.graph, everything, self.weight_spread(everything, 1)[0])

    @cached_property
    def scorer(self) -> Scorer:
        """Scores divisions of all the units."""
        return Scorer(self.field)

    def paying(self, labels: Ints) -> Ints:
        """The labels, with -1 in place of the groups that do not pay for their description."""
        filled = potts.with_singletons(labels)
        return np.where(self.scorer.pays(self.scorer(filled))[filled], labels, -1)

    def random(self, *task: int) -> Generator:
        return random_stream(self.seed, self.height, *task)

    def replicate(self, work: Callable[[_Item], _Result], items: list[_Item]) -> list[_Result]:
        return replicate(work, items, self.threads, self.executor)

    def grouped(self, labels: Ints) -> "Stage":
        """The next stage up. `labels` groups units; those with -1 stay as they are."""
        labels = potts.with_singletons(labels)
        graph = contract(self.graph, labels, int(labels.max()) + 1)
        return replace(self, graph=graph, unit_of=labels[self.unit_of], height=self.height + 1)

    def links_in(self, container: Ints, count: int) -> tuple[LinkList, Ints]:
        """The links between different units of each container, and where each container's start."""
        return links_by_class(self.nodes, container[self.unit_of], count, self.unit_of)

    def weight_spread(self, container: Ints, count: int) -> tuple[Floats, Floats]:
        """Per container, the variance over the mean of a pair's weight, and the top weight."""

        def per_container(values: Floats) -> Floats:
            return sums(container + 1, values, count + 1)[1:]

        total = per_container(weight_inside(self.graph, container))
        pairs = per_container(self.sizes * 1.0) ** 2 - per_container(self.sizes**2.0)
        typical, heaviest = np.ones(count), np.ones(count)
        if self.weighted:
            links, starts = self.links_in(container, count)
            filled = np.diff(starts) > 0
            squares = np.add.reduceat(links.weights**2, starts[:-1][filled], dtype=np.float64)
            typical[filled] = 2 * squares / total[filled]
            heaviest[filled] = np.maximum.reduceat(links.weights, starts[:-1][filled])
        return np.maximum(typical - total / pairs.clip(1), 1e-3 * typical), heaviest
