import math
from itertools import combinations

import numpy as np
import pytest

from netpyramid import generators
from netpyramid.methods.strata import significance
from netpyramid.methods.strata.stage import Stage


def test_a_modules_gain_and_cost_equal_sums_over_pairs():
    truth = generators.planted(3, 8, 0.8, 0.15)
    stage, labels = Stage.ground(truth.network, 0, 1), truth.labels[0].copy()
    evidence, propensity = stage.scorer(labels), stage.scorer._field.propensity
    linked = set(zip(*truth.network.pairs()[:2], strict=True))
    for module in range(3):
        seen, chance = np.zeros(3), np.zeros(3)
        for a, b in combinations(range(24), 2):
            ends_inside = int(labels[a] == module) + int(labels[b] == module)
            seen[ends_inside] += (a, b) in linked
            chance[ends_inside] += propensity[a] * propensity[b]
        assert chance.sum() == pytest.approx(len(linked))
        assert evidence.gain[module] == pytest.approx(seen @ np.log(seen / chance))
        assert evidence.cost[module] == pytest.approx(math.log(math.comb(24, 8) * 9))


def test_decoy_counts_give_the_least_rate_at_which_each_score_passes():
    scores, decoy_scores = np.array([5.0, 4, 4, 2, 1]), np.array([4.5, 2, 1.5, 1.2, 1.1, 0.5])
    rates = {
        cut: ((decoy_scores >= cut).sum() + 1) / 4 * 1.25 / (scores >= cut).sum() for cut in scores
    }
    expected = [min(rate for cut, rate in rates.items() if cut <= score) for score in scores]
    assert significance.from_decoy_counts(scores, decoy_scores, 4) == pytest.approx(expected)


def test_savings_are_corrected_for_the_number_of_searches():
    q_values = significance.from_savings(np.array([10.0, -3.0]), 5)
    assert q_values == pytest.approx([5 * math.exp(-10), 1])


def test_siblings_support_each_other_and_outliers_carry_nobody():
    chance = np.random.default_rng(0).normal(size=60)

    def passing(z_scores):
        return significance.averaged(significance.chance_of_null(z_scores, np.ones(60))) <= 0.05

    assert not passing(chance).any()
    assert passing(chance + 1.5).all()
    assert np.flatnonzero(passing(chance + 15 * (np.arange(60) < 6))).tolist() == list(range(6))
