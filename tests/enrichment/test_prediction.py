import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from netpyramid import Network, Pyramid
from netpyramid.enrichment import Annotations, propose_functions
from netpyramid.generators import nested
from netpyramid.io import read_go
from tests.annotated import OBO, gaf_row, write
from tests.strategies import networks, ring_of_cliques


def cliques(count, size):
    network = Network.from_links(*zip(*ring_of_cliques(count, size), strict=True))
    return Pyramid.from_labels(network, [np.arange(count * size) // size])


def test_modules_recover_hidden_labels_that_neighbours_alone_miss():
    truth = nested((4, 4, 4, 4))
    labels = truth.labels[0]
    shown = [node for node in range(640) if node % 5]
    known = Annotations.from_sets({m: [n for n in shown if labels[n] == m] for m in set(labels)})

    def accuracy(pyramid):
        table = propose_functions(pyramid, known, 0)
        assert {int(node) for node in table["node"]} == set(range(0, 640, 5))
        return np.mean([labels[int(n)] == int(term) for n, term in table["node", "term"].rows()])

    assert accuracy(truth) > 0.9 > 0.8 > accuracy(Pyramid.from_labels(truth.network, []))


def test_confidence_grows_with_agreement():
    rest = {"rest": range(20, 100)}
    sets = {"A": range(1, 10), "B": range(11, 17), "C": range(17, 20), **rest}
    table = propose_functions(cliques(10, 10), Annotations.from_sets(sets))
    assert table["node", "module", "term"].rows() == [("0", "M1", "A"), ("10", "M2", "B")]
    assert table["confidence"][0] > 0.8 > table["confidence"][1]


def test_a_sparse_list_is_not_spread_over_a_module():
    assert propose_functions(cliques(10, 10), Annotations.from_sets({"pair": [1, 2]})).is_empty()


def test_an_ontology_gives_its_specific_term_and_a_root_counts_as_unknown(tmp_path):
    terms = [6] + [1] * 9 + [3] * 40
    gaf = write(tmp_path, "a.gaf", *(gaf_row(str(n), term) for n, term in enumerate(terms)))
    table = propose_functions(cliques(5, 10), read_go(write(tmp_path, "go.obo", OBO), gaf))
    assert table["node", "term", "symbol"].rows() == [("0", "GO:0000001", "0sym")]


@given(networks(), st.sets(st.integers(0, 13)))
def test_confidences_are_shares_whatever_the_unit_of_weight(network, nodes):
    known = Annotations.from_sets({"T": {0, *nodes}})
    sources, targets, weights = network.pairs()
    scaled = Network.from_indices(network.n_nodes, sources, targets, 1000 * weights)
    labels = [np.arange(network.n_nodes) // 3]
    one, other = (
        propose_functions(Pyramid.from_labels(n, labels), known, 0) for n in (network, scaled)
    )
    assert one.equals(other)
    assert one["confidence"].is_between(0, 1).all()
