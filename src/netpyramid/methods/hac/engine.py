"""From layers of links to a merge tree with its bottom and top groups."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Floats
from netpyramid.adjacency import Adjacency
from netpyramid.errors import InputError
from netpyramid.methods.hac.tree import MergeTree

Likelihood = Literal["ml", "bayes"]
Score = Literal[Likelihood, "density", "shared", "modularity"]


def agglomerate(
    layers: Sequence[Adjacency],
    weights: ArrayLike | None = None,
    *,
    score: Score = "ml",
    threads: int = 1,
) -> MergeTree:
    """Cluster layers of links over the same nodes, jointly.

    A link counts as present or absent, whatever its weight and direction. Each layer's scores
    are multiplied by its entry in `weights` (default: 1), then added: a weight of 2 is the layer
    seen twice. `score` is the likelihood "ml" or "bayes" of `hac`, or the score of `hac_e`
    ("density"), `hac_es` ("shared") or `hac_q` ("modularity"). Under "bayes" one group tends to
    grow alone and take in the rest, so "ml" finds planted groups far more often.

    >>> from netpyramid import Network
    >>> before = Network.from_indices(6, [0, 0, 1, 3, 3, 4, 2], [1, 2, 2, 4, 5, 5, 3])
    >>> now = Network.from_indices(6, [0, 0, 3, 4], [1, 2, 4, 5])
    >>> tree = agglomerate([before.adjacency, now.adjacency], [0.5, 1], score="bayes")
    >>> tree.top_labels().tolist()
    [0, 0, 0, 1, 1, 1]
    """
    from netpyramid.methods.hac import levels, merging  # Loads Numba.

    if score not in get_args(Score):
        raise InputError(f"score is {score!r}. Choose from {', '.join(get_args(Score))}.")
    given = _checked(layers, weights)
    matrices = [_plain(layer) for layer, weight in zip(layers, given, strict=True) if weight]
    given = given[given > 0]
    shares = given / given.max()  # Their scale cannot change a merge, so it must not make a tie.
    if score in ("ml", "bayes"):
        merges = merging.by_likelihood(matrices, shares, score == "bayes", threads)
    elif score == "modularity":
        merges = merging.by_modularity(matrices, shares)
    else:
        merges = merging.by_density(matrices, shares, shared=score == "shared")
    return levels.merge_tree(matrices, given, merges)


def _checked(layers: Sequence[Adjacency], weights: ArrayLike | None) -> Floats:
    if len({len(layer.indptr) for layer in layers}) != 1 or len(layers[0].indptr) < 2:
        raise InputError("Give one or more layers over the same nodes, and at least one node.")
    given = np.ones(len(layers)) if weights is None else np.asarray(weights, np.float64)
    if given.shape != (len(layers),):
        raise InputError(f"Give one weight for each of the {len(layers)} layers.")
    if not (np.isfinite(given).all() and given.min() >= 0 and given.any()):
        raise InputError("Layer weights must be finite and not negative, and one must be above 0.")
    return given


def _plain(layer: Adjacency) -> sparse.csr_array:
    """Ones, in both directions."""
    matrix = adjacency.to_matrix(layer).astype(np.bool_)
    return (matrix + matrix.T).astype(np.float64)
