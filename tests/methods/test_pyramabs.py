import tracemalloc

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.inputs import YEAST
from netpyramid import InputError, Network, Pyramid, adjacency, build, generators, metrics
from netpyramid.methods.pyramabs import _backbone, _proximity, proximity
from tests.methods import pyramabs_by_the_paper as paper
from tests.strategies import networks, ring_of_cliques

ANY_NETWORK = st.one_of(networks(), networks(directed=True), networks(weighted=False))


def dense(network):
    return adjacency.to_matrix(network.adjacency).toarray()


def modular(seed):
    """Loose groups of about five, directed or not, with equal, few or very uneven weights."""
    random = np.random.default_rng(seed)
    n = random.integers(20, 50)
    group = random.integers(n // 5, size=n)
    chance = np.where(group[:, None] == group, random.uniform(0.2, 0.7), random.uniform(0, 0.05))
    ends = np.nonzero(random.random((n, n)) < chance)
    count = len(ends[0])
    weights = [None, random.integers(1, 4, count), random.lognormal(0, 2, count)][seed % 3]
    return Network.from_indices(n, *ends, weights, directed=bool(seed % 2))


def assert_follows_the_paper(network, threshold):
    pyramid = build(network, "pyramabs", threshold=threshold)
    levels = paper.pyramabs(dense(network), threshold)
    expected = Pyramid.from_labels(network, [labels for labels, _ in levels])
    np.testing.assert_array_equal(pyramid.labels, expected.labels)

    forest = paper.backbone(paper.z_filter(paper.proximity(dense(network)), threshold))
    found = pyramid.backbone().filter(level=0).rows()
    assert {(int(i), int(j)): weight for _, i, j, weight in found} == pytest.approx(
        {(i, j): weight for weight, i, j in forest}
    )
    for level, (labels, means) in enumerate(levels, 1):
        number = dict(zip(labels, pyramid.labels[level - 1], strict=True))
        means = means if network.directed else (means + means.T) / 2
        links = {
            (f"M{number[a] + 1}", f"M{number[b] + 1}"): means[a, b]
            for a, b in np.argwhere(means)
            if min(number[a], number[b]) >= 0 and (network.directed or number[a] < number[b])
        }
        assert {row[1:3]: row[3] for row in pyramid.links(level).rows()} == pytest.approx(links)


@given(ANY_NETWORK)
def test_proximity_follows_the_paper(network):
    np.testing.assert_allclose(proximity(network).toarray(), paper.proximity(dense(network)))


@given(ANY_NETWORK, st.sampled_from([0, 0, -2, 0.5]))
def test_small_pyramids_follow_the_paper(network, threshold):
    assert_follows_the_paper(network, threshold)


@pytest.mark.parametrize("seed", range(30))
def test_modular_pyramids_follow_the_paper(seed, monkeypatch):
    for module in (_proximity, _backbone):
        monkeypatch.setattr(module, "STEPS_PER_CHUNK", 200)
    assert_follows_the_paper(modular(seed), [0, 0, -2, -0.1, 0.5][seed % 5])


def test_pairs_without_a_link_can_be_in_the_backbone():
    unlinked = 0
    for seed in range(1, 120, 2):
        network = modular(seed)
        links = dense(network) + dense(network).T
        forest = paper.backbone(paper.z_filter(paper.proximity(dense(network)), -2))
        if any(links[i, j] == 0 for _, i, j in forest):
            unlinked += 1
            assert_follows_the_paper(network, -2)
    assert unlinked >= 3


def test_karate_club_has_four_modules_within_two():
    network = Network.from_links(*zip(*nx.karate_club_graph().edges, strict=True))
    assert repr(build(network, "pyramabs")) == "<Pyramid: 34 nodes, modules by level 4, 2>"


def test_finds_the_three_planted_levels():
    truth = generators.nested(seed=3)
    pyramid = build(truth.network, "pyramabs")
    assert min(metrics.ami(pyramid, level) for level in truth.labels) > 0.95


def test_threads_and_weight_unit_change_nothing(monkeypatch):
    monkeypatch.setattr(_proximity, "STEPS_PER_CHUNK", 5000)
    sources, targets, _ = generators.nested().network.pairs()
    weights = np.random.default_rng(0).integers(1, 4, len(sources))
    one, two, scaled = (
        build(Network.from_indices(640, sources, targets, weights * unit), "pyramabs", threads=t)
        for unit, t in [(1, 1), (1, 2), (1e-200 / 7, 2)]
    )
    assert one.links().equals(two.links())
    np.testing.assert_array_equal(one.labels, scaled.labels)
    np.testing.assert_allclose(one.own_links.weight * 1e-200 / 7, scaled.own_links.weight)


def test_near_ties_are_ties():
    ring = np.arange(12), np.roll(np.arange(12), 1)
    even, uneven = (
        build(Network.from_indices(12, *ring, [1, other] * 6), "pyramabs")
        for other in (1, 1 + 1e-15)
    )
    assert even.n_modules
    np.testing.assert_array_equal(even.labels, uneven.labels)


def test_components_and_isolated_nodes():
    pyramid = build(Network.from_links("abcdefy", "bcaefdy", nodes="z"), "pyramabs")
    assert pyramid.membership()["level_1"].to_list() == ["M1"] * 3 + ["M2"] * 3 + [None] * 2


@pytest.mark.parametrize("n", [0, 1, 3])
def test_no_links_means_no_modules(n):
    network = Network.from_indices(n, [], [])
    pyramid = build(network, "pyramabs")
    assert pyramid.n_modules == len(pyramid.backbone()) == proximity(network).nnz == 0


def test_weights_far_apart_stay_finite():
    network = Network.from_links("abcdefc", "bcaefdd", [1e300, 1, 1e-300, 5, 1e300, 2, 1])
    assert np.isfinite(proximity(network).data).all()
    assert np.isfinite(build(network, "pyramabs", threshold=-2).backbone_links.weight).all()


def test_memory_follows_the_links_not_a_hubs_pairs():
    rows = ring_of_cliques(4000, 5) + [(20_000, node) for node in range(0, 20_000, 2)]
    network = Network.from_indices(20_001, *np.transpose(rows))
    build(generators.nested().network, "pyramabs")
    tracemalloc.start()
    pyramid = build(network, "pyramabs", threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert pyramid.n_modules
    assert peak < 150e6


def test_a_threshold_must_be_a_number():
    with pytest.raises(InputError, match="z-score"):
        build(modular(0), "pyramabs", threshold=float("nan"))


@pytest.mark.parametrize("name", ["Krogan core", "Collins"])
def test_shuffled_rows_give_the_same_tables(name, cli, data, tmp_path):
    rows = [line.split() for line in (data / YEAST[name]).read_text().splitlines()]
    np.random.default_rng(0).shuffle(rows)
    (tmp_path / "shuffled.txt").write_text("".join(f"{b}\t{a}\t{w}\n" for a, b, w in rows))
    for file, folder in [(data / YEAST[name], "one"), (tmp_path / "shuffled.txt", "two")]:
        assert (
            cli("build", file, "-o", tmp_path / folder, "--method=pyramabs", "--no-report")[0] == 0
        )
    for table in ("membership.tsv", "modules.tsv", "links.tsv", "backbone.tsv"):
        assert (tmp_path / "one" / table).read_bytes() == (tmp_path / "two" / table).read_bytes()
