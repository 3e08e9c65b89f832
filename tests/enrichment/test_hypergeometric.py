import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from netpyramid.enrichment.hypergeometric import log_p_values, log_q_values


def exact_log_p(k, n, m, total):
    ways = sum(math.comb(m, x) * math.comb(total - m, n - x) for x in range(k, min(n, m) + 1))
    return math.log(ways) - math.log(math.comb(total, n))


def test_every_small_table_is_exact():
    total = 12
    tables = [
        (k, n, m)
        for n in range(total + 1)
        for m in range(total + 1)
        for k in range(max(0, n + m - total), min(n, m) + 1)
    ]
    expected = [exact_log_p(*table, total) for table in tables]
    assert log_p_values(*zip(*tables, strict=True), total) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("total", [150, 6000, 20_000])
def test_p_values_agree_with_scipy(total):
    random = np.random.default_rng(total)
    n, m = (total ** random.random((2, 500))).astype(int)
    k = random.hypergeometric(m, total - m, n) + random.integers(0, 6, 500)
    k = np.minimum(k, np.minimum(n, m))
    expected = stats.hypergeom.sf(k - 1, total, m, n)
    assert np.exp(log_p_values(k, n, m, total)) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "table", [(400, 400, 400, 6000), (3, 40, 900, 10**7), (20, 50, 5 * 10**6, 10**7)]
)
def test_digits_survive_underflow_and_large_networks(table):
    k, n, m, total = table
    assert log_p_values([k], [n], [m], total)[0] == pytest.approx(exact_log_p(*table), abs=1e-10)


@given(
    st.lists(st.sampled_from([1e-9, 0.01, 0.5]) | st.floats(1e-6, 1), min_size=1),
    st.integers(0, 50),
)
def test_q_values_count_the_tests_that_are_not_given(p, unlisted):
    expected = stats.false_discovery_control(p + [1] * unlisted)[: len(p)]
    assert np.exp(log_q_values(np.log(p), len(p) + unlisted)) == pytest.approx(expected)
