from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm
from scipy.sparse.csgraph import connected_components, laplacian
from sklearn.metrics import adjusted_mutual_info_score

from netpyramid import InputError, Network, adjacency, build, generators, load, metrics
from netpyramid._kernels.diffusion import exchange, find_winners
from netpyramid.methods.ivd import _diffusion, diffuse
from tests.strategies import networks, ring_of_cliques


def exponential(network, diffusion):
    links = network.undirected_adjacency
    weights = adjacency.to_matrix(links).toarray() / (
        links.weights.mean() if network.n_links else 1
    )
    return expm(-diffusion * laplacian(weights))


@given(st.one_of(networks(), networks(directed=True)), st.sampled_from([0.001, 0.1, 2, 30]))
def test_the_expectation_is_scipys_exponential(network, diffusion):
    np.testing.assert_allclose(
        diffuse(network, diffusion), exponential(network, diffusion), atol=2e-5
    )


def test_large_networks_get_a_projection_of_it():
    network = generators.noise(600, 2000, skew=0.9)
    expected = exponential(network, 1) @ _diffusion.starting_vectors(600, seed=4)
    np.testing.assert_allclose(diffuse(network, 1, seed=4), expected, atol=2e-5)


def test_the_sampler_converges_as_the_step_shrinks():
    sources, targets, _ = generators.planted(4, 10, 0.5, 0.05).network.pairs()
    network = Network.from_indices(40, sources, targets, 1 + sources % 3)
    exact = exponential(network, 0.1)
    errors = [
        np.linalg.norm(diffuse(network, 0.1, step=step) - exact) / np.linalg.norm(exact)
        for step in (1e-2, 1e-3, 1e-4, 1e-5)
    ]
    assert (np.divide(errors[1:], errors[:-1]) < 0.5).all()
    assert errors[-1] < 0.005


def test_an_exchange_moves_both_ends():
    vectors = np.eye(3, dtype=np.float32)
    exchange(vectors, *np.array([[0, 1], [1, 2]], np.int32), 0.25)
    assert (vectors * 16).tolist() == [[12, 4, 0], [3, 9, 4], [1, 3, 12]]


@given(networks(), st.integers(2, 6), st.integers(0, 99))
def test_the_winner_is_the_most_similar_candidate(network, side, seed):
    random, n = np.random.default_rng(seed), network.n_nodes
    vectors, codebook = (random.integers(-3, 4, (rows, 5), np.int16) for rows in (n, side**2))
    units, winners = random.integers(side**2, size=(2, n), dtype=np.int32)
    indptr, indices, _ = network.adjacency
    find_winners(vectors, codebook, side, indptr, indices, units, winners, 0, n)
    places = np.array(np.divmod(np.arange(side**2), side)).T
    for i in range(n):
        around = np.flatnonzero(abs(places - places[units[i]]).max(axis=1) <= 1)
        candidates = np.union1d(around, units[indices[indptr[i] : indptr[i + 1]]])
        assert winners[i] == candidates[(codebook[candidates] @ vectors[i]).argmax()]


@pytest.mark.parametrize("seed", range(100, 104))
def test_the_first_level_finds_clear_modules(seed):
    truth = generators.planted(16, 20, 0.5, 0.005, seed=seed)
    pyramid = build(truth.network, "ivd")
    assert adjusted_mutual_info_score(pyramid.labels[0], truth.labels[0]) >= 0.9


def test_upper_levels_find_the_planted_ones_and_modules_are_connected():
    truth = generators.nested()
    pyramid = build(truth.network, "ivd")
    assert metrics.ami(pyramid, truth.labels[1]) > 0.85
    assert metrics.ami(pyramid, truth.labels[2]) > 0.85
    matrix = adjacency.to_matrix(truth.network.adjacency)
    for members in pyramid.member_matrix().toarray().astype(bool):
        assert connected_components(matrix[members][:, members])[0] == 1


def test_a_node_between_two_modules_has_a_share_in_the_other():
    rows = [*combinations("ABCDEX", 2), *combinations("FGHIJX", 2)]
    pyramid = build(Network.from_links(*zip(*rows, strict=True)), "ivd")
    ((node, module, share),) = pyramid.overlaps().rows()
    assert node == "X"
    assert len(pyramid.members(module)) == 5
    assert 0.25 <= share <= 0.5


def test_each_level_at_least_halves_the_one_below():
    rows = ring_of_cliques(300, 5) + [(1500, node) for node in range(0, 1500, 7)]
    pyramid = build(Network.from_indices(1501, *np.transpose(rows)), "ivd")
    counts = [len(np.unique(level)) for level in pyramid.labels]
    assert len(counts) > 2
    assert (np.divide(counts[1:], counts[:-1]) <= 0.5).all()


def test_a_clique_is_not_split():
    assert not build(Network.from_indices(12, *np.triu_indices(12)), "ivd").n_modules


def test_threads_and_weight_unit_change_nothing(monkeypatch):
    monkeypatch.setattr(_diffusion, "ROWS_PER_CHUNK", 100)
    sources, targets, _ = generators.nested().network.pairs()
    one, two = (
        build(
            Network.from_indices(640, sources, targets, (1 + sources % 3) * unit), "ivd", threads=t
        )
        for unit, t in [(1, 1), (1e-200 / 7, 2)]
    )
    np.testing.assert_array_equal(one.embedding, two.embedding)
    np.testing.assert_array_equal(one.labels, two.labels)
    assert one.overlaps().equals(two.overlaps())


def test_components_and_isolated_nodes():
    pyramid = build(Network.from_links("abcdefy", "bcaefdy", nodes="z"), "ivd")
    assert pyramid.membership()["level_1"].to_list() == ["M1"] * 3 + ["M2"] * 3 + [None] * 2
    assert not build(Network.from_indices(3, [], []), "ivd").n_modules


@pytest.mark.parametrize(
    "option",
    [{"diffusion": 0}, {"diffusion": np.nan}, {"step": 0.9}, {"map_side": 1}, {"map_side": 10**6}],
)
def test_bad_options_are_refused(option):
    with pytest.raises(InputError, match="must be"):
        build(Network.from_links("ab", "bc"), "ivd", **option)


def test_the_papers_settings_from_the_command_line(cli, tmp_path):
    (tmp_path / "ring.txt").write_text("".join(f"{a} {b}\n" for a, b in ring_of_cliques(6, 6)))
    options = "--method=ivd", "--diffusion=0.1", "--step=0.001", "--map-side=3", "--no-report"
    status, _, notes = cli("build", tmp_path / "ring.txt", "-o", tmp_path / "out", *options)
    pyramid = load(tmp_path / "out")
    assert status == 0
    assert "a = 0.1; map of 3 × 3" in notes
    np.testing.assert_array_equal(pyramid.embedding, diffuse(pyramid.network, 0.1, step=0.001))
