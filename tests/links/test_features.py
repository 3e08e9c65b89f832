from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from netpyramid import adjacency
from netpyramid.links import features
from tests.strategies import networks


def literal(w, u, v, hub):
    """The features of v for u, in a dense network from which their link is really removed."""
    w = w.copy()
    w[u, v] = w[v, u] = 0
    a = np.sign(w)
    near, passed = np.flatnonzero(w[v]), a.sum(axis=1) <= hub
    strengths = np.where(a.any(axis=1), w.sum(axis=1), 1)
    weight, direct, degree = w[v, near], w[u, near], a.sum(axis=1)[near]
    common, triangles = ((a[end] * passed) @ a[:, near] for end in (u, v))
    norms = np.linalg.norm(w, axis=1)
    cosine = (w[u] * passed) @ w[:, near] / (norms[u] or 1) / norms[near]
    allocated = (w[u] * passed / strengths) @ w[:, near]
    shared, partners = direct > 0, max(len(near), 1)
    terms = [
        *(weight > 0, weight, weight**2),
        *(triangles / partners**2, triangles**2 / degree / partners, 1 / degree),
        *(shared, shared / degree, direct * weight / strengths[near], direct * weight),
        *(shared * cosine * weight, shared * common * triangles / degree**2),
        *(cosine * weight, cosine**2 * weight, cosine**4 * weight),
        allocated * weight / strengths[near],
        *((common / degree) ** 2, max(common / degree, default=0), common * (common - 1) / degree),
    ]
    return [np.sum(term) for term in terms]


@given(networks(max_nodes=10), st.sampled_from([3, 2000]))
def test_a_pair_is_described_as_if_it_had_no_link(network, hub):
    assume(network.n_links)
    links = features.by_rank(network.adjacency)
    w = adjacency.to_matrix(links).toarray()
    sources, targets = np.triu_indices(len(w), 1)
    with patch.object(features, "HUB", hub):
        table = features.Features(links, 1).of(sources, targets)
    for row, *ends in zip(table, sources, targets, strict=True):
        small, large = sorted(ends, key=lambda end: np.count_nonzero(w[end]))
        expected = literal(w, large, small, hub) + literal(w, small, large, hub)
        assert row == pytest.approx(expected, rel=1e-5, abs=1e-7)
