import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from netpyramid import InputError
from netpyramid.dynamics import best_matching
from netpyramid.dynamics.matching import match_tracks
from tests.histories import history


def test_belief_propagation_equals_the_exact_assignment():
    random = np.random.default_rng(0)
    for _ in range(200):
        shape = random.integers(1, 25, 2)
        weights = (random.random(shape) - random.choice([0, 0.5, 0.9])) * 10.0 ** random.integers(
            -9, 9
        )
        rows, columns = linear_sum_assignment(weights.clip(0), maximize=True)
        worthwhile = weights[rows, columns] > 0
        found = best_matching(weights)
        assert np.array_equal(found, (rows[worthwhile], columns[worthwhile]))


def test_ties_give_a_whole_matching():
    assert np.array_equal(best_matching(np.ones((3, 3))), [[0, 1, 2], [0, 1, 2]])
    assert np.size(best_matching(np.zeros((2, 0)))) == 0
    with pytest.raises(InputError, match="finite"):
        best_matching([[np.nan]])


@pytest.mark.parametrize(
    "rows",
    [
        ["aaaabbb", "aaaa...", "aaaabbb"],
        ["aaaabbb", "aaaaaaa", "aaaaaaa", "aaaabbb"],
        ["aaaa......", ".aaaa.....", "..aaaa....", "...aaaa...", "....aaaa..", ".....aaaa."],
        ["aaaaaaaabb", "aa      bb", "      aabb", "aaaaaaaabb"],
        ["aaabbbccc", "defdefdef", "aaabbbccc"],
    ],
)
def test_tracks_keep_their_ids_whatever_the_numbers_of_the_modules(rows):
    truth = history(rows)
    reversed_numbers = [
        np.where(row >= 0, np.unique(-row[row >= 0]).searchsorted(-row), -1) for row in truth.labels
    ]
    assert np.array_equal(match_tracks(np.array(reversed_numbers), truth.present), truth.labels)
