"""The equations of Cheng & Hu (2010), written out with dense matrices and no shortcut."""

from itertools import combinations, permutations

import networkx as nx
import numpy as np

EQUAL = 1e-9


def proximity(a):
    n, strength = len(a), a.sum(axis=1)
    result = np.zeros((n, n))
    for i, j in permutations(range(n), 2):
        result[i, j] = a[i, j] + sum(
            a[i, k] / (strength[i] - a[i, j]) * a[k, j] / strength[k] * min(a[i, k], a[k, j])
            for k in np.flatnonzero(a[i] * a[:, j])
        )
    return result


def z_filter(values, threshold):
    pairs = values[~np.eye(len(values), dtype=bool)]
    return np.where(values >= (pairs.mean() + threshold * pairs.std()) * (1 - EQUAL), values, 0)


def backbone(kept):
    """Kruskal's forest, as (weight, i, j) from the weakest."""
    trees, forest = nx.utils.UnionFind(), []
    pairs = [
        (float(f"{(kept[i, j] + kept[j, i]) / 2:.9e}"), i, j)
        for i, j in combinations(range(len(kept)), 2)
    ]
    for weight, i, j in sorted(pairs, key=lambda pair: -pair[0]):
        if weight > 0 and trees[i] != trees[j]:
            trees.union(i, j)
            forest.append((weight, i, j))
    return sorted(forest)


def modules_of(forest, n):
    """Modules × nodes, in order of first member."""
    graph = nx.empty_graph(n)
    graph.add_edges_from(link[1:] for link in forest)
    pieces = sorted(nx.connected_components(graph), key=min)
    return np.array([np.isin(range(n), list(piece)) for piece in pieces], float)


def allowed(members, kept):
    sums = members @ kept @ members.T
    return all(
        min(sums[a, a], sums[b, b]) > sums[a, b] * (1 + EQUAL)
        for a, b in permutations(range(len(sums)), 2)
        if sums[a, b] > 0
    )


def partition(kept):
    forest, size = backbone(kept), None
    while size != len(forest):
        size = len(forest)
        for link in list(forest):
            rest = [other for other in forest if other != link]
            if allowed(modules_of(rest, len(kept)), kept):
                forest = rest
    return modules_of(forest, len(kept))


def pyramabs(a, threshold=0.0):
    """For each level under the root: each node's label, and the network of the modules."""
    levels, labels = [], np.arange(len(a))
    while True:
        near = proximity(a)
        members = partition(z_filter(near, threshold))
        if len(members) in (1, len(a)):
            return levels
        sizes = members.sum(axis=1)
        means = members @ near @ members.T / np.outer(sizes, sizes)
        np.fill_diagonal(means, 0)
        a, labels = z_filter(means, threshold), members.argmax(axis=0)[labels]
        levels.append((labels, a))
