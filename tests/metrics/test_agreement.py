import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_mutual_info_score

from netpyramid import Network, Pyramid, metrics

NETWORK = Network.from_indices(12, [], [])
GROUPS = st.lists(st.frozensets(st.integers(0, 13), min_size=2), min_size=1, max_size=6)


def scorable(groups):
    cut = {group & frozenset(range(12)) for group in groups}
    return [group for group in cut if 3 <= len(group) < 12]


@given(GROUPS, GROUPS)
def test_scores_follow_their_definitions(found, gold):
    ours, theirs = scorable([*found, frozenset({0, 1, 2})]), scorable([*gold, frozenset({1, 2, 3})])
    jaccard = np.array([[len(a & b) / len(a | b) for b in theirs] for a in ours])
    match = np.array([[len(a & b) ** 2 >= len(a) * len(b) / 4 for b in theirs] for a in ours])
    precision, recall = match.any(axis=1).mean(), match.any(axis=0).mean()
    paired = jaccard[linear_sum_assignment(-jaccard)].sum()
    sides = [*found, {0, 1, 2}], [*gold, {1, 2, 3}], NETWORK
    assert metrics.tree_f(*sides) == pytest.approx(2 * paired / (len(ours) + len(theirs)))
    assert metrics.recovery(*sides) == pytest.approx(jaccard.max(axis=0).mean())
    assert metrics.complex_f(*sides) == pytest.approx(2 * precision * recall / (precision + recall))


def test_ami_takes_the_best_level_and_counts_unassigned_nodes_alone():
    known = [0] * 6 + [1] * 6
    pyramid = Pyramid.from_labels(NETWORK, [[0, 0, 1, 1] + [-1] * 8, [0] * 6 + [1] * 4 + [-1] * 2])
    expected = adjusted_mutual_info_score(known, [0] * 6 + [1] * 4 + [2, 3])
    assert metrics.ami(pyramid, known) == pytest.approx(expected)
