"""Decoys: the same links rewired at random, keeping every degree and whatever is already known."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Floats, Ints, groups, offsets, sums
from netpyramid._kernels.graphs import Graph, from_links, links_within
from netpyramid._kernels.rewiring import swap_ends
from netpyramid._run import checkpoint
from netpyramid.methods.strata.passes import in_shares, joined
from netpyramid.methods.strata.potts import kernel_state

_PRIOR_LINKS = 10


class LinkList(NamedTuple):
    """Each undirected link once: int32, int32 and float32."""

    sources: Ints
    targets: Ints
    weights: Floats

    def take(self, chosen: Ints) -> "LinkList":
        return LinkList(self.sources[chosen], self.targets[chosen], self.weights[chosen])

    def between(self, labels: Ints) -> "LinkList":
        """The same links with each end replaced by its label."""
        return LinkList(labels[self.sources], labels[self.targets], self.weights)

    def graph(self, n: int) -> Graph:
        return from_links(n, *self)


def links_by_class(graph: Graph, classes: Ints, count: int, units: Ints) -> tuple[LinkList, Ints]:
    """The links between different units of a class, class by class, and where each starts."""
    _, nodes = groups(classes, count)
    parts = in_shares(
        lambda a, b: links_within(graph, nodes[a:b], classes, units), len(nodes), graph
    )
    links = LinkList(*joined(parts))
    return links, offsets(np.bincount(classes[links.sources], minlength=count))


def decoy_count(links: LinkList, budget: int, fewest: int, most: int) -> int:
    """Large networks have many modules per decoy to learn from, and so need fewer decoys."""
    return int(np.clip(budget // max(len(links.weights), 1), fewest, most))


def sample(classes: Ints, weight: Floats, budget: int, random: Generator) -> Ints:
    """Random classes up to a total `weight` of `budget`, and at least one."""
    shuffled = random.permutation(classes)
    return shuffled[: max(int((np.cumsum(weight[shuffled]) <= budget).sum()), 1)]


def rewired(links: LinkList, starts: Ints, units: Ints, random: Generator) -> LinkList:
    """A decoy. Each class of links is rewired, and its weights shuffled, among itself.

    Nodes keep their number of links in each class, and no link falls inside one of the `units`.
    A node whose links are all heavy keeps that too: being heavy does not make nodes a module.
    """
    sources, targets, weights = links.sources.copy(), links.targets.copy(), links.weights.copy()
    heft = _heft(links, len(units)) if len(weights) and weights.min() < weights.max() else None
    if heft is not None:
        weights /= heft[sources] * heft[targets]
    checkpoint()
    swap_ends(sources, targets, weights, starts, units, kernel_state(random))
    if heft is not None:
        weights *= heft[sources] * heft[targets]
        # Heft only ranks the links. With tails any lighter than the network's, decoys would lose.
        weights[_rising(weights, starts)] = links.weights[_rising(links.weights, starts)]
    return LinkList(sources, targets, weights)


def _rising(weights: Floats, starts: Ints) -> Ints:
    """The links by class, then by weight: positive floats sort as their bits do."""
    classes = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    return np.argsort(classes << 32 | weights.view(np.int32), kind="stable")


def _heft(links: LinkList, n: int) -> Floats:
    """Each node's mean weight over the mean of all, drawn toward 1 as far as chance explains it."""
    ends = np.concatenate(links[:2])
    excess = np.tile(links.weights / links.weights.mean(dtype=np.float64) - 1, 2)
    degree, total = np.bincount(ends, minlength=n), sums(ends, excess, n)
    # The covariance of two links of one node is the variance that nodes account for.
    products = (total**2 - sums(ends, excess**2, n)) / degree.clip(1)
    of_nodes = max(products.sum() / max((degree - 1).clip(0).sum(), 1), 0)
    trust = min(of_nodes / excess.var(), 1 / _PRIOR_LINKS)
    return np.asarray(1 + trust * total / (trust * degree + 1))
