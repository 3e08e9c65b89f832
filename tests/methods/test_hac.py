import tracemalloc
from itertools import combinations
from math import lgamma, log

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

import netpyramid
from benchmarks.hac import bipartite, sparse_layers
from netpyramid import InputError, Network, adjacency
from netpyramid._kernels.hac import blocks
from netpyramid.generators import noise, planted
from netpyramid.methods.hac import agglomerate, hac, hac_q, merging, similarity
from netpyramid.metrics import ami
from tests.strategies import networks, ring_of_cliques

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
def test_merges_equal_the_exhaustive_search_with_hubs_and_layers(score, seed, monkeypatch):
    monkeypatch.setattr(merging, "_LEAST_RUN", 1 + 20 * seed)
    monkeypatch.setattr(merging, "_STEPS_PER_CALL", 1000)
    layers = [noise(36, 60, skew=0.8, seed=seed), planted(4, 9, 0.4, 0.03, seed=seed).network]
    assert_literal_merges([layer.adjacency for layer in layers], [0.4, 1], score)


def assert_levels_follow_the_definitions(layers, weights, score):
    tree, twin = agglomerate(layers, weights, score=score), Literal(layers, weights)
    start, evidence, halves = twin.evidence(), [0.0], {}
    collapsed = set(map(frozenset, twin.groups))
    for a, b in list(steps(tree.linkage))[: len(tree.evidence) - 1]:
        sides, apart = {frozenset(twin.groups[g]) for g in (a, b)}, twin.evidence([a, b])
        twin.merge(a, b)
        halves[frozenset(twin.groups[a])] = sides
        if sides <= collapsed and twin.evidence([a]) > apart - 1e-9:
            collapsed.add(frozenset(twin.groups[a]))
        evidence.append(twin.evidence() - start)
    assert tree.evidence == pytest.approx(evidence, abs=1e-7)

    def worth(cut):
        twin.groups = [list(group) for group in cut]
        return twin.evidence() + sum(lgamma(len(group) + 1) for group in cut)

    top = partition(tree.top_labels())
    rivals = [partition(tree.labels(np.argmax(evidence)))]
    rivals += [top - sides | {whole} for whole, sides in halves.items() if sides <= top]
    rivals += [top - {whole} | sides for whole, sides in halves.items() if whole in top]
    assert max(map(worth, rivals)) <= worth(top) + 1e-8
    assert tree.top_evidence == pytest.approx(twin.evidence() - start, abs=1e-7)
    within = {group for group in collapsed if any(group <= whole for whole in top)}
    largest = {group for group in within if not any(group < other for other in within)}
    assert partition(tree.bottom_labels()) == largest


@given(layered(), st.sampled_from(["ml", "bayes", "density"]))
def test_levels_follow_the_definitions(case, score):
    assert_levels_follow_the_definitions(*case, score)


def test_levels_follow_the_definitions_where_the_top_is_far_from_the_peak():
    layers, _ = sparse_layers(seed=0)
    few = [layer.on_nodes(range(120)).adjacency for layer in layers.values()]
    assert_levels_follow_the_definitions(few, [1, 2, 1.5], "ml")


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


@pytest.mark.parametrize(("bayesian", "f"), [(False, ml), (True, fb)])
@given(t=st.integers(1, 40_000), share=st.floats(0, 1))
def test_blocks_score_alike_inside_and_beyond_the_table(bayesian, f, t, share):
    e, model = round(t * share), blocks.new_model(np.ones(1), bayesian=bayesian)
    assert blocks.fit(model, float(e), t) == pytest.approx(f(e, t) - f(0, t), abs=1e-8)


def test_the_evidence_for_the_karate_club_peaks_at_seven_groups():
    karate = Network.from_links(*zip(*nx.karate_club_graph().edges(), strict=True))
    assert karate.n_nodes - agglomerate([karate.adjacency]).evidence.argmax() == 7


