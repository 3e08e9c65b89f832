from itertools import combinations
from math import lgamma, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

import netpyramid
from netpyramid import Network, adjacency
from netpyramid.generators import noise, planted
from netpyramid.methods.hac import agglomerate
from tests.strategies import networks

METHODS = ["hac", "hac-e", "hac-es", "hac-q"]


def ml(e, t):
    return sum(x * log(x / t) for x in (e, t - e) if x)


def fb(e, t):
    return lgamma(e + 1) + lgamma(t - e + 1) - lgamma(t + 2)


class Literal:
    """The definitions, on dense matrices, with nothing kept from one step to the next."""

    def __init__(self, layers, weights):
        plain = [adjacency.to_matrix(layer).toarray() > 0 for layer in layers]
        self.layers = [(w, 1 * (a | a.T)) for w, a in zip(weights, plain, strict=True) if w]
        self.groups = [[node] for node in range(len(plain[0]))]

    def counts(self, matrix):
        members = np.zeros((len(self.groups), len(matrix)), int)
        for row, group in zip(members, self.groups, strict=True):
            row[group] = 1
        return (members @ matrix @ members.T).tolist()

    def scores(self, score):
        """Of every candidate pair of groups, in the order that breaks ties."""
        n = [len(group) for group in self.groups]
        linked = np.array(self.counts(sum(a for _, a in self.layers))) > 0
        np.fill_diagonal(linked, False)
        near = linked if score == "modularity" else linked | (linked @ linked)
        totals = {pair: 0.0 for pair in combinations(range(len(n)), 2) if near[pair]}
        for weight, matrix in self.layers:
            if score == "shared":
                common, degrees = matrix @ matrix, matrix.sum(axis=1)
                matrix = matrix + common / np.maximum(degrees[:, None] + degrees - common, 1)
            e, m, f = self.counts(matrix), max(matrix.sum(), 1) / 2, fb if score == "bayes" else ml
            for a, b in totals:
                if score == "modularity":
                    value = e[a][b] / m - sum(e[a]) * sum(e[b]) / (2 * m * m)
                elif score in ("density", "shared"):
                    value = e[a][b] / (n[a] * n[b])
                else:
                    value = sum(
                        f(e[a][k] + e[b][k], (n[a] + n[b]) * n[k])
                        - f(e[a][k], n[a] * n[k])
                        - f(e[b][k], n[b] * n[k])
                        for k in range(len(n))
                        if k not in (a, b)
                    )
                totals[a, b] += weight * value
        return totals

    def evidence(self, among=None):
        """Of the flat block model, over the blocks among some groups."""
        n, total = [len(group) for group in self.groups], 0.0
        among = range(len(n)) if among is None else among
        for weight, matrix in self.layers:
            e = self.counts(matrix)
            total += weight * sum(fb(e[a][a] / 2, n[a] * (n[a] - 1) / 2) for a in among)
            total += weight * sum(fb(e[a][b], n[a] * n[b]) for a, b in combinations(among, 2))
        return total

    def merge(self, a, b):
        self.groups[a] = self.groups[a] + self.groups.pop(b)


def steps(linkage):
    """Each merge as two positions in the list of current groups, ordered by first node."""
    current = list(range(len(linkage) + 1))
    for new, row in enumerate(linkage, len(current)):
        a, b = sorted(current.index(child) for child in row[:2])
        current[a] = new
        del current[b]
        yield a, b


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)}


@st.composite
def layered(draw):
    n = draw(st.integers(2, 13))
    links = st.lists(st.tuples(*[st.integers(0, n - 1)] * 2), min_size=n // 2, max_size=3 * n)
    rows = draw(st.lists(links, min_size=1, max_size=3))
    weights = [1.0] + [draw(st.sampled_from([0, 0.3, 1, 2.5])) for _ in rows[1:]]
    return [Network.from_indices(n, *np.array(row).T).adjacency for row in rows], weights


def assert_literal_merges(layers, weights, score):
    tree, twin = agglomerate(layers, weights, score=score), Literal(layers, weights)
    for pair in list(steps(tree.linkage))[: len(tree.evidence) - 1]:
        scores = twin.scores(score)
        best = [other for other, value in scores.items() if value > max(scores.values()) - 1e-9]
        assert pair in (best[:1] if score in ("ml", "bayes") else best)
        twin.merge(*pair)
    assert not twin.scores(score)
    assert tree.shortcut is None


@pytest.mark.parametrize("score", ["ml", "bayes", "density", "shared", "modularity"])
@given(case=layered())
def test_merges_equal_the_exhaustive_search(case, score):
    assert_literal_merges(*case, score)


@pytest.mark.parametrize("score", ["ml", "bayes"])
@pytest.mark.parametrize("seed", range(3))
def test_merges_equal_the_exhaustive_search_with_hubs_and_layers(score, seed):
    layers = [noise(36, 60, skew=0.8, seed=seed), planted(4, 9, 0.4, 0.03, seed=seed).network]
    assert_literal_merges([layer.adjacency for layer in layers], [0.4, 1], score)


@given(layered(), st.sampled_from(["ml", "bayes", "density"]))
def test_levels_follow_the_definitions(case, score):
    tree, twin = agglomerate(*case, score=score), Literal(*case)
    start, collapsed = twin.evidence(), {frozenset(group) for group in twin.groups}
    evidence, tops, bottoms = [0.0], [set(collapsed)], [set(collapsed)]
    for a, b in list(steps(tree.linkage))[: len(tree.evidence) - 1]:
        sides, apart = {frozenset(twin.groups[g]) for g in (a, b)}, twin.evidence([a, b])
        twin.merge(a, b)
        if sides <= collapsed and twin.evidence([a]) > apart - 1e-9:
            collapsed = collapsed - sides | {frozenset(twin.groups[a])}
        evidence.append(twin.evidence() - start)
        tops.append(set(map(frozenset, twin.groups)))
        bottoms.append(collapsed)
    assert tree.evidence == pytest.approx(evidence, abs=1e-9)
    assert evidence[tree.top] == pytest.approx(max(evidence), abs=1e-9)
    assert partition(tree.top_labels()) == tops[tree.top]
    assert partition(tree.bottom_labels()) == bottoms[tree.top]


@pytest.mark.parametrize("method", METHODS)
@given(network=networks())
def test_the_tree_is_a_complete_linkage_that_holds_every_module(network, method):
    pyramid = netpyramid.build(network, method)
    tree = pyramid.merge_tree
    assert hierarchy.is_valid_linkage(tree.copy(), throw=True)
    assert (np.diff(tree[:, 2]) > 0).all()
    branches = [{node} for node in network.nodes]
    for left, right, _, size in tree.astype(int):
        branches.append(branches[left] | branches[right])
        assert len(branches[-1]) == size
    assert branches[-1] == set(network.nodes)
    assert all(set(pyramid.members(module)) in branches for module in pyramid.modules()["module"])
