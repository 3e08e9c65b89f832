"""Array types and the small array idioms that every layer shares."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    """Make an array that nobody else holds read-only, and return it."""
    array.flags.writeable = False
    return array


def offsets(counts: Ints) -> Ints:
    """Where each run starts when runs of these lengths are laid end to end, then the total."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def groups(labels: Ints, count: int) -> tuple[Ints, Ints]:
    """Positions by label: those labelled g are `order[starts[g]:starts[g + 1]]`, ascending.

    Negative labels belong to no group.
    """
    labelled = np.flatnonzero(labels >= 0)
    # One sort of label and position packed together is several times faster than a stable argsort.
    order = np.sort(labels[labelled].astype(np.int64) << 32 | labelled) & 0xFFFFFFFF
    return offsets(np.bincount(labels[labelled], minlength=count)), order


def relabel(labels: Ints, new: Ints) -> Ints:
    """`new[labels]`, with -1 (no label) staying -1."""
    return np.append(new, -1).astype(np.int32)[labels]


def sums(labels: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """The total of the values with each label, for at least `count` labels."""
    return np.bincount(labels, values, count).astype(np.float64, copy=False)
