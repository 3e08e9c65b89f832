import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from netpyramid import InputError, Network, Pyramid, adjacency, build, generators, metrics
from netpyramid._run import random_stream
from netpyramid.methods.p_cliques import SWEEPS
from tests.strategies import networks

SHARES = st.sampled_from([0.2, 0.5, 0.8, 1])


def slow_p_cliques(weights, share):
    n, random = len(weights), random_stream(0)
    groups, order = random.permutation(n), random.permutation(n)
    for i in np.tile(order, SWEEPS):
        pulls = np.bincount(groups, weights[i], n)
        if pulls[groups[i]] < pulls.max():
            groups[i] = min(np.flatnonzero(pulls == pulls.max()), key=lambda group: group ^ i)
    groups = connected_components(weights * (groups[:, None] == groups))[1]
    for i in order:
        while (pulls := np.bincount(groups, weights[i], n))[groups[i]] < share * pulls.sum() - 1e-9:
            pulls[groups[i]] = 0
            groups[groups == pulls.argmax()] = groups[i]
    return groups


@given(networks(max_nodes=30, weighted=False), SHARES)
def test_agrees_with_the_slow_version(network, share):
    slow = slow_p_cliques(adjacency.to_matrix(network.adjacency).toarray(), share)
    found = build(network, "p-cliques", share=share)
    np.testing.assert_array_equal(found.labels, Pyramid.from_labels(network, [slow]).labels)


@given(st.one_of(networks(max_nodes=30), networks(directed=True)), SHARES)
def test_every_member_has_its_share_inside(network, share):
    weights = adjacency.to_matrix(network.undirected_adjacency).toarray()
    for members in build(network, "p-cliques", share=share).member_matrix().toarray():
        satisfied = weights @ members >= share * weights.sum(axis=1) * (1 - 1e-6)
        assert satisfied[members > 0].all()


def test_finds_clear_modules():
    truth = generators.planted(16, 20, 0.5, 0.005)
    assert metrics.ami(build(truth.network, "p-cliques"), truth.labels[0]) > 0.9


def test_no_links_means_no_modules():
    assert not build(Network.from_indices(3, [], []), "p-cliques").n_modules


@pytest.mark.parametrize("share", [0, 1.5, np.nan])
def test_a_bad_share_is_refused(share):
    with pytest.raises(InputError, match="share must be"):
        build(Network.from_links("a", "b"), "p-cliques", share=share)
