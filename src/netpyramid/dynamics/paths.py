"""Putting each node's moves at the time that its own links show, by a hidden Markov model."""

import numpy as np
from scipy import sparse

from netpyramid._arrays import Bools, Floats, Ints, offsets
from netpyramid._run import checkpoint
from netpyramid.dynamics.coupling import Series
from netpyramid.dynamics.fit import Links, compact
from netpyramid.dynamics.flows import Flows

_CELLS_PER_CALL = 200_000


class Paths:
    """The snapshots, laid out once for repeated calls of `improve`."""

    def __init__(self, series: Series, links: list[Links], labels: Ints) -> None:
        from netpyramid._kernels.tracking import Evidence

        shape = (labels.shape[1],) * 2
        halves = [sparse.csr_array((one.weights, one[:2]), shape) for one in links]
        stack = sparse.vstack([half + half.T for half in halves], format="csr")
        self._series, self._links = series, links
        self._evidence = Evidence(
            stack.indptr.astype(np.int64),
            stack.indices.astype(np.int32, copy=False),
            stack.data,
            np.array([one.strengths.sum() for one in links]),
            _lasting(links, series.present, labels),
        )

    def improve(self, labels: Ints) -> None:
        """Move nodes, in place in times × nodes `labels`."""
        from netpyramid._kernels.tracking import States, follow

        times, n = labels.shape
        present, tallies = self._series.present, list(map(Links.tally, self._links, labels))
        starts = times + offsets(labels.max(axis=1) + 1)
        nothing = np.arange(times)[:, None]
        states = np.where(labels >= 0, labels + starts[:-1, None], nothing).astype(np.int32)
        model = States(
            np.concatenate([np.zeros(times), *(tally.share for tally in tallies)]),
            np.concatenate([np.zeros(times), *(tally.chance for tally in tallies)]),
            *self._steps(states, int(starts[-1])),
        )
        chunk = max(_CELLS_PER_CALL // times, 1)
        for first in range(0, n, chunk):
            checkpoint()
            follow(self._evidence, model, states, first, min(first + chunk, n))
        for at, row in enumerate(states):
            labels[at] = compact(np.where(present[at] & (row >= times), row - starts[at], -1))

    def _steps(self, states: Ints, count: int) -> tuple[Ints, Ints, Floats, Floats]:
        """Going with most of a module is free. Going alone costs by how seldom nodes do so."""
        series, times = self._series, len(states)
        shared = series.present[:-1] & series.present[1:]
        flows = Flows.between(states[:-1][shared], states[1:][shared])
        following, preceding = np.full((2, count), -1)
        onward, backward = (2 * flows.size > flows.total(side) for side in flows[:2])
        following[flows.source[onward]] = flows.target[onward]
        preceding[flows.target[backward]] = flows.source[backward]
        following[: times - 1], preceding[1:times] = np.arange(1, times), np.arange(times - 1)
        steady = (following[flows.source] >= 0) & (preceding[flows.target] >= 0)
        rate = (flows.size[steady & ~onward & ~backward].sum() + 1) / (flows.size.sum() + 20)
        rates = (rate * np.diff(series.times) / series.step).clip(max=0.5)
        rarity = np.pad(np.log((1 - rates) / rates), 1)
        time_of = np.zeros(count, np.int64)
        time_of[states] = np.arange(times)[:, None]
        time_of[:times] = np.arange(times)
        choice = np.log(count / times)
        leaving = choice + rarity[time_of + 1] * (following >= 0)
        entering = choice + rarity[time_of] * (preceding >= 0)
        # A module whose members are all away next, or were just before, costs nothing there.
        for cost, seen in ((leaving, flows.source), (entering, flows.target)):
            cost[np.setdiff1d(np.arange(times, count), seen)] = 0
        return following, preceding, leaving, entering


def _lasting(links: list[Links], present: Bools, labels: Ints) -> float:
    """Of the links that no module explains, the share that the next snapshot has too."""
    n, kept, count = present.shape[1], 0, 0
    for at, (sources, targets, *_) in enumerate(links[:-1]):
        loose = (labels[at, sources] != labels[at, targets]) | (labels[at, sources] < 0)
        loose &= present[at + 1, sources] & present[at + 1, targets]
        later = links[at + 1].sources.astype(np.int64) * n + links[at + 1].targets
        keys = sources[loose].astype(np.int64) * n + targets[loose]
        kept, count = kept + np.isin(keys, later, assume_unique=True).sum(), count + len(keys)
    return float(kept / max(count, 1))
