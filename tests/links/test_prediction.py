import tracemalloc

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given

from netpyramid import InputError, Network, Pyramid, adjacency, generators
from netpyramid.links import evidence, learned, perceptron, predict, score_pairs
from tests.strategies import networks, ring_of_cliques

SIMPLE = "resource-allocation"


@pytest.fixture(autouse=True)
def _short_training(monkeypatch):
    monkeypatch.setattr(perceptron, "STEPS", (300, 300))


def cliques_without(missing):
    rows = [row for row in ring_of_cliques(12, 8) if row not in missing]
    return Network.from_indices(96, *zip(*rows, strict=True))


def test_the_gaps_in_cliques_come_first_and_little_is_claimed_for_the_rest():
    gaps = [(2, 3), (12, 15), (42, 44)]
    table = predict(cliques_without(gaps), top=30)
    assert sorted((int(a), int(b)) for a, b, *_ in table.head(3).rows()) == gaps
    assert table["score"][2] > 0.5 > 0.05 > table["score"][3]
    assert table["expected_precision"][-1] == pytest.approx(table["score"].mean())


def test_noise_gets_no_confident_proposal():
    assert predict(generators.noise(600, 3000))["expected_precision"][-1] < 0.02


@pytest.mark.parametrize("scorer", ["learned", SIMPLE, "l3", "blocks"])
def test_row_order_units_threads_and_self_links_change_nothing(scorer, monkeypatch):
    monkeypatch.setattr(learned, "CANDIDATES", 1000)
    truth = generators.planted(15, 12, 0.5, 0.01)
    random = np.random.default_rng(0)
    links = truth.network.links().with_columns(weight=random.random(truth.network.n_links))
    loops = pl.DataFrame({"source": ["7", "-1"], "target": ["7", "-1"], "weight": [9.0, 9.0]})
    other = pl.concat([links, loops]).reverse().select("target", "source", pl.col("weight") * 37)
    labels = dict(zip(truth.network.nodes, truth.labels[0].tolist(), strict=True))
    tables = []
    for rows, threads in ((links, 1), (other, 3)):
        network = Network.from_links(*rows.get_columns())
        pyramid = Pyramid.from_labels(network, [labels])
        tables.append(predict(network, pyramid, top=300, scorer=scorer, threads=threads))
    assert tables[0].equals(tables[1])
    assert tables[0]["score"].is_sorted(descending=True)
    assert (
        len(tables[0].unique(["source", "target"]).join(links, ["source", "target"], "anti")) == 300
    )


def test_given_pairs_get_the_scores_that_predict_gives():
    network = generators.planted(8, 12, 0.5, 0.02).network
    best = predict(network, top=20)
    again = score_pairs(network, best["target"], best["source"])
    assert again["score"].to_list() == pytest.approx(best["score"].to_list(), rel=1e-5)
    assert again["partners"].equals(best["partners"])


def test_pairs_that_cannot_be_scored_keep_their_rows(caplog):
    network = Network.from_links("abc", "bcd")
    table = score_pairs(network, "aazb", "caab", scorer="common-neighbours")
    assert table["score"].to_list() == [1, None, None, None]
    assert "'z'" in caplog.text
    with pytest.raises(InputError, match="lacks 'x', 'y'"):
        score_pairs(network, "x", "y")


def test_a_link_in_any_layer_or_direction_is_known():
    layers = {
        "one": Network.from_links("ab", "bc", directed=True),
        "two": Network.from_links("cd", "ac", directed=True),
    }
    table = predict(Network.from_layers(layers), scorer=SIMPLE)
    assert table.select("source", "target").sort("source").rows() == [("a", "d"), ("b", "d")]


def test_too_few_links_to_learn_from_claim_no_precision(caplog):
    network = Network.from_links("ABADEDC", "BCCEFFD")
    assert predict(network).equals(predict(network, scorer=SIMPLE))
    assert "Too few links" in caplog.text


@pytest.mark.parametrize("scorer", ["learned", SIMPLE, "diffusion", "blocks"])
def test_a_complete_network_has_nothing_to_propose(scorer):
    network = Network.from_indices(12, *np.triu_indices(12, 1))
    table = predict(network, Pyramid.from_labels(network, []), top=10**30, scorer=scorer)
    assert table.is_empty()
    assert table.columns[:3] == ["source", "target", "score"]


@given(networks(max_nodes=9))
def test_evidence_names_the_shared_partners_with_the_fewest_links(network):
    assume(network.n_links)
    linked = adjacency.to_matrix(network.adjacency).toarray() > 0
    sources, targets = np.tril_indices(network.n_nodes, -1)[::-1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evidence, "NAMED_PARTNERS", 2)
        table = evidence.partners(network, sources, targets)
    for u, v, row in zip(sources, targets, table.rows(), strict=True):
        shared = sorted(np.flatnonzero(linked[u] & linked[v]), key=lambda a: linked[a].sum())
        assert row == (len(shared), ", ".join(map(str, shared[:2])) or None)


def test_evidence_names_the_smallest_common_module():
    network = Network.from_links("abcde", "bcdef")
    pyramid = Pyramid.from_labels(network, [[0, 0, 0, 1, 1, 2], [0, 0, 0, 0, 0, 1]])
    table = score_pairs(network, "aaa", "cdf", pyramid, scorer=SIMPLE)
    assert table.select("module", "module_size").rows() == [("M2", 3), ("M1", 5), (None, None)]


@pytest.mark.parametrize("scorer", ["learned", SIMPLE, "blocks"])
def test_memory_does_not_follow_the_pairs_around_a_hub(scorer):
    rows = ring_of_cliques(1200, 5) + [(6000, node) for node in range(6000)]
    network = Network.from_indices(6001, *zip(*rows, strict=True))
    pyramid = Pyramid.from_labels(network, [])
    predict(cliques_without([]))  # Loads the kernels.
    tracemalloc.start()
    table = predict(network, pyramid, top=1000, scorer=scorer, threads=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(table) == 1000
    assert peak < 4 * 6000**2 / 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top": 0}, "1 or more"),
        ({"scorer": "magic"}, "Choose from learned"),
        ({"scorer": "blocks"}, "needs a pyramid"),
        ({"scorer": "tree", "pyramid": Pyramid.from_labels(cliques_without([]), [])}, "merge tree"),
        ({"pyramid": generators.planted(2, 5, 1, 0)}, "same nodes"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        predict(cliques_without([]), **options)
