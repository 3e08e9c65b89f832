"""From layers of links to a merge tree with its bottom and top groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Bools, Floats, Ints
from netpyramid.adjacency import Adjacency
from netpyramid.errors import InputError

Likelihood = Literal["ml", "bayes"]
Score = Literal[Likelihood, "density", "shared", "modularity"]


@dataclass(frozen=True, eq=False)
class MergeTree:
    """The n − 1 merges that join n nodes. Those that join whole components come last."""

    linkage: Floats
    """A SciPy linkage matrix. The height of a merge is its rank, from 1."""
    evidence: Floats
    """The log evidence for the groups after 0, 1, … merges within components, less that after 0."""
    top: int
    """The number of merges that make the top level."""
    collapsed: Bools
    """Per merge, whether it leaves a group without inner structure."""
    shortcut: str | None
    """A sentence on what was approximated; None if every merge was the best one."""

    def labels(self, merges: int) -> Ints:
        """Each node's group, numbered from 0, after the first `merges` merges."""
        return self._labels(np.arange(merges))

    def top_labels(self) -> Ints:
        """Each node's group at the top level. A node on its own is a group too."""
        return self.labels(self.top)

    def bottom_labels(self) -> Ints:
        """Each node's largest collapsed group within its top group."""
        return self._labels(np.flatnonzero(self.collapsed[: self.top]))

    def _labels(self, merges: Ints) -> Ints:
        n = len(self.linkage) + 1
        above = np.arange(2 * n - 1)
        above[self.linkage[merges, :2].astype(np.int64)] = n + merges[:, None]
        for _ in range(n.bit_length()):
            above = above[above]
        return np.unique(above[:n], return_inverse=True)[1]


def agglomerate(
    layers: Sequence[Adjacency],
    weights: ArrayLike | None = None,
    *,
    score: Score = "ml",
    threads: int = 1,
) -> MergeTree:
    """Cluster layers of links over the same nodes, jointly.

    A link counts as present or absent, whatever its weight and direction. Each layer's scores
    are multiplied by its entry in `weights` (default: 1), then added. `score` is the likelihood
    "ml" or "bayes" of `hac`, or that of `hac_e` ("density"), `hac_es` ("shared") or `hac_q`
    ("modularity").

    >>> from netpyramid import Network
    >>> before = Network.from_indices(6, [0, 0, 1, 3, 3, 4, 2], [1, 2, 2, 4, 5, 5, 3])
    >>> now = Network.from_indices(6, [0, 0, 3, 4], [1, 2, 4, 5])
    >>> tree = agglomerate([before.adjacency, now.adjacency], [0.5, 1], score="bayes")
    >>> tree.top_labels().tolist()
    [0, 0, 0, 1, 1, 1]
    """
    from netpyramid.methods.hac import merging  # Loads Numba.

    if score not in get_args(Score):
        raise InputError(f"score is {score!r}. Choose from {', '.join(get_args(Score))}.")
    shares = _shares(layers, weights)
    matrices = [_plain(layer) for layer, share in zip(layers, shares, strict=True) if share]
    unit = shares.max()
    shares = shares[shares > 0] / unit
    if score in ("ml", "bayes"):
        merges = merging.by_likelihood(matrices, shares, score == "bayes", threads)
    elif score == "modularity":
        merges = merging.by_modularity(matrices, shares)
    else:
        merges = merging.by_density(matrices, shares, shared=score == "shared")
    linkage, gains, collapsed = merging.assess(matrices, shares, merges.pairs)
    evidence = np.append(0, np.cumsum(gains[: len(merges.pairs)]))
    top = _peak(evidence) if merges.top is None else merges.top
    return MergeTree(linkage, evidence * unit, top, collapsed, merges.shortcut)


def _peak(evidence: Floats) -> int:
    """Of equal peaks, the last: the simplest model."""
    return int(np.flatnonzero(evidence >= evidence.max() - 1e-9)[-1])


def _shares(layers: Sequence[Adjacency], weights: ArrayLike | None) -> Floats:
    if len({len(layer.indptr) for layer in layers}) != 1 or len(layers[0].indptr) < 2:
        raise InputError("Give one or more layers over the same nodes, and at least one node.")
    shares = np.ones(len(layers)) if weights is None else np.asarray(weights, np.float64)
    if shares.shape != (len(layers),):
        raise InputError(f"Give one weight for each of the {len(layers)} layers.")
    if not (np.isfinite(shares).all() and shares.min() >= 0 and shares.any()):
        raise InputError("Layer weights must be finite and not negative, and one must be above 0.")
    return shares


def _plain(layer: Adjacency) -> sparse.csr_array:
    """Ones, in both directions."""
    matrix = adjacency.to_matrix(layer).astype(np.bool_)
    return (matrix + matrix.T).astype(np.float64)
