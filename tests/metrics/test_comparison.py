import pytest

from netpyramid import InputError
from netpyramid.metrics import best_matches, compare
from tests.annotated import pyramid_of

PYRAMID = pyramid_of(12, [range(4), range(4, 7), range(7, 10)])


def test_scores_against_known_groups():
    (row,) = compare(PYRAMID, iter([range(4), [4, 5, 6, 11, "absent"]])).rows(named=True)
    expected = {"tree_f": 2 * 1.75 / 5, "recovery": 1.75 / 2, "support": 1.75 / 3, "complex_f": 0.8}
    assert row == pytest.approx({"modules": 3, "groups": 2, **expected})


def test_each_module_gets_its_best_match():
    matches = best_matches(PYRAMID, pyramid_of(12, [range(3), range(3, 7)]))
    assert matches["match", "jaccard"].rows() == [("M2", 0.75), ("M1", 0.75), (None, None)]


def test_no_modules_score_nothing():
    assert compare(pyramid_of(12), PYRAMID).row(0) == (0, 3, 0, 0, 0, 0)


def test_no_shared_node_is_an_error():
    with pytest.raises(InputError, match=r"0, 1, 2.*TP53"):
        compare(PYRAMID, {"x": ["TP53"]})
