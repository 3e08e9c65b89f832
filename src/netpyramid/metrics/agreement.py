"""Scores of a pyramid against a gold standard.

A gold standard is another `Pyramid`, a mapping from group name to members, or a list of member
lists. Groups are cut to the network's nodes. On both sides only distinct groups of at least three
nodes, and fewer than all, count.

Modules that overlap do not make a pyramid: give them as member lists too, with their `network`.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from scipy import sparse

from netpyramid._arrays import Floats
from netpyramid.metrics.intersections import Groups, Intersections, intersections, member_matrix
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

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

    shared = intersections(found, gold, network)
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
    shared = intersections(found, gold, network)
    return float(shared.best_for_gold().mean()) if len(shared.gold_sizes) else 0.0


def best_jaccard(pyramid: Pyramid, other: Pyramid) -> Floats:
    """For every module of `pyramid`, pairs included, its best Jaccard index with one of `other`."""
    members = member_matrix(pyramid.network, other)
    return Intersections.of(members, pyramid.member_matrix()).best_for_gold()


def complex_f(found: Groups, gold: Groups, network: Network | None = None) -> float:
    """The harmonic mean of recall over complexes and precision over modules of up to 100 nodes.

    A and B match if |A∩B|² / (|A||B|) is at least 0.25 (Bader & Hogue 2003).
    """
    shared = intersections(found, gold, network)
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
