import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netpyramid import InputError, Network
from tests.strategies import networks


@given(networks(), st.randoms())
def test_row_order_and_swapped_ends_change_nothing(network, random):
    rows = network.links().rows()
    random.shuffle(rows)
    sources, targets, weights = ([row[i] for row in rows] for i in range(3))
    assert Network.from_links(targets, sources, weights, nodes=network.nodes[::-1]) == network


def test_whole_numbers_come_first_and_by_value():
    nodes = ("-3", "007", "7", "10", "B", "a")
    assert Network.from_links([], [], nodes=reversed(nodes)).nodes == nodes
    for numbers in ([-3, 7, 10], [10, -3, 7]):
        network = Network.from_indices(np.array(numbers), [numbers.index(10)], [numbers.index(7)])
        assert (network.nodes, network.links().rows()) == (("-3", "7", "10"), [("7", "10", 1)])


def test_layers_are_scaled_then_added():
    layers = {"x": Network.from_links("ab", "bc", [100, 300]), "y": Network.from_links("ac", "bd")}
    network = Network.from_layers(layers)
    assert network.pairs()[2].tolist() == [1.5, 1.5, 1]
    assert network.layers["x"].weights.max() == 300
    kept = network.with_links(np.array([True, False, False]))
    assert kept.links().rows() == [("a", "b", 100, "x"), ("a", "b", 1, "y")]


def test_directed_links():
    network = Network.from_links("abb", "bac", [1, 2, 4], directed=True)
    assert network.n_links == 3
    assert network.undirected_adjacency.weights.tolist() == [3, 3, 4, 4]


def test_other_nodes():
    network = Network.from_links("ab", "bc")
    assert network.positions(["c", "z"]).tolist() == [2, -1]
    assert network.on_nodes("zba") == Network.from_links("a", "b", nodes="z")


def test_a_pickled_network_is_equal_and_read_only():
    network = Network.from_links("a", "b").with_provenance({"notes": ["x"]})
    copy = pickle.loads(pickle.dumps(network))
    assert (copy, copy.provenance) == (network, network.provenance)
    with pytest.raises(ValueError, match="read-only"):
        copy.adjacency.weights[0] = 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "a"], [0], [1]), "Two nodes are named 'a'"),
        ((np.array([1, 1]), [0], [1]), "Two nodes are named '1'"),
        ((["a", ""], [0], [1]), "no name"),
        ((2, [0], [2]), "from 0 to 1"),
        ((2, [0], [1], [-1]), "Link 1 has weight -1"),
        ((2, [0], [1], [np.nan]), "Link 1 has weight nan"),
        ((2, [0, 1], [1]), "equally long"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        Network.from_indices(*arguments)
