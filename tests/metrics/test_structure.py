from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netpyramid import Network, adjacency, generators, metrics
from netpyramid.metrics import structure
from tests.strategies import networks


def by_networkx(network):
    graph = nx.empty_graph(network.n_nodes)
    graph.add_edges_from(zip(*network.pairs()[:2], strict=True))
    paths = [d for _, row in nx.all_pairs_shortest_path_length(graph) for d in row.values() if d]
    return {
        "components": nx.number_connected_components(graph),
        "diameter": max(paths, default=None),
        "mean_path_length": np.mean(paths) if paths else None,
        "clustering": nx.average_clustering(graph),
    }


def assert_agrees(network):
    found, expected = metrics.statistics(network)._asdict(), by_networkx(network)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["paths_sampled_from"] is found["clustering_sampled_from"] is None


@given(st.one_of(networks(), networks(directed=True)))
def test_agrees_with_networkx(network):
    assert_agrees(network)


def test_agrees_with_networkx_over_many_searches():
    assert_agrees(generators.noise(300, 500, skew=0.6))


def test_samples_are_close_and_say_so(monkeypatch):
    network = generators.nested().network
    exact = metrics.statistics(network)
    for limit in ("EXACT_PATHS", "SAMPLED_PATHS", "EXACT_CLUSTERING", "SAMPLED_CLUSTERING"):
        monkeypatch.setattr(structure, limit, 0)
    monkeypatch.setattr(structure, "FEWEST_SAMPLED_NODES", 200)
    sampled = metrics.statistics(network, threads=2)
    assert sampled == metrics.statistics(network, threads=1)
    assert (sampled.paths_sampled_from, sampled.clustering_sampled_from) == (64, 200)
    assert sampled.mean_path_length == pytest.approx(exact.mean_path_length, rel=0.03)
    assert sampled.clustering == pytest.approx(exact.clustering, rel=0.06)
    path = Network.from_indices(999, np.arange(998), np.arange(1, 999))
    assert metrics.statistics(path).diameter == 998


@pytest.mark.parametrize(("n", "count"), [(0, 0), (1, 0), (2, 1), (9, 36), (9, 35), (500, 3000)])
def test_random_links_are_as_many_as_asked(n, count):
    links = structure.random_links(n, count, np.random.default_rng(0))
    assert len(links.indptr) == n + 1
    assert len(adjacency.to_pairs(links, directed=False)[0]) == len(links.indices) / 2 == count


def test_random_links_favour_no_pair():
    random, drawn = np.random.default_rng(0), Counter()
    for _ in range(600):
        pairs = adjacency.to_pairs(structure.random_links(10, 9, random), directed=False)[:2]
        drawn.update(zip(*pairs, strict=True))
    assert len(drawn) == 45
    assert 85 < min(drawn.values()) <= max(drawn.values()) < 155


def test_a_random_network_has_the_clustering_of_its_density():
    network = generators.nested().network
    random = metrics.random_statistics(network)
    assert (random.nodes, random.links) == (640, network.n_links)
    assert random.clustering == pytest.approx(network.n_links / (640 * 639 / 2), rel=0.15)
