"""Matching modules to lasting tracks: expectation-maximisation with belief propagation."""

from typing import Any

import numpy as np
from scipy import sparse

from netpyramid._arrays import Bools, Floats, Ints, offsets, relabel
from netpyramid._run import checkpoint
from netpyramid.errors import InputError

LEAST_LIKENESS = 0.45
"""A module fits a track if they share more than this part of their mean size."""
_MEMORY = (1.0, 0.5)
"""The weights of a track's nearest and next nearest module, on each side of a time."""
_CONTINUITY = 1.25
_SWEEPS = 5
_STEPS_PER_CALL, _MOST_CALLS = 5_000_000, 100


def best_matching(weights: Any) -> tuple[Ints, Ints]:
    """The rows and columns of the one-to-one matching of greatest weight, in order of rows.

    `weights` is a dense or sparse matrix. Only pairs of positive weight are matched. Max-product
    belief propagation is exact if the best matching is unique (Bayati, Shah & Sharma 2008, IEEE
    Trans Inf Theory 54:1241). Ties go to the earlier column, then row.

    >>> [side.tolist() for side in best_matching([[3, 2, 0], [2, 0, 0], [0, 0, -1]])]
    [[0, 1], [1, 0]]
    """
    from netpyramid._kernels.tracking import propagate

    pairs = sparse.coo_array(weights)
    if pairs.ndim != 2 or not np.isfinite(pairs.data).all():
        raise InputError("The weights of a matching must be a matrix of finite numbers.")
    rows, columns = (side[pairs.data > 0].astype(np.int64) for side in pairs.coords)
    values = pairs.data[pairs.data > 0] / float(pairs.data.max(initial=0))
    messages, tops = np.zeros((2, len(values))), np.zeros((max(pairs.shape), 2))
    rounds = _STEPS_PER_CALL // (len(values) + len(tops) + 1) + 1
    for _ in range(_MOST_CALLS):
        checkpoint()
        if propagate(rows, columns, values.astype(np.float64), messages, tops, rounds):
            break
    beliefs = (values - messages.sum(axis=0)).round(12)
    partner, taken = np.full(pairs.shape[0], -1), np.zeros(pairs.shape[1], bool)
    for pair in np.lexsort((rows, columns, -beliefs)).tolist():
        if partner[rows[pair]] < 0 and not taken[columns[pair]]:
            partner[rows[pair]], taken[columns[pair]] = columns[pair], True
    return np.flatnonzero(partner >= 0), partner[partner >= 0]


def match_tracks(labels: Ints, present: Bools) -> Ints:
    """Times × nodes modules as tracks, numbered by first appearance and then from the largest.

    A track is a probability for each node of belonging to it, estimated from its modules at the
    nearest other times, so that it can drift (M-step). The modules of a time are then matched to
    the tracks, and those that fit none open new ones (E-step). The first sweep sees only the past.
    """
    starts = offsets(labels.max(axis=1, initial=-1) + 1)
    modules = np.where(labels >= 0, labels + starts[:-1, None], -1)
    times, nodes = np.nonzero(labels >= 0)
    shape = (int(starts[-1]), labels.shape[1])
    members = sparse.csr_array((np.ones(len(nodes)), (modules[times, nodes], nodes)), shape)
    sizes, track_of = np.diff(members.indptr), np.full(shape[0], -1)
    for _ in range(_SWEEPS):
        before = track_of.copy()
        for at in np.flatnonzero(np.diff(starts)):
            here = slice(starts[at], starts[at + 1])
            track_of[here] = -1
            profiles = _profile_weights(track_of, here) @ members
            beside = track_of[starts[max(at - 1, 0)] : starts[min(at + 2, len(labels))]]
            fits = _fits(members[here], profiles, present[at], beside)
            rows, tracks = best_matching(fits)
            track_of[here] = profiles.shape[0] + np.arange(here.stop - here.start)
            track_of[here.start + rows] = tracks
        _, first, track_of = np.unique(track_of, return_index=True, return_inverse=True)
        born = np.searchsorted(starts, first, "right")
        track_of = np.argsort(np.lexsort((first, -sizes[first], born)))[track_of]
        if np.array_equal(before, track_of):
            break
    return relabel(modules, track_of)


def _profile_weights(track_of: Ints, here: slice) -> Any:
    """Tracks × modules: the weights with which modules at other times describe each track."""
    tracks, modules, weights = [], [], []
    for side in (np.arange(here.start)[::-1], np.arange(here.stop, len(track_of))):
        side = side[track_of[side] >= 0]
        for weight in _MEMORY:
            found, nearest = np.unique(track_of[side], return_index=True)
            tracks.append(found)
            modules.append(side[nearest])
            weights.append(np.full(len(found), weight))
            side = np.delete(side, nearest)
    rows, columns, values = map(np.concatenate, (tracks, modules, weights))
    shape = (int(track_of.max()) + 1, len(track_of))
    return sparse.csr_array((values / np.bincount(rows, values)[rows], (rows, columns)), shape)


def _fits(members: Any, profiles: Any, present: Bools, beside: Ints) -> Any:
    """Modules × tracks: the expected shared nodes, less a charge for each node of either.

    With fixed chances of keeping and of gaining a member, the log-likelihood has this form.
    """
    shared = (members @ profiles.T).tocoo()
    expected: Floats = profiles @ present.astype(np.float64)
    mean_size = (np.diff(members.indptr)[shared.row] + expected[shared.col]) / 2
    fit = (shared.data - LEAST_LIKENESS * mean_size) * (shared.data > 1)
    shared.data = fit * np.where(np.isin(shared.col, beside), _CONTINUITY, 1)
    return shared
