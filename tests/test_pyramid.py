import pickle
from dataclasses import FrozenInstanceError
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netpyramid import InputError, Network, Pyramid
from tests.strategies import networks

CHAIN = Network.from_links("abcde", "bcdef", [1, 2, 3, 4, 5])


@st.composite
def stacks(draw, directed=False):
    """A network and nested partitions of it, with some nodes and groups left out."""
    network = draw(networks(directed=directed))
    leaves = np.array([draw(st.integers(0, 7)) for _ in network.nodes])
    entering = np.array([draw(st.integers(0, 1)) for _ in network.nodes])
    levels = []
    for level in range(3):
        labels = leaves >> level
        levels.append(
            np.where((entering > level) | (labels == draw(st.integers(0, 9))), -1, labels)
        )
    return network, levels


@given(stacks())
def test_modules_are_the_distinct_member_sets(stack):
    network, levels = stack
    pyramid = Pyramid.from_labels(network, levels)
    names = np.array(network.nodes)
    given_sets = {frozenset(names[x == label]) for x in levels for label in set(x) - {-1}}
    expected = {members for members in given_sets if 1 < len(members) < len(names)}
    table = pyramid.modules()
    members = {module: frozenset(pyramid.members(module)) for module in table["module"]}
    assert sorted(members.values(), key=sorted) == sorted(expected, key=sorted)
    for module, first, parent, size, *_, last in table.rows():
        larger = [other for other in members if members[other] > members[module]]
        assert parent == min(larger, key=lambda other: len(members[other]), default=None)
        assert size == len(members[module])
        for level, column in enumerate(pyramid.membership().drop("node"), 1):
            listed = set(names[column.eq_missing(module).to_numpy()])
            assert listed == (members[module] if first <= level <= last else set())


@pytest.mark.parametrize("directed", [False, True])
@given(data=st.data())
def test_horizontal_links_add_up_the_networks(directed, data):
    network, levels = data.draw(stacks(directed))
    pyramid, rows = Pyramid.from_labels(network, levels), network.links().rows()
    rows += [] if directed else [(b, a, w) for a, b, w in rows]
    expected = {}
    for level in range(1, pyramid.n_levels + 1):
        pairs = list(combinations(pyramid.modules(level)["module"], 2))
        for one, other in pairs + [pair[::-1] for pair in pairs if directed]:
            ones, others = pyramid.members(one), pyramid.members(other)
            if weight := sum(w for a, b, w in rows if a in ones and b in others):
                leaving = sum(w for a, _, w in rows if a in ones)
                entering = sum(w for _, b, w in rows if b in others)
                chance = leaving * entering / sum(w for *_, w in rows)
                expected[level, one, other] = pytest.approx((weight, weight, chance))
    assert {row[:3]: row[3:] for row in pyramid.links().rows()} == expected


def test_labels_may_be_a_mapping_with_gaps():
    pyramid = Pyramid.from_labels(CHAIN, [{"f": "x", "e": "x", "a": None, "b": float("nan")}])
    assert pyramid.membership()["level_1"].to_list() == [None] * 4 + ["M1"] * 2


@pytest.mark.parametrize(
    ("levels", "message"),
    [
        ([[0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2]], "finest to coarsest"),
        ([[0, 0]], "2 labels for 6 nodes"),
        ([{"z": 0}], "'z' has a label"),
    ],
)
def test_unusable_labels_are_refused(levels, message):
    with pytest.raises(InputError, match=message):
        Pyramid.from_labels(CHAIN, levels)


def test_a_pyramid_cannot_be_changed_even_after_pickling():
    labels = np.array([0, 0, 0, 1, 1, 1])
    made = Pyramid.from_labels(CHAIN, [labels])
    labels[0] = 1
    for pyramid in (made, pickle.loads(pickle.dumps(made))):
        assert pyramid.members("M1") == ["a", "b", "c"]
        with pytest.raises(ValueError, match="read-only"):
            pyramid.labels[0, 0] = 1
        with pytest.raises(FrozenInstanceError):
            pyramid.labels = None
