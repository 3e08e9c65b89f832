"""The one-sided hypergeometric test and the Benjamini–Hochberg correction, in log space."""

import math

import numpy as np
from numpy.typing import ArrayLike

from netpyramid._arrays import Floats, Ints

# ln n! − (n ln n − n), for the n at which Stirling's series is not yet exact.
_REMAINDERS = np.array([0.0, *(math.lgamma(n + 1) - n * math.log(n) + n for n in range(1, 100))])


def log_p_values(overlap: ArrayLike, module: ArrayLike, term: ArrayLike, total: int) -> Floats:
    """ln P(X ≥ overlap), where X counts a term's members in a random module of the same size.

    P(X = x) = C(term, x) · C(total − term, module − x) / C(total, module).

    >>> np.exp(log_p_values([3], [4], [5], 20)).round(5)
    array([0.03199])
    """
    k, n, m = (np.asarray(counts, np.int64) for counts in (overlap, module, term))
    # Most tests repeat another's counts, so each distinct table is computed once.
    _, sizes = np.unique(n * (total + 1) + m, return_inverse=True)
    _, first, same = np.unique(sizes * (total + 1) + k, return_index=True, return_inverse=True)
    k, n, m = k[first], n[first], m[first]
    log_p = np.zeros(len(k))
    high = k * total > n * m
    log_p[high] = _log_tail(k[high], n[high], m[high], total)
    # Below the mean the short sum is the other tail: the members that the term lacks.
    low = ~high & (k > np.maximum(0, n + m - total))
    lacking = _log_tail(n[low] - k[low] + 1, n[low], total - m[low], total)
    log_p[low] = np.log1p(-np.exp(lacking))
    return log_p[same]


def log_q_values(log_p: Floats, tests: int) -> Floats:
    """Benjamini & Hochberg (1995) over a family of `tests`; those not given have p = 1.

    >>> np.exp(log_q_values(np.log([0.01, 0.04, 0.03]), 4)).round(4)
    array([0.04  , 0.0533, 0.0533])
    """
    order = np.argsort(-log_p)
    log_q = np.empty(len(log_p))
    log_q[order] = np.minimum.accumulate(
        log_p[order] + np.log(tests / np.arange(len(log_p), 0, -1))
    )
    return np.minimum(log_q, 0)


def _log_tail(k: Ints, n: Ints, m: Ints, total: int) -> Floats:
    """Add P(X = k), P(X = k + 1), … as multiples of the first, until they no longer count."""
    sums, active = np.ones(len(k)), np.arange(len(k))
    x, last = k.astype(float), np.ones(len(k))
    while len(active):
        a, b = n[active], m[active]
        last = last * (a - x) * (b - x) / ((x + 1) * (total - a - b + x + 1))
        sums[active] += last
        going = last > 1e-17 * sums[active]
        active, x, last = active[going], x[going] + 1, last[going]
    return _log_probability(k, n, m, total) + np.log(sums)


def _log_probability(k: Ints, n: Ints, m: Ints, total: int) -> Floats:
    """ln P(X = k). Differences of ln n! lose digits in a large network, so they cancel on paper."""
    rows, columns = np.array([n, n, total - n, total - n]), np.array([m, total - m, m, total - m])
    cells = np.array([k, n - k, m - k, total - n - m + k])
    excess = (cells * total - rows * columns) / (rows * columns)
    deviance = cells * np.log1p(excess, where=cells > 0, out=np.zeros(cells.shape))
    margins = _remainder(np.array([n, total - n, m, total - m])).sum(axis=0)
    return np.asarray(
        margins - _remainder(np.array([total])) - (_remainder(cells) + deviance).sum(axis=0)
    )


def _remainder(n: Ints) -> Floats:
    large = np.maximum(n, len(_REMAINDERS)).astype(float)
    series = np.log(2 * np.pi * large) / 2 + (1 / 12 - 1 / (360 * large * large)) / large
    return np.where(n < len(_REMAINDERS), _REMAINDERS.take(n, mode="clip"), series)
