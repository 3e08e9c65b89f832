"""Matching modules to lasting tracks: expectation-maximisation with belief propagation."""

from typing import Any

import numpy as np
from scipy import sparse

from netpyramid._arrays import Bools, Floats, Ints, groups, offsets, relabel
from netpyramid._run import checkpoint
from netpyramid.errors import InputError

LEAST_LIKENESS = 0.45
"""A module fits a track if they share more than this part of their mean size."""
_MEMORIES = (0.5 ** np.arange(2), np.ones(8))
"""The weights of a track's modules, from the nearest on each side: lately, and as a rule."""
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
    leaders = members.indices[members.indptr[:-1]]
    time_of = np.repeat(np.arange(len(labels)), np.diff(starts))
    for _ in range(_SWEEPS):
        before = track_of.copy()
        for at in np.flatnonzero(np.diff(starts)).tolist():
            here = slice(starts[at], starts[at + 1])
            track_of[here] = -1
            nearest = _nearest_modules(track_of, here)
            lately, as_a_rule = (
                _fits(
                    members[here],
                    _profiles(nearest, memory, members, time_of, present),
                    present[at],
                )
                for memory in _MEMORIES
            )
            fits = lately.maximum(as_a_rule).tocoo()
            beside = track_of[starts[max(at - 1, 0)] : starts[min(at + 2, len(labels))]]
            fits.data[np.isin(fits.col, beside)] *= _CONTINUITY
            rows, tracks = best_matching(fits)
            track_of[here] = len(nearest) + np.arange(here.stop - here.start)
            track_of[here.start + rows] = tracks
        _, first, track_of = np.unique(track_of, return_index=True, return_inverse=True)
        track_of = np.argsort(np.lexsort((leaders[first], -sizes[first], time_of[first])))[track_of]
        if np.array_equal(before, track_of):
            break
    return relabel(modules, track_of)


def _nearest_modules(track_of: Ints, here: slice) -> Ints:
    """Tracks × (before, after) × rank: each track's modules from the nearest, then -1."""
    depth = max(map(len, _MEMORIES))
    nearest = np.full((track_of.max() + 1, 2, depth), -1)
    for i, side in enumerate((np.arange(here.start)[::-1], np.arange(here.stop, len(track_of)))):
        starts, order = groups(track_of[side], len(nearest))
        tracks = track_of[side[order]]
        rank = np.arange(len(order)) - starts[tracks]
        nearest[tracks[rank < depth], i, rank[rank < depth]] = side[order][rank < depth]
    return nearest


def _profiles(nearest: Ints, memory: Floats, members: Any, time_of: Ints, present: Bools) -> Any:
    """Tracks × nodes: how often a node was a member, of the times when it was present."""
    modules = nearest[:, :, : len(memory)].reshape(len(nearest), 2 * len(memory))
    weights = np.tile(memory, 2) * (modules >= 0)
    tracks, slots = np.nonzero(weights)
    entries = weights[tracks, slots], (tracks, modules[tracks, slots])
    profiles = (sparse.csr_array(entries, (len(nearest), len(time_of))) @ members).tocoo()
    there = present[time_of[modules][profiles.row], profiles.col[:, None]]
    profiles.data /= (weights[profiles.row] * there).sum(axis=1)
    return profiles.tocsr()


def _fits(members: Any, profiles: Any, present: Bools) -> Any:
    """Modules × tracks: the expected shared nodes, less a charge for each node of either.

    With fixed chances of keeping and of gaining a member, the log-likelihood has this form.
    """
    shared = (members @ profiles.T).tocoo()
    expected = profiles @ present.astype(np.float64)
    mean_size = (np.diff(members.indptr)[shared.row] + expected[shared.col]) / 2
    shared.data = (shared.data - LEAST_LIKENESS * mean_size) * (shared.data > 1)
    return shared.tocsr()
