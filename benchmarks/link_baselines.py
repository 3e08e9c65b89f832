"""Link scores to compare with. Each takes a network and returns a function that scores pairs."""

import math
import random

import numpy as np
from scipy.special import betaln, digamma, gammaln, softmax, xlogy

from benchmarks.peers import to_igraph
from netpyramid import Network, Pyramid, adjacency
from netpyramid._arrays import Floats
from netpyramid.evaluation.links import Score
from netpyramid.links.paths import PathScorer, unweighted
from netpyramid.links.scorers import make_scorer


def degree_product(network: Network) -> Score:
    degrees = _degrees(network)
    return lambda sources, targets: degrees[sources] * degrees[targets]


def adamic_adar(network: Network) -> Score:
    through = 1 / np.log(np.maximum(_degrees(network), 2))
    return PathScorer(unweighted(network.adjacency), through, 2, 1).score


def allocation_by_degree(network: Network) -> Score:
    """Resource allocation that divides by a partner's degree, not by its strength."""
    return PathScorer(network.adjacency, 1 / np.maximum(_degrees(network), 1), 2, 1).score


def cnm(network: Network) -> Score:
    """Densities between the modules of greedy modularity (Clauset, Newman & Moore 2004)."""
    graph, _ = to_igraph(network)
    return _densities(network, graph.community_fastgreedy().as_clustering().membership)


def vbm(network: Network) -> Score:
    """Densities between the modules of `variational_modules`."""
    return _densities(network, variational_modules(network))


def variational_modules(network: Network, starts: int = 25) -> list[int]:
    """Variational Bayes on a planted partition (Hofman & Wiggins 2008, PRL 100:258701).

    The priors are Beta(2, 1) inside, Beta(1, 2) between, and flat on the sizes of up to 2√n groups.
    """
    fits = (_variational_fit(network, np.random.default_rng(start)) for start in range(starts))
    return max(fits, key=lambda fit: fit[0])[1].argmax(axis=1).tolist()


def _variational_fit(network: Network, draws: np.random.Generator) -> tuple[float, Floats]:
    """The bound on the log evidence, and each node's share in each group."""
    links, n, m = (
        adjacency.to_matrix(unweighted(network.adjacency)),
        network.n_nodes,
        network.n_links,
    )
    groups, all_pairs = round(2 * n**0.5), n * (n - 1) / 2
    shares = np.eye(groups)[draws.integers(groups, size=n)]
    # Updating all nodes at once oscillates.
    batches = [(rows, links[rows]) for rows in np.array_split(draws.permutation(n), 10)]
    # A random start has no more links inside than between, so the first sweeps assume half are.
    within, pairs_within, sizes, bound = m / 2, max(all_pairs / groups, m), np.ones(groups), -np.inf
    for sweep in range(100):
        inside = np.array([2 + within, 1 + pairs_within - within])
        between = np.array([1 + m - within, 2 + all_pairs - pairs_within - (m - within)])
        if sweep > 5:
            before, bound = bound, betaln(*inside) + betaln(*between) + gammaln(sizes).sum()
            bound -= xlogy(shares, shares).sum()
            if abs(bound - before) < 0.01:
                break
        link, hole = (
            digamma(inside) - digamma(inside.sum()) - digamma(between) + digamma(between.sum())
        )
        for rows, their_links in batches:
            others = shares.sum(axis=0) - shares[rows]
            field = (link - hole) * (their_links @ shares) + hole * others + digamma(sizes)
            shares[rows] = softmax(field, axis=1)
        if sweep >= 5:
            sizes, within = 1 + shares.sum(axis=0), (shares * (links @ shares)).sum() / 2
            pairs_within = ((shares.sum(axis=0) ** 2).sum() - (shares**2).sum()) / 2
    return bound, shares


def cmn(network: Network, samples: int = 100) -> Score:
    """Link chances averaged over dendrograms (Clauset, Moore & Newman 2008, Nature 453:98).

    For small networks: it makes 20 n² Metropolis moves, and samples the second half.
    """
    tree, n = _Dendrogram(network), network.n_nodes
    chances = np.zeros((n, n))
    for sample in range(-samples, samples):
        for _ in range(10 * n * n // samples):
            tree.move()
        if sample >= 0:
            chances += tree.chances() / samples
    return lambda sources, targets: chances[sources, targets]


class _Dendrogram:
    """Leaves are 0 to n − 1 and the root is last. Sets of nodes are the bits of integers."""

    def __init__(self, network: Network) -> None:
        self.n, self.draws = network.n_nodes, random.Random(0)
        rows = np.split(network.adjacency.indices, network.adjacency.indptr[1:-1])
        self.neighbours = [sum(1 << node for node in row.tolist()) for row in rows]
        self.leaves = [1 << node for node in range(self.n)]
        self.children, self.parent, self.links = {}, {}, {}
        roots = self.draws.sample(range(self.n), self.n)
        for fork in range(self.n, 2 * self.n - 1):
            a, b, *rest = roots
            roots = [*rest, fork]
            self.leaves.append(0)
            self._join(fork, a, b, self._between(a, b))

    def move(self) -> None:
        """Offer to swap a child of a random fork with that fork's sibling."""
        fork = self.draws.randrange(self.n, 2 * self.n - 2)
        above = self.parent[fork]
        stays, leaves = self.draws.sample(self.children[fork], 2)
        sibling = sum(self.children[above]) - fork
        s, t, u = (self.leaves[side].bit_count() for side in (stays, leaves, sibling))
        lower = self._between(stays, sibling)
        upper = self.links[fork] + self.links[above] - lower
        gain = _likelihood(lower, s * u) + _likelihood(upper, (s + u) * t)
        gain -= _likelihood(self.links[fork], s * t) + _likelihood(self.links[above], (s + t) * u)
        if gain >= 0 or self.draws.random() < math.exp(gain):
            self._join(fork, stays, sibling, lower)
            self._join(above, fork, leaves, upper)

    def chances(self) -> Floats:
        chances = np.zeros((self.n, self.n))
        for fork, sides in self.children.items():
            a, b = (_bits(self.leaves[side]) for side in sides)
            chances[np.ix_(a, b)] = self.links[fork] / (len(a) * len(b))
        return chances + chances.T

    def _join(self, fork: int, a: int, b: int, links: int) -> None:
        self.children[fork], self.links[fork] = (a, b), links
        self.parent[a] = self.parent[b] = fork
        self.leaves[fork] = self.leaves[a] | self.leaves[b]

    def _between(self, a: int, b: int) -> int:
        small, large = sorted((self.leaves[a], self.leaves[b]), key=int.bit_count)
        return sum((self.neighbours[node] & large).bit_count() for node in _bits(small))


def _bits(number: int) -> list[int]:
    found = []
    while number:
        found.append(number.bit_length() - 1)
        number ^= 1 << found[-1]
    return found


def _likelihood(links: int, pairs: int) -> float:
    return sum(count * math.log(count / pairs) for count in (links, pairs - links) if count)


def _degrees(network: Network) -> Floats:
    return np.diff(network.adjacency.indptr).astype(float)


def _densities(network: Network, labels: list[int]) -> Score:
    return make_scorer(network, Pyramid.from_labels(network, [labels]), "blocks").score
