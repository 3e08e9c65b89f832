"""Choosing the bandwidth: by how well the other snapshots' groups predict the one left out."""

from concurrent.futures import Executor
from functools import partial

import numpy as np

from netpyramid import _run
from netpyramid._arrays import Floats
from netpyramid.dynamics.candidates import find_roughly
from netpyramid.dynamics.coupling import Series, Window
from netpyramid.dynamics.fit import Links

LADDER = (1, 2, 4, 8)
"""The bandwidths tried, in usual intervals.

A narrower one cannot be judged: left out, it still pools two snapshots, but in use hardly any.
"""
_WORTH_WIDENING = 1.03
_LINKS_TRIED, _FEWEST_TRIED = 60_000, 3


def choose(
    series: Series,
    links: list[Links],
    method: str,
    seed: int,
    threads: int,
    executor: Executor | None,
) -> Floats:
    """A bandwidth per time point. In a large series some are tried, and the others interpolated."""
    count = len(links)
    if count < 3:
        return np.full(count, LADDER[0] * series.step)
    affordable = _LINKS_TRIED * count // sum(len(one.weights) for one in links)
    tried = min(count, max(affordable, _FEWEST_TRIED))
    points = ((np.arange(tried) + 0.5) * count / tried).astype(int)
    tasks = [
        ([series.window(at, rung * series.step, left_out=True) for rung in LADDER], links[at])
        for at in points
    ]
    climb = partial(_climb, method, seed)
    rungs = _run.replicate(climb, tasks, threads, executor, "Choosing bandwidths")
    return np.asarray(series.step * np.interp(series.times, series.times[points], rungs))


def _climb(method: str, seed: int, task: tuple[list[Window], Links]) -> float:
    """Widen for as long as that predicts better, or no groups have been found."""
    windows, own = task
    best, most = LADDER[0], 0.0
    for rung, window in zip(LADDER, windows, strict=True):
        labels, share = find_roughly(method, seed, window)
        predicted = own.tally(labels).log_odds(share).clip(0).sum()
        if predicted > _WORTH_WIDENING * most:
            best, most = rung, predicted
        elif len(share):
            break
    return best
