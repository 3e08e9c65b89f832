"""Where the members of one set of modules are in another."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Ints


class Flows(NamedTuple):
    """`size` nodes have the label `source` in one labelling and `target` in another."""

    source: Ints
    target: Ints
    size: Ints
    of_node: Ints
    """Per node, its flow."""

    @classmethod
    def between(cls, before: Ints, after: Ints) -> "Flows":
        width = int(after.max(initial=0)) + 2
        keys = (before.astype(np.int64) + 1) * width + after + 1
        keys, of_node, size = np.unique(keys, return_inverse=True, return_counts=True)
        return cls(keys // width - 1, keys % width - 1, size, of_node)

    def total(self, side: Ints) -> Ints:
        """Per flow, the nodes in all flows with its label on this `side`."""
        return np.bincount(side + 1, self.size).astype(np.int64)[side + 1]

    def largest(self, side: Ints) -> Ints:
        """Per flow, the largest flow with its label on this `side`."""
        order = np.lexsort((-self.size, side))
        return np.asarray(order[np.searchsorted(side[order], side)])
