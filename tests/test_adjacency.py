from collections import defaultdict
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netpyramid import adjacency
from tests.strategies import networks

RULES = {"max": max, "min": min, "sum": sum, "mean": mean}
node = st.integers(0, 7)
rows = st.lists(st.tuples(node, node, st.sampled_from([0.0, 0.1, 0.7, 3.0])), max_size=40)


def from_rows(rows, weighted=True, **options):
    ends = np.array([row[:2] for row in rows], np.int32).reshape(-1, 2).T
    weights = np.array([row[2] for row in rows]) if weighted else None
    return adjacency.from_pairs(8, *ends, weights, **options)


@given(rows, st.booleans(), st.booleans(), st.sampled_from(list(RULES)))
def test_from_pairs_equals_a_dictionary(rows, weighted, directed, repeats):
    weights = defaultdict(list)
    for a, b, w in rows:
        if a != b and (w or not weighted):
            for pair in [(a, b)] if directed else [(a, b), (b, a)]:
                weights[pair].append(w if weighted else 1)
    links = from_rows(rows, weighted, directed=directed, repeats=repeats)
    assert list(zip(adjacency.row_of_each_link(links), links.indices, strict=True)) == sorted(
        weights
    )
    assert links.weights == pytest.approx([RULES[repeats](weights[p]) for p in sorted(weights)])
    assert [array.dtype for array in links] == [np.int64, np.int32, np.float64]
    assert not any(array.flags.writeable for array in links)


@given(rows)
def test_sums_do_not_depend_on_row_order(rows):
    forward, backward = (from_rows(order, repeats="sum") for order in (rows, rows[::-1]))
    assert np.array_equal(forward.weights, backward.weights)


@pytest.mark.parametrize("scale", [1, 2**56, 2**60])
def test_argsort_with_and_without_room_for_positions(scale):
    keys = np.random.default_rng(0).integers(8, size=20) * scale
    assert np.array_equal(keys[adjacency._argsort(keys)], np.sort(keys))


def test_the_caller_s_arrays_are_left_alone():
    given = np.array([2, 0]), np.array([1, 1]), np.array([1.0, 2.0])
    adjacency.from_pairs(3, *given, directed=True)
    assert [array.tolist() for array in given] == [[2, 0], [1, 1], [1, 2]]
    assert all(array.flags.writeable for array in given)


@given(networks())
def test_pairs_round_trip_and_units_cancel(network):
    links = network.adjacency
    again = adjacency.from_pairs(network.n_nodes, *adjacency.to_pairs(links, directed=False))
    assert all(map(np.array_equal, links, again))
    scaled = links._replace(weights=links.weights * 1024)
    assert np.array_equal(adjacency.unit_free(scaled).weights, adjacency.unit_free(links).weights)
