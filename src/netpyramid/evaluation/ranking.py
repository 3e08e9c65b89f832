"""How high some true pairs rank among false ones, which may be too many to hold at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints


class Ranking(NamedTuple):
    """An entry per distinct score of a true pair, highest first. Ties are in random order."""

    true: Ints
    """The true pairs with that score."""
    false_above: Floats
    false_tied: Floats
    false_total: float

    @classmethod
    def of(cls, true: Floats, false: Iterable[tuple[Floats, Floats | None]]) -> "Ranking":
        """`false` is batches of scores, each with the number of pairs that it stands for."""
        levels, counts = np.unique(-true, return_counts=True)
        padded = np.append(levels, np.nan)
        # Slot 2i is just above level i, and slot 2i + 1 is on it.
        slots = np.zeros(2 * len(levels) + 1)
        for scores, weights in false:
            places = np.searchsorted(levels, -scores)
            slots += np.bincount(2 * places + (padded[places] == -scores), weights, len(slots))
        return cls(counts, np.cumsum(slots)[:-1:2], slots[1::2], float(slots.sum()))

    def average_precision(self) -> float:
        """The mean, over true pairs, of the precision among all that score as high."""
        found = np.cumsum(self.true)
        precision = found / (found + self.false_above + self.false_tied)
        return float(np.average(precision, weights=self.true))

    def auc(self) -> float:
        """The chance that a true pair outscores a false one."""
        beaten_by = np.average(self.false_above + self.false_tied / 2, weights=self.true)
        return float(1 - beaten_by / self.false_total)

    def precision_of_top(self, count: int) -> float:
        found = np.cumsum(self.true)
        true = np.column_stack([found - self.true, found]).ravel()
        false = np.column_stack([self.false_above, self.false_above + self.false_tied]).ravel()
        return float(
            np.interp(count, true + false, true) / min(count, found[-1] + self.false_total)
        )

    def curve(self, recalls: Floats) -> tuple[Floats, Floats]:
        """The precision and the false positive rate where each recall above 0 is reached."""
        found = np.cumsum(self.true)
        wanted = recalls * found[-1]
        level = np.searchsorted(found, wanted - 1e-9)
        through_tie = 1 - (found[level] - wanted) / self.true[level]
        false = self.false_above[level] + through_tie * self.false_tied[level]
        return wanted / (wanted + false), false / self.false_total
