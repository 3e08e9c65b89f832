import numpy as np
import pytest

from netpyramid.enrichment import Annotations, annotate
from netpyramid.io import read_go
from tests.annotated import OBO, gaf_row, pyramid_of, write


def names(sets, *levels):
    """The names of the modules, largest first."""
    return annotate(pyramid_of(300, *levels), Annotations.from_sets(sets)).names


def test_a_child_takes_the_specific_term_and_its_parent_the_broad_one():
    sets = {"proteasome": range(20), "lid": range(8), "core": range(8, 20), "cytosol": range(90)}
    assert names(sets, [range(8), range(8, 20)], [range(20)]) == ("proteasome", "core", "lid")


@pytest.mark.parametrize(
    ("inner", "outer", "expected"),
    [
        ([range(5)], range(10), ("A", "A (part)")),
        ([range(9)], range(10), ("A", "A (without 9)")),
        ([range(10)], range(12), ("A (with 10, 11)", "A")),
        ([range(10)], range(15), ("A and others", "A")),
        ([range(5), range(5, 10)], range(10), ("A", "A (part; 1, 2)", "A (part; 6, 7)")),
    ],
)
def test_modules_with_one_term_between_them_say_how_they_differ(inner, outer, expected):
    assert names({"A": range(10)}, inner, [outer]) == expected


def test_a_chain_of_parts_is_told_apart():
    found = names({"A": range(20)}, [range(6)], [range(12)], [range(20)])
    assert found == ("A", "A (part)", "A (part; 1, 2)")


def test_a_name_does_not_claim_more_than_its_terms_cover():
    assert names({"A": range(10), "B": range(10, 18)}, [range(50)]) == ("A + B and others",)
    assert names({"pair": range(2)}, [range(20)]) == (None,)


def test_a_mixed_module_is_named_for_two_parts_and_not_twice_for_one():
    sets = {"A": range(10), "almost A": range(9), "B": range(10, 18)}
    assert names(sets, [range(22)]) == ("A + B",)


def test_a_module_of_nearly_all_nodes_is_not_named_for_a_common_term():
    known = Annotations.from_sets({"nucleus": range(1500)})
    named = annotate(pyramid_of(3000, [range(2900)]), known)
    assert (len(named.tables["enrichment"]), named.names) == (1, (None,))


def test_of_terms_with_the_same_nodes_the_deepest_names_the_module(tmp_path):
    gaf = write(tmp_path, "a.gaf", *(gaf_row(str(node)) for node in range(6)))
    go = read_go(write(tmp_path, "go.obo", OBO), gaf)
    assert annotate(pyramid_of(50, [range(6)]), go).names == ('small "thing"',)


def test_random_modules_stay_unnamed_even_if_the_table_keeps_every_row():
    random = np.random.default_rng(0)
    sets = {term: random.choice(300, 10, replace=False) for term in range(200)}
    pyramid = pyramid_of(300, np.arange(300).reshape(60, 5))
    assert annotate(pyramid, Annotations.from_sets(sets), fdr=1).names.count(None) >= 57
