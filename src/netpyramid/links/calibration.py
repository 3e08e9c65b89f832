"""From a model's odds to chances that hold at the top of the list, where the model overshoots."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats

_TOP_HOLES = 3000
_BINS = 100
_CEILINGS = np.linspace(1, 0.02, 50)
_BENDS = np.array([5, 3, 2, 1.5, 1])


class Calibration(NamedTuple):
    """A chance is x = odds × `absent`, levelling off at `ceiling` c: (x⁻ᵇ + c⁻ᵇ)^(−1/b)."""

    absent: float
    """The links that are missing for each one that is known."""
    ceiling: float | Floats
    bend: float | Floats

    def chances(self, log_odds: Floats) -> Floats:
        excess = log_odds + np.log(self.absent / self.ceiling)
        level = np.exp(-np.logaddexp(0, -self.bend * excess) / self.bend)
        # The last percent is approached slowly, or rounding would tie the best pairs.
        return np.asarray(self.ceiling * level * (1 - 0.01 / (1 + np.logaddexp(0, excess))))


def calibrate(links: Floats, share: float, holes: Floats, missing: float) -> Calibration:
    """The likeliest ceiling and bend, given the log odds of a `share` of links and of holes."""
    absent = missing / (1 - missing)
    if not len(holes):
        return Calibration(absent, 1, 1)
    span = np.sort(holes)[-_TOP_HOLES:][0], max(links.max(), holes.max())
    link_counts, edges = np.histogram(links, _BINS, span)
    hole_counts, _ = np.histogram(holes, _BINS, span)
    ceilings, bends = (grid.reshape(-1, 1) for grid in np.meshgrid(_CEILINGS, _BENDS))
    chances = Calibration(absent, ceilings, bends).chances((edges[1:] + edges[:-1]) / 2)
    odds = np.maximum(chances * share / absent, 1e-300)
    best = np.argmax(np.log(odds) @ link_counts - np.log1p(odds) @ (link_counts + hole_counts))
    return Calibration(absent, ceilings[best, 0], bends[best, 0])
