"""What the engine returns."""

from dataclasses import dataclass

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class MergeTree:
    """The n − 1 merges that join n nodes. Those that join whole components come last.

    Evidence is the log probability of the links under a flat block model with uniform priors,
    less that with every node on its own.
    """

    linkage: Floats
    """A SciPy linkage matrix. The height of a merge is its rank, from 1."""
    evidence: Floats
    """For the groups after 0, 1, … merges within components."""
    in_top: Bools
    """Per merge, whether it lies within a group of the top level."""
    top_evidence: float
    collapsed: Bools
    """Per merge, whether it leaves a group without inner structure."""
    shortcut: str | None
    """A sentence on what was approximated; None if every merge was the best one."""

    def labels(self, merges: int) -> Ints:
        """Each node's group, numbered from 0, after the first `merges` merges."""
        return branch_labels(self.linkage, np.arange(len(self.linkage)) < merges)

    def top_labels(self) -> Ints:
        """Each node's group at the top level. A node on its own is a group too."""
        return branch_labels(self.linkage, self.in_top)

    def bottom_labels(self) -> Ints:
        """Each node's largest collapsed group within its top group."""
        return branch_labels(self.linkage, self.in_top & self.collapsed)


def branch_labels(linkage: Floats, made: Bools) -> Ints:
    """Each node's group, numbered from 0, if only these merges are made."""
    n = len(linkage) + 1
    above = np.arange(2 * n - 1)
    above[linkage[made, :2].astype(np.int64)] = n + np.flatnonzero(made)[:, None]
    for _ in range(n.bit_length()):
        above = above[above]
    return np.unique(above[:n], return_inverse=True)[1]
