"""A time point's pyramid, made to agree with its tracks."""

from dataclasses import replace

import numpy as np

from netpyramid._arrays import Ints, relabel
from netpyramid._nesting import nest
from netpyramid.dynamics.flows import Flows
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid


def around_tracks(found: Pyramid, tracks: Ints, snapshot: Network) -> Pyramid:
    """The pyramid over `snapshot` in which every track is a module.

    A module that lies mostly in one track, and is not that track again, is cut to fit inside it.
    One that holds most of two or more tracks becomes their union. Only a module whose members
    stay the same keeps its q-value.
    """
    if _holds(found, tracks):
        return replace(found, network=snapshot)
    below, above = [], []
    inner, outer = np.full(len(tracks), -1), tracks
    for level in found.labels:
        flows = Flows.between(level, tracks)
        real = (flows.source >= 0) & (flows.target >= 0)
        in_track, of_track = (2 * flows.size > flows.total(side) for side in flows[:2])
        divided = np.bincount(flows.target[real & in_track], minlength=tracks.max() + 2) > 1
        part = real & in_track & (~of_track | divided[flows.target])
        inner = _covering(inner, np.where(part[flows.of_node], level, -1))
        home = np.full(tracks.max() + 1, -1)
        home[flows.target[real & of_track]] = flows.source[real & of_track]
        outer = _covering(outer, relabel(tracks, home))
        below.append(inner)
        above.append(outer)
    labels = _settled(Pyramid(snapshot, nest([*below, tracks, *above], len(tracks)).labels))
    pyramid = Pyramid(snapshot, labels, provenance=found.provenance)
    if found.q_values is None:
        return pyramid
    shared = (pyramid.member_matrix() @ found.member_matrix().T).tocoo()
    same = (shared.data == pyramid.sizes[shared.row]) & (shared.data == found.sizes[shared.col])
    q_values = np.full(pyramid.n_modules, np.nan)
    q_values[shared.row[same]] = found.q_values[shared.col[same]]
    return replace(pyramid, q_values=q_values)


def track_modules(pyramid: Pyramid, tracks: Ints) -> tuple[Ints, Ints]:
    """The tracks that are modules of the pyramid, and those modules."""
    found, modules = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for level in pyramid.labels:
        source, target, size, _ = flows = Flows.between(tracks, level)
        same = (size == flows.total(source)) & (size == flows.total(target))
        same &= (source >= 0) & (target >= 0)
        found.append(source[same])
        modules.append(target[same])
    distinct, first = np.unique(np.concatenate(found), return_index=True)
    return distinct, np.concatenate(modules)[first]


def _settled(pyramid: Pyramid) -> Ints:
    """The labels with each module one level above its highest part, and no higher."""
    height = np.zeros(pyramid.n_modules + 1, np.int64)
    for module in range(pyramid.n_modules - 1, -1, -1):
        parent = pyramid.parents[module]
        height[parent] = max(height[parent], height[module] + 1)
    labels = np.full((height[-1], pyramid.network.n_nodes), -1, np.int32)
    for level in pyramid.labels:
        labels = np.where(
            (level >= 0) & (height[level] <= np.arange(len(labels))[:, None]), level, labels
        )
    return labels


def _holds(pyramid: Pyramid, tracks: Ints) -> bool:
    return np.array_equal(track_modules(pyramid, tracks)[0], np.unique(tracks[tracks >= 0]))


def _covering(lower: Ints, upper: Ints) -> Ints:
    """`upper`, plus the groups of `lower` that it leaves out."""
    labels = np.where(upper >= 0, upper + lower.max() + 1, lower)
    return np.where(labels >= 0, np.unique(labels, return_inverse=True)[1], -1)
