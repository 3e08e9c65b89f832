from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from netpyramid import Network, Pyramid
from netpyramid.enrichment import Annotations, check_levels, check_links


def paired_triangles(close, far):
    """A ring of 24 triangles. Numbers 2i and 2i + 1 share a term, and a link of weight `close`."""
    rows = [(3 * t + a, 3 * t + b, 1) for t in range(24) for a, b in combinations(range(3), 2)]
    rows += [(3 * t, (3 * t + 4) % 72, far if t % 2 else close) for t in range(24)]
    network = Network.from_indices(72, *zip(*rows, strict=True))
    known = Annotations.from_sets({i: range(6 * i, 6 * i + 6) for i in range(12)})
    return Pyramid.from_labels(network, [np.arange(72) // 3]), known


def test_the_decrease_ratio_follows_the_paper():
    links = check_links(*paired_triangles(0.9, 0.09))
    alone, together, apart = stats.hypergeom.sf([2, 5, 2], 72, 6, [3, 6, 6])
    for closeness, ratio in links["closeness", "p_decrease_ratio"].rows():
        merged = together if closeness == pytest.approx(0.1) else apart
        assert ratio == pytest.approx((alone - merged) / alone)
    assert len(links) == 24


@pytest.mark.parametrize(("close", "far", "wins"), [(0.9, 0.1, True), (0.1, 0.9, False)])
def test_the_sign_test_uses_each_module_once(close, far, wins):
    (row,) = check_levels(*paired_triangles(close, far)).rows(named=True)
    assert row["mean_p"] == pytest.approx(stats.hypergeom.sf(2, 72, 6, 3))
    assert 4 <= row["trials"] <= 24 // 4
    assert row["closer_gains_more"] == wins * row["trials"]
    assert row["sign_test_p"] == pytest.approx(0.5 ** row["trials"] if wins else 1)


def test_equally_close_links_are_no_trials():
    assert check_levels(*paired_triangles(1, 1))["trials", "sign_test_p"].row(0) == (0, None)
