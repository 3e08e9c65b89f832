"""Every scorer against a dense, literal version of its formula."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage, to_tree

from netpyramid import InputError, Network, Pyramid, adjacency, generators
from netpyramid.links import diffusion, holes, pairs, paths
from netpyramid.links.scorers import make_scorer, scorable_links
from tests.strategies import networks


def dense(network):
    return adjacency.to_matrix(scorable_links(network)).toarray()


def literal(name, w):
    strengths = np.where(w.any(axis=1), w.sum(axis=1), 1)
    if name == "common-neighbours":
        return np.sign(w) @ np.sign(w)
    if name == "resource-allocation":
        return w / strengths @ w
    if name == "l3":
        return (w / strengths**0.5) @ (w / strengths**0.5) @ w
    return np.linalg.inv(np.diag(1 + w.sum(axis=1)) - w)


def assert_agrees(scorer, network, expected, top):
    sources, targets = np.nonzero(np.triu(dense(network) == 0, 1))
    wanted = expected[sources, targets]
    shuffled = np.random.default_rng(0).permutation(len(sources))
    scores = scorer.score(sources[shuffled], targets[shuffled])
    assert scores == pytest.approx(wanted[shuffled], rel=1e-5, abs=1e-8)
    best = scorer.best(top)
    clear = best.scores > 1e-8
    assert best.scores[clear] == pytest.approx(-np.sort(-wanted[wanted > 1e-8])[:top], 1e-5, 1e-8)
    assert best.scores == pytest.approx(expected[best.sources, best.targets], 1e-5, 1e-8)
    proposed = list(zip(best.sources, best.targets, strict=True))
    assert len(set(proposed)) == len(proposed)
    assert set(proposed) <= set(zip(sources, targets, strict=True))


@pytest.mark.parametrize("name", ["common-neighbours", "resource-allocation", "l3", "diffusion"])
@given(networks(), st.integers(1, 60))
def test_a_simple_scorer_follows_its_formula(name, network, top):
    assume(network.n_links)
    assert_agrees(make_scorer(network, None, name), network, literal(name, dense(network)), top)


@pytest.mark.parametrize("name", ["common-neighbours", "l3", "diffusion"])
def test_a_search_in_many_pieces_keeps_the_same_pairs_among_ties(name, monkeypatch):
    network = generators.planted(6, 10, 0.5, 0.05).network
    whole = make_scorer(network, None, name, threads=1).best(40)
    monkeypatch.setattr(paths, "_WORK_AT_ONCE", 50)
    monkeypatch.setattr(diffusion, "_CELLS_AT_ONCE", 200)
    assert np.array_equal(make_scorer(network, None, name, threads=3).best(40), whole)


def density(w, first, second):
    cells = [(a, b) for a, b in product(first, second) if a != b and w[a].any() and w[b].any()]
    return np.mean([w[cell] > 0 for cell in cells])


def literal_densities(w, sides_of):
    expected = np.zeros_like(w)
    for u, v in combinations(np.flatnonzero(w.any(axis=1)).tolist(), 2):
        expected[u, v] = density(w, *sides_of(u, v))
    return expected


@given(networks(), st.integers(1, 60), st.randoms())
def test_blocks_are_the_sides_of_the_smallest_common_module(network, top, random):
    assume(network.n_links)
    n = network.n_nodes
    coarse = [random.randrange(-1, 2) for _ in range(n)]
    fine = [-1 if c < 0 or random.random() < 0.3 else 2 * c + random.randrange(2) for c in coarse]
    pyramid = Pyramid.from_labels(network, [fine, coarse])
    modules = [set(np.flatnonzero(row)) for row in pyramid.member_matrix().toarray()]

    def sides_of(u, v):
        common = min((m for m in [*modules, set(range(n))] if {u, v} <= m), key=len)
        inner = [m for m in modules if m < common]
        loose = common.difference(*inner)
        return [max((m for m in inner if end in m), key=len, default=loose) for end in (u, v)]

    expected = literal_densities(dense(network), sides_of)
    assert_agrees(make_scorer(network, pyramid, "blocks"), network, expected, top)


@given(networks(), st.integers(1, 60), st.integers(0, 99))
def test_the_tree_counts_between_its_bottom_and_top_groups(network, top, seed):
    assume(network.n_links and network.n_nodes > 4)
    n, random = network.n_nodes, np.random.default_rng(seed)
    tree = linkage(random.random((n, 2)), "single")
    groups = [set(node.pre_order()) for node in to_tree(tree, rd=True)[1]]
    low, high = np.sort(random.choice(np.arange(n + 1, 2 * n - 1), 2, replace=False))
    bottom, summit = (
        [max(g for g in range(stop) if node in groups[g]) for node in range(n)]
        for stop in (low, high)
    )
    pyramid = Pyramid(
        network, Pyramid.from_labels(network, [bottom, summit]).labels, merge_tree=tree
    )

    def sides_of(u, v):
        if bottom[u] == bottom[v] or summit[u] != summit[v]:
            level = bottom if bottom[u] == bottom[v] else summit
            return groups[level[u]], groups[level[v]]
        common = min(g for g in range(n, 2 * n - 1) if {u, v} <= groups[g])
        return [groups[int(side)] for side in tree[common - n, :2]]

    expected = literal_densities(dense(network), sides_of)
    assert_agrees(make_scorer(network, pyramid, "tree"), network, expected, top)


def test_a_quick_l3_follows_only_the_best_walks_and_passes_no_hub():
    # Node 0 reaches 3 by two walks and 4 by one; they lead on to 5 and 6. Node 7 is a hub.
    rows = [(0, 1), (0, 2), (1, 3), (2, 3), (1, 4), (3, 5), (4, 6), *((7, i) for i in range(8, 13))]
    links = Network.from_indices(13, *zip(*rows, strict=True)).adjacency
    ends = np.array([0, 0]), np.array([5, 6])
    exact = paths.l3(links, 1).score(*ends)
    assert exact.all()
    assert paths.l3(links, 1).quick(4, 1).score(*ends).tolist() == [exact[0], 0]
    assert paths.resource_allocation(links, 1).quick(4, 1).best(99).targets.max() < 7


def test_drawn_holes_stand_for_all_that_are_not_listed():
    links = generators.noise(500, 2000, skew=0.6).adjacency
    listed = holes.shortlist(links, 1000, 1).keys
    drawn, stand_for = holes.draw(links, listed, 20_000, np.random.default_rng(0))
    assert np.isin(drawn, np.setdiff1d(pairs.hole_keys(links), listed)).all()
    assert stand_for.sum() == pytest.approx(pairs.hole_count(links) - len(listed), rel=0.02)


def test_diffusion_refuses_what_would_take_too_long(monkeypatch):
    monkeypatch.setattr(diffusion, "MOST_WORK", 10)
    with pytest.raises(InputError, match="another method"):
        make_scorer(Network.from_links("abcd", "bcde"), None, "diffusion").best(1)