@pytest.mark.parametrize("seed", range(3))
def test_hac_q_is_the_greedy_modularity_of_igraph(seed):
    network = planted(4, 10, 0.6, 0.05, seed=seed).network
    graph = igraph.Graph(network.n_nodes, np.column_stack(network.pairs()[:2]).tolist())
    theirs, twin = graph.community_fastgreedy(), Literal([network.adjacency], [1])
    # Their merges pass the test that ours pass, so the two can differ only in ties.
    for pair in steps(np.array(theirs.merges)):
        scores = twin.scores("modularity")
        assert scores[pair] == pytest.approx(max(scores.values()))
        twin.merge(*pair)
    assert_literal_merges([network.adjacency], [1], "modularity")
    tree = agglomerate([network.adjacency], score="modularity")
    best = max(graph.modularity(tree.labels(merges).tolist()) for merges in range(40))
    assert graph.modularity(hac_q(network).labels[-1].tolist()) == pytest.approx(best)


def test_groups_without_inner_links_are_found():
    truth = bipartite(seed=0)
    assert ami(hac(truth.network), truth.labels[0]) > 0.95


def test_sparse_layers_do_better_together():
    layers, labels = sparse_layers(seed=0)
    alone = [ami(hac(layer), labels) for layer in layers.values()]
    assert ami(hac(Network.from_layers(layers)), labels) > max(alone) + 0.2


@given(layered(), st.sampled_from(["ml", "bayes"]))
def test_a_layer_of_twice_the_weight_is_that_layer_twice(case, score):
    first, last = case[0][0], case[0][-1]
    once = agglomerate([first, last], [2, 1], score=score)
    twice = agglomerate([first, first, last], score=score)
    assert np.array_equal(once.linkage, twice.linkage)
    assert np.array_equal(once.in_top, twice.in_top)
    assert once.evidence == pytest.approx(twice.evidence, abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
@given(network=networks(directed=True))
def test_weights_and_direction_are_ignored_with_a_note(network, method):
    plain = Network.from_indices(network.n_nodes, *network.pairs()[:2])
    given_one, plain_one = (netpyramid.build(one, method) for one in (network, plain))
    assert np.array_equal(given_one.merge_tree, plain_one.merge_tree)
    notes = " ".join(given_one.provenance["notes"])
    assert "direction" in notes
    assert ("weights" in notes) == network.weighted
    assert not plain_one.provenance["notes"]


@pytest.mark.parametrize("method", METHODS)
def test_separate_parts_meet_only_in_the_tree(method):
    network = Network.from_links("aabddeg", "bcceffh", nodes="xy")
    pyramid = netpyramid.build(network, method)
    modules = {"".join(pyramid.members(module)) for module in pyramid.modules()["module"]}
    assert modules == {"abc", "def", "gh"}
    assert pyramid.merge_tree[-1, 3] == 10


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [1, 3])
def test_nodes_without_links_make_no_modules(method, n):
    pyramid = netpyramid.build(Network.from_indices(n, [], []), method)
    assert (pyramid.n_modules, pyramid.merge_tree.shape) == (0, (n - 1, 4))


def test_the_bayesian_likelihood_is_an_option_of_hac():
    network = planted(4, 10, 0.5, 0.05).network
    chosen = netpyramid.build(network, "hac", likelihood="bayes").merge_tree
    assert np.array_equal(chosen, agglomerate([network.adjacency], score="bayes").linkage)
    assert not np.array_equal(chosen, hac(network).merge_tree)
    with pytest.raises(InputError, match="Choose from ml, bayes"):
        hac(network, likelihood="density")


@pytest.mark.parametrize(
    ("sizes", "options", "message"),
    [
        ([], {}, "one or more layers"),
        ([0], {}, "at least one node"),
        ([3, 4], {}, "the same nodes"),
        ([3, 3], {"weights": [1]}, "one weight for each"),
        ([3, 3], {"weights": [1, -1]}, "not negative"),
        ([3, 3], {"weights": [1, np.nan]}, "finite"),
        ([3, 3], {"weights": [0, 0]}, "above 0"),
        ([3], {"score": "best"}, "Choose from"),
    ],
)
def test_the_engine_names_what_is_wrong(sizes, options, message):
    with pytest.raises(InputError, match=message):
        agglomerate([Network.from_indices(n, [], []).adjacency for n in sizes], **options)


