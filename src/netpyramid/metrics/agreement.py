"""Scores of a pyramid against a gold standard.

A gold standard is another `Pyramid`, a mapping from group name to members, or a list of member
lists. Groups are cut to the network's nodes. On both sides only distinct groups of at least three
nodes, and fewer than all, count.

Modules that overlap do not make a pyramid: give them as member lists too, with their `network`.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from netpyramid._arrays import Floats, Ints, offsets
from netpyramid.errors import InputError
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

Groups = Pyramid | Mapping[Any, Collection[Any]] | Iterable[Collection[Any]]

SMALLEST_GROUP = 3
LARGEST_COMPLEX = 100
COMPLEX_MATCH = 0.25


def tree_f(found: Groups, gold: Groups, network: Network | None = None) -> float:
    """2S / (found + gold), where S is the greatest sum of Jaccard indices matched one to one.

    >>> from netpyramid.generators import nested
    >>> truth = nested()
    >>> tree_f(Pyramid.from_labels(truth.network, truth.labels[:1]), truth)  # 128 / (64 + 84)
    0.8648...
    """
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    shared = _intersections(found, gold, network)
    n_found, n_gold = len(shared.found_sizes), len(shared.gold_sizes)
    if not len(shared.counts):
        return float(n_found == n_gold == 0)
    # A spare column per module lets it stay unmatched, at the cost of a Jaccard index of 0.
    costs = sparse.csr_array((2 - shared.jaccard(), (shared.found, shared.gold)), (n_found, n_gold))
    costs = sparse.hstack([costs, 2 * sparse.eye_array(n_found)], format="csr")
    matched = costs[min_weight_full_bipartite_matching(costs)]
    return float(2 * (2 - matched).sum() / (n_found + n_gold))


def recovery(found: Groups, gold: Groups, network: Network | None = None) -> float:
    """The mean, over gold groups, of the best Jaccard index with any module."""
    shared = _intersections(found, gold, network)
    return float(shared.best_for_gold().mean()) if len(shared.gold_sizes) else 0.0


def best_jaccard(pyramid: Pyramid, other: Pyramid) -> Floats:
    """For every module of `pyramid`, pairs included, its best Jaccard index with one of `other`."""
    members = _member_matrix(pyramid.network, other)
    return _Intersections.of(members, pyramid.member_matrix()).best_for_gold()


def complex_f(found: Groups, gold: Groups, network: Network | None = None) -> float:
    """The harmonic mean of recall over complexes and precision over modules of up to 100 nodes.

    A and B match if |A∩B|² / (|A||B|) is at least 0.25 (Bader & Hogue 2003).
    """
    shared = _intersections(found, gold, network)
    products = shared.found_sizes[shared.found] * shared.gold_sizes[shared.gold]
    match = shared.counts**2 >= COMPLEX_MATCH * products
    small = shared.found_sizes <= LARGEST_COMPLEX
    hits = small[np.unique(shared.found[match])].sum()
    if not hits:
        return 0.0
    precision = hits / small.sum()
    recall = len(np.unique(shared.gold[match])) / len(shared.gold_sizes)
    return float(2 * precision * recall / (precision + recall))


def ami(pyramid: Pyramid, labels: Iterable[Hashable] | Mapping[Any, Hashable]) -> float:
    """Adjusted mutual information with one partition, at the pyramid's best level.

    `labels` is one level as `Pyramid.from_labels` takes it. A node in no module is its own group.
    """
    from sklearn.metrics import adjusted_mutual_info_score

    known = Pyramid.from_labels(pyramid.network, [labels]).labels
    alone = -1 - np.arange(pyramid.network.n_nodes)
    scores = [
        adjusted_mutual_info_score(np.where(a >= 0, a, alone), np.where(b >= 0, b, alone))
        for a in known
        for b in pyramid.labels
    ]
    return float(max(scores, default=0.0))


class _Intersections(NamedTuple):
    """The pairs of a found and a gold group that share `counts` nodes."""

    found: Ints
    gold: Ints
    counts: Ints
    found_sizes: Ints
    gold_sizes: Ints

    @classmethod
    def of(cls, found: Any, gold: Any) -> "_Intersections":
        shared = (found @ gold.T).tocoo()
        sizes = [np.diff(side.indptr).astype(np.int64) for side in (found, gold)]
        return cls(shared.row, shared.col, shared.data.astype(np.int64), *sizes)

    def jaccard(self) -> Floats:
        unions = self.found_sizes[self.found] + self.gold_sizes[self.gold] - self.counts
        return np.asarray(self.counts / unions)

    def best_for_gold(self) -> Floats:
        best = np.zeros(len(self.gold_sizes))
        np.maximum.at(best, self.gold, self.jaccard())
        return best


def _intersections(found: Groups, gold: Groups, network: Network | None) -> _Intersections:
    if network is None:
        if not isinstance(found, Pyramid):
            raise InputError("To score member lists, give their network too.")
        network = found.network
    return _Intersections.of(*(_scorable(_member_matrix(network, side)) for side in (found, gold)))


def _member_matrix(network: Network, groups: Groups) -> Any:
    if isinstance(groups, Pyramid):
        own = groups.member_matrix()
        starts, nodes = own.indptr, network.positions(groups.network.names)[own.indices]
    else:
        lists = groups.values() if isinstance(groups, Mapping) else groups
        sets = [set(map(str, members)) for members in lists]
        starts = offsets(np.array([len(members) for members in sets], np.int64))
        nodes = network.positions(name for members in sets for name in members)
    rows, present = np.repeat(np.arange(len(starts) - 1), np.diff(starts)), nodes >= 0
    entries = (np.ones(present.sum(), np.int32), (rows[present], nodes[present]))
    return sparse.csr_array(entries, (len(starts) - 1, network.n_nodes))


def _scorable(members: Any) -> Any:
    distinct = {
        nodes.tobytes(): row
        for row, nodes in enumerate(np.split(members.indices, members.indptr[1:-1]))
        if SMALLEST_GROUP <= len(nodes) < members.shape[1]
    }
    return members[np.array(list(distinct.values()), np.int64)]
