"""From scores on a network and on its decoys to q-values."""

import numpy as np
from scipy.special import logsumexp

from netpyramid._arrays import Floats, Ints, sums

# Real modules stand most of a deviation above chance; a smaller shift could be a decoy's flaw.
_SHIFTS = 1.5 ** np.arange(-1, 12)
_NULL_SHARES = np.array([0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999, 1])
# Groups found together are usually all real or all chance.
_NULL_SHARE_PRIOR = np.array([20, 1, 1, 1, 1, 1, 1, 1, 27]) / 54
# Decoys of very regular networks vary less than the fit of their scores errs.
_FIT_ERROR, _LEAST_SPREAD = 0.07, (0.3, 0.7)
# Counts from a few decoys are right only on average; this keeps most runs under the stated rate.
_MARGIN = 1.25
_TAIL_FREEDOM = 10
_BORROWED_FREEDOM = 10


def step_up(bounds: Floats, scores: Floats) -> Floats:
    """q-values, given for each score the expected number of false scores at least as high."""
    order = np.argsort(scores)
    at_least = len(scores) - np.searchsorted(scores[order], scores[order])
    q_values = np.empty(len(scores))
    q_values[order] = np.minimum.accumulate((bounds[order] / at_least).clip(max=1))
    return q_values


def from_savings(savings: Floats, searches: int) -> Floats:
    """Chance saves s nats of description in at most a share exp(-s) of searches."""
    return step_up(searches * np.exp(-savings.clip(-50, 700)), savings)


def from_decoy_counts(scores: Floats, decoy_scores: Floats, decoys: int) -> Floats:
    """The decoys' modules, plus one, over the network's modules that score at least as much."""
    at_least = len(decoy_scores) - np.searchsorted(np.sort(decoy_scores), scores * (1 - 1e-6))
    return step_up(_MARGIN * (at_least + 1) / decoys, scores)


def standardise(
    real: tuple[Ints, Floats, Floats], decoy: tuple[Ints, Floats, Floats], count: int, decoys: int
) -> Floats:
    """z-scores of modules, each given as its container, gain and cost, against decoy modules.

    By chance the root of the gain is a multiple of the root of the cost, plus a spread that
    depends little on size. Both are fitted per container.
    """
    container, gain, cost = decoy
    seen = np.bincount(container, minlength=count)
    slope = sums(container, np.sqrt(gain * cost), count) / sums(container, cost, count).clip(1e-9)
    squares = sums(container, (np.sqrt(gain) - slope[container] * np.sqrt(cost)) ** 2, count)
    freedom = (seen - 1).clip(0)
    pooled = (squares.sum() + 0.25) / (freedom.sum() + 1)
    variance = (squares + _BORROWED_FREEDOM * pooled) / (freedom + _BORROWED_FREEDOM)
    # Where decoys hardly divide at all, a module must pay for itself.
    slope[seen < decoys] = 1
    container, gain, cost = real
    spread = np.sqrt(variance[container]).clip((_FIT_ERROR * np.sqrt(cost)).clip(*_LEAST_SPREAD))
    excess = np.sqrt(gain) - slope[container] * np.sqrt(cost)
    return np.asarray(excess / (spread * np.sqrt(1 + 1 / decoys)))


def averaged(local: Floats) -> Floats:
    """The mean chance of being null among the modules that are at least as sure."""
    order = np.argsort(local)
    running = np.cumsum(local[order]) / np.arange(1, len(local) + 1)
    # Sure modules may carry a doubtful one, but not one that is probably chance.
    return np.maximum(running[np.searchsorted(local[order], local, "right") - 1], local**2)


def chance_of_null(z_scores: Floats, novelty: Floats) -> Floats:
    """Each module's posterior chance of being no better than a decoy's.

    Modules found together are a mixture of chance ones and shifted ones in unknown shares. So
    many that all stand a little above chance support each other, and one alone must stand far.
    """
    null = _log_density(z_scores, 0, 1)
    shifted = _log_density(z_scores, _SHIFTS[:, None], np.hypot(1, _SHIFTS[:, None] / 3))
    with np.errstate(divide="ignore"):
        as_null = np.log(_NULL_SHARES)[:, None, None] + null
        either = np.logaddexp(as_null, np.log1p(-_NULL_SHARES)[:, None, None] + shifted)
    support = (either * novelty).sum(axis=2) + np.log(_NULL_SHARE_PRIOR)[:, None]
    posterior = np.exp(support - logsumexp(support))
    return np.asarray(
        (posterior[:, :, None] * np.exp(as_null - either)).sum(axis=(0, 1)).clip(max=1)
    )


def _log_density(z: Floats, centre: Floats | float, scale: Floats | float) -> Floats:
    """Student's t up to a constant: its heavy tails allow for a spread that is only estimated."""
    tail = np.log1p(((z - centre) / scale) ** 2 / _TAIL_FREEDOM)
    return np.asarray(-(_TAIL_FREEDOM + 1) / 2 * tail - np.log(scale))