@pytest.fixture
def only_rounds(monkeypatch):
    for limit in ("EXACT", "EXACT_BAYESIAN", "EXACT_AFTER_ROUNDS"):
        monkeypatch.setattr(merging, limit, merging.Limit(0, 0))


@pytest.mark.usefixtures("only_rounds")
@pytest.mark.parametrize("score", ["ml", "bayes"])
@pytest.mark.parametrize("seed", range(5))
def test_a_round_begins_with_the_best_merge_if_all_are_shortlisted(score, seed, monkeypatch):
    monkeypatch.setattr(merging, "_SHORTLIST", 15)
    layers = [noise(14, 20, seed=seed + 10 * layer).adjacency for layer in range(2)]
    scores = Literal(layers, [1, 0.4]).scores(score)
    first = next(steps(agglomerate(layers, [1, 0.4], score=score).linkage))
    assert scores[first] == pytest.approx(max(scores.values()))


@pytest.mark.usefixtures("only_rounds")
def test_rounds_find_planted_groups_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(merging, "_STEPS_PER_CALL", 5000)
    for truth in (planted(10, 30, 0.5, 0.01), bipartite(seed=0)):
        one, two = (hac(truth.network, threads=threads) for threads in (1, 2))
        assert ami(one, truth.labels[0]) > 0.95
        assert np.array_equal(one.merge_tree, two.merge_tree)
        assert "many at a time" in one.provenance["notes"][0]


@pytest.mark.usefixtures("only_rounds")
def test_rounds_get_on_when_all_scores_tie(monkeypatch):
    rounds, merge_round = [], merging._merge_round
    monkeypatch.setattr(merging, "_merge_round", lambda *a: rounds.append(a) or merge_round(*a))
    hac(Network.from_indices(300, *np.triu_indices(300, 1)))
    assert len(rounds) < 50


def test_the_shortcut_of_hac_es_keeps_the_most_similar_pairs(monkeypatch):
    truth = planted(10, 30, 0.5, 0.02)
    matrix = adjacency.to_matrix(truth.network.adjacency)
    every = similarity.jaccard(matrix).toarray()
    monkeypatch.setattr(similarity, "is_small", lambda layer: False)
    kept = similarity.jaccard(matrix).toarray()
    assert np.array_equal(kept[kept > 0], every[kept > 0])
    assert 0 < every[kept == 0].max() <= kept[kept > 0].min()
    assert "most similar" in netpyramid.build(truth.network, "hac-es").provenance["notes"][0]


@pytest.mark.parametrize("method", METHODS)
def test_memory_follows_the_links_and_not_the_pairs_around_a_hub(method):
    rows = ring_of_cliques(4000, 5) + [(20_000, node) for node in range(0, 20_000, 2)]
    network = Network.from_indices(20_001, *np.array(rows).T)
    tracemalloc.start()
    pyramid = netpyramid.build(network, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    assert pyramid.merge_tree[-1, 3] == 20_001


def test_two_files_are_clustered_jointly(cli, tmp_path):
    layers, labels = sparse_layers(seed=0)
    files = [tmp_path / f"{name}.tsv" for name in layers]
    for file, layer in zip(files, layers.values(), strict=True):
        layer.links().drop("weight").write_csv(file, separator="\t")
    status, _, told = cli("build", *files, "--method", "hac", "-o", tmp_path / "out", "--no-report")
    assert status == 0
    assert "layers" in told
    pyramid = netpyramid.load(tmp_path / "out" / "pyramid.zip")
    assert np.array_equal(pyramid.merge_tree, hac(Network.from_layers(layers)).merge_tree)
    assert ami(pyramid, labels) > 0.7
