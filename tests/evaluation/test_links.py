from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks import inputs, link_baselines
from netpyramid import InputError, Network, Pyramid, adjacency, generators, metrics
from netpyramid._run import random_stream
from netpyramid.evaluation import held_out_links, links
from netpyramid.evaluation.ranking import Ranking

PLANTED = generators.planted(10, 12, 0.6, 0.01).network
SCORES = st.lists(st.integers(0, 5).map(float), min_size=1, max_size=20).map(np.array)


@given(SCORES, SCORES, SCORES)
def test_rankings_agree_with_scikit_learn(true, false, doubled):
    ranking = Ranking.of(true, [(false, None), (doubled, np.full(len(doubled), 2.0))])
    scores = np.concatenate([true, false, doubled, doubled])
    labels = np.arange(len(scores)) < len(true)
    assert ranking.average_precision() == pytest.approx(average_precision_score(labels, scores))
    assert ranking.auc() == pytest.approx(roc_auc_score(labels, scores))


def test_ties_count_as_if_in_random_order():
    ranking = Ranking.of(np.array([3.0, 1, 1]), [(np.array([2.0, 1, 1, 0]), None)])
    assert [ranking.precision_of_top(k) for k in (1, 2, 4, 99)] == [1, 1 / 2, 2 / 4, 3 / 7]
    precision, rate = ranking.curve(np.array([1, 2, 3]) / 3)
    assert (precision.tolist(), rate.tolist()) == ([1, 2 / 4, 3 / 6], [0, 2 / 4, 3 / 4])


def test_average_precision_ranks_every_hole_whose_ends_keep_a_link():
    network = generators.noise(80, 120)
    training, _ = links.hide_links(network, 0.1, random_stream(0, 0))
    kept, whole = (adjacency.to_matrix(n.adjacency).toarray() for n in (training, network))
    ranked = np.triu((kept == 0) & np.outer(kept.any(axis=1), kept.any(axis=1)), 1)
    assert 0 < whole[ranked].sum() < network.n_links - training.n_links
    expected = average_precision_score(whole[ranked], (kept @ kept)[ranked])
    summary = held_out_links(network, "common-neighbours", splits=1).summary
    assert summary["average_precision"][0] == pytest.approx(expected)


def test_a_hidden_link_leaves_no_trace_in_any_direction_or_layer():
    sources, targets, _ = PLANTED.pairs()
    forward, back = (
        Network.from_indices(120, *ends, directed=True)
        for ends in ((sources, targets), (targets, sources))
    )

    def peek(training):
        seen = sum(adjacency.to_matrix(layer).toarray() for layer in training.layers.values())
        return lambda u, v: seen[u, v] + seen[v, u]

    network = Network.from_layers({"forward": forward, "back": back})
    assert held_out_links(network, {"peek": peek}).summary["balanced_auc"][0] == 0.5


def test_sampling_the_holes_of_a_large_network_gives_about_the_same(monkeypatch):
    network = generators.planted(50, 12, 0.5, 0.003).network
    exact = held_out_links(network, "l3", splits=1).summary["average_precision"][0]
    monkeypatch.setattr(links, "MOST_HOLES", 0)
    monkeypatch.setattr(links, "_SAMPLED_HOLES", 20_000)
    sampled = held_out_links(network, "l3", splits=1).summary["average_precision"][0]
    assert sampled != exact
    assert sampled == pytest.approx(exact, rel=0.02)


def test_an_executor_changes_nothing():
    alone = held_out_links(PLANTED, ["l3", "hac-q"], splits=2)
    with ThreadPoolExecutor(2) as pool:
        pooled = held_out_links(PLANTED, ["l3", "hac-q"], splits=2, executor=pool)
    assert alone.splits.equals(pooled.splits)
    assert alone.splits["average_precision"].n_unique() == 4


def test_the_default_beats_resource_allocation_and_states_its_precision(data):
    methods = ["learned", "resource-allocation"]
    learned, simple = held_out_links(inputs.yeast("Gavin"), methods, splits=1).summary.to_dicts()
    assert learned["average_precision"] > 1.05 * simple["average_precision"]
    assert learned["stated_precision"] == pytest.approx(learned["top_precision"], abs=0.12)


def test_the_baselines_find_planted_groups():
    truth = generators.planted(4, 10, 0.8, 0.02)
    found = Pyramid.from_labels(truth.network, [link_baselines.variational_modules(truth.network)])
    assert metrics.tree_f(found, truth) == 1
    methods = {"CMN": link_baselines.cmn, "CNM": link_baselines.cnm}
    assert held_out_links(truth.network, methods, splits=1).summary["balanced_auc"].min() > 0.8


@pytest.mark.parametrize(
    ("network", "options", "message"),
    [
        (PLANTED, {"hide": 10}, "between 0 and 1"),
        (PLANTED, {"methods": ["magic"]}, "no method 'magic'"),
        (Network.from_links("ac", "bd"), {}, "too small"),
        (Network.from_indices(9, *np.triu_indices(9, 1)), {}, "Every pair is linked"),
    ],
)
def test_what_cannot_be_tested_is_refused(network, options, message):
    with pytest.raises(InputError, match=message):
        held_out_links(network, **options)
