"""What happens to tracks and nodes from one time point to the next."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Bools, Ints
from netpyramid.dynamics.flows import Flows

KINDS = ("birth", "death", "merge", "split", "pause", "resume", "move")


class Event(NamedTuple):
    """`at` is the first time point in the new state. -1 is no track, or no single node."""

    at: int
    kind: str
    source: int
    target: int
    node: int
    size: int


def find_events(tracks: Ints, present: Bools) -> Iterator[Event]:
    """The events in times × nodes `tracks`. The tracks of the first time point are not births."""
    sizes = np.array([np.bincount(row + 1, minlength=tracks.max() + 2)[1:] for row in tracks])
    first, last = (sizes > 0).argmax(axis=0), len(sizes) - 1 - (sizes[::-1] > 0).argmax(axis=0)
    held, seen = tracks[0], present[0]
    for at in range(1, len(tracks)):
        now, both = tracks[at], present[at - 1] & present[at]
        flows = Flows.between(held[both], now[both])
        merged, split = _regroupings(flows, sizes[at - 1], sizes[at])
        for track in np.flatnonzero((sizes[at - 1] > 0) & (sizes[at] == 0)).tolist():
            kind = "merge" if track in merged else "death" if last[track] < at else "pause"
            yield Event(at, kind, track, merged.get(track, -1), -1, sizes[at - 1, track])
        for track in np.flatnonzero((sizes[at - 1] == 0) & (sizes[at] > 0)).tolist():
            kind = "split" if track in split else "birth" if first[track] == at else "resume"
            yield Event(at, kind, split.get(track, -1), track, -1, sizes[at, track])
        # A node moves only between tracks that go on; the events above cover the others.
        lasting = np.append((sizes[at - 1] > 0) & (sizes[at] > 0), True)
        moved = seen & present[at] & (held != now) & lasting[held] & lasting[now]
        for node in np.flatnonzero(moved).tolist():
            yield Event(at, "move", held[node], now[node], node, 1)
        # An absent node's last track counts for as long as that track runs undivided.
        whole = lasting.copy()
        whole[list(split.values())] = False
        held, seen = np.where(present[at], now, held), present[at] | (seen & whole[held])


def _regroupings(flows: Flows, before: Ints, after: Ints) -> tuple[dict[int, int], dict[int, int]]:
    """Where each track that ends has merged, and from where each that starts has split."""
    source, target, size, _ = flows
    real = (source >= 0) & (target >= 0)
    before, after = np.append(before, 0), np.append(after, 0)

    def joining(own: Ints, other: Ints, goes_on: Ints, was_there: Ints) -> dict[int, int]:
        most = real & (2 * size > flows.total(own)) & (goes_on[own] == 0)
        company = np.bincount(other[most], minlength=len(before)) + (was_there > 0)
        chosen = most & (company[other] > 1)
        return dict(zip(own[chosen].tolist(), other[chosen].tolist(), strict=True))

    return joining(source, target, after, before), joining(target, source, before, after)
