"""The result of `track`: tracks, their events, and a pyramid for each time point."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from netpyramid._arrays import Bools, Floats, Ints, frozen
from netpyramid.dynamics.events import Event, find_events
from netpyramid.dynamics.levels import track_modules
from netpyramid.errors import InputError
from netpyramid.provenance import Provenance
from netpyramid.pyramid import Pyramid


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Modules followed through time. Track number i has the id `T{i + 1}`."""

    times: pl.Series
    """Numbers or dates, ascending."""
    nodes: pl.Series
    """The nodes of all snapshots, in the order of `Network.nodes`."""
    present: Bools
    """Times × nodes: whether the snapshot has the node."""
    labels: Ints
    """Times × nodes: the track number of each node, or -1."""
    pyramids: tuple[Pyramid, ...]
    """Each over its own snapshot. Every track of that time is one of its modules."""
    bandwidths: Floats
    """Per time point, in the unit of `times`, or in days for dates. NaN if it has no links."""
    provenance: Provenance = field(default_factory=Provenance)
    names: tuple[str | None, ...] | None = None
    """Per track, once they are named by function."""
    enrichment: pl.DataFrame | None = None
    symbols: pl.Series | None = None
    """Per node, its gene symbol or null, once annotations are given."""

    def __post_init__(self) -> None:
        for array in (self.present, self.labels, self.bandwidths):
            frozen(array)

    @cached_property
    def n_tracks(self) -> int:
        return int(self.labels.max(initial=-1)) + 1

    @cached_property
    def sizes(self) -> Ints:
        """Times × tracks: the number of members."""
        counts = [np.bincount(row + 1, minlength=self.n_tracks + 1)[1:] for row in self.labels]
        return frozen(np.array(counts))

    @property
    def observed(self) -> Ints:
        """The positions of the time points that have links."""
        return np.flatnonzero(~np.isnan(self.bandwidths))

    def tracks(self) -> pl.DataFrame:
        """A row for each node of each snapshot: `time`, `node`, `track` (null: none)."""
        at, node = np.nonzero(self.present)
        columns = [self.times.gather(at), self.nodes.gather(node), track_ids(self.labels[at, node])]
        return pl.DataFrame(dict(zip(("time", "node", "track"), columns, strict=True)))

    def events(self) -> pl.DataFrame:
        """A row per event: `time`, `event`, `from_track`, `to_track`, `node`, `size`.

        The events are `birth`, `death`, `merge`, `split`, a track's `pause` and `resume` around a
        gap, and a node's `move`. `time` is the first time point in the new state.
        """
        rows = self._events
        at, source, target, node, size = (
            np.array([row[i] for row in rows], np.int64) for i in (0, 2, 3, 4, 5)
        )
        return pl.DataFrame(
            {
                "time": self.times.gather(self.observed[at]),
                "event": pl.Series([row.kind for row in rows], dtype=pl.String),
                "from_track": track_ids(source),
                "to_track": track_ids(target),
                "node": self.nodes.extend_constant(None, 1).gather(node),
                "size": size,
            }
        )

    def summary(self) -> pl.DataFrame:
        """A row per track: `track`, `name`, `first`, `last`, `times`, `mean_size`, `nodes`."""
        alive = self.sizes > 0
        return pl.DataFrame(
            {
                "track": track_ids(np.arange(self.n_tracks)),
                "name": pl.Series(self.names or [None] * self.n_tracks, dtype=pl.String),
                "first": self.times.gather(alive.argmax(axis=0)),
                "last": self.times.reverse().gather(alive[::-1].argmax(axis=0)),
                "times": alive.sum(axis=0),
                "mean_size": (self.sizes.sum(axis=0) / alive.sum(axis=0)).round(2),
                "nodes": np.bincount(self.stays[0], minlength=self.n_tracks),
            }
        )

    def time_points(self) -> pl.DataFrame:
        """A row per time point: `time`, `label`, `nodes`, `links`, `bandwidth`, `tracks`."""
        snapshots = [pyramid.network for pyramid in self.pyramids]
        labels = [snapshot.provenance.get("label") for snapshot in snapshots]
        return pl.DataFrame(
            {
                "time": self.times,
                "label": pl.Series(labels, dtype=pl.String),
                "nodes": self.present.sum(axis=1),
                "links": [snapshot.n_links for snapshot in snapshots],
                "bandwidth": pl.Series(self.bandwidths).fill_nan(None).round_sig_figs(4),
                "tracks": (self.sizes > 0).sum(axis=1),
            }
        )

    def pyramid(self, at: int) -> Pyramid:
        """`pyramids[at]` with its tracks' ids and names as the names of their modules."""
        pyramid = self.pyramids[at]
        tracks, modules = track_modules(pyramid, self.labels[at, self.present[at]])
        named = dict(zip(modules.tolist(), map(self.title, tracks), strict=True))
        return replace(pyramid, names=tuple(map(named.get, range(pyramid.n_modules))))

    def title(self, track: int) -> str:
        """The id of a track number, and its name if it has one."""
        return f"T{track + 1} {(self.names and self.names[track]) or ''}".rstrip()

    @property
    def inputs(self) -> list[dict[str, Any]]:
        """The files that the snapshots came from, each once."""
        records = (pyramid.network.provenance.get("inputs", []) for pyramid in self.pyramids)
        return list({repr(source): source for record in records for source in record}.values())

    def path(self, node: str) -> pl.DataFrame:
        """The rows of `tracks()` for one node."""
        if (position := self.nodes.index_of(str(node))) is None:
            raise InputError(f"No snapshot has the node {node!r}.")
        columns = {"time": self.times, "node": node, "track": track_ids(self.labels[:, position])}
        return pl.DataFrame(columns).filter(self.present[:, position])

    @cached_property
    def stays(self) -> tuple[Ints, Ints, Ints]:
        """Each track, each node that is ever in it, and at how many time points."""
        at, node = np.nonzero(self.labels >= 0)
        keys = self.labels[at, node].astype(np.int64) * len(self.nodes) + node
        keys, counts = np.unique(keys, return_counts=True)
        return keys // len(self.nodes), keys % len(self.nodes), counts

    @cached_property
    def _events(self) -> list[Event]:
        if not self.n_tracks:
            return []
        return list(find_events(self.labels[self.observed], self.present[self.observed]))

    def __repr__(self) -> str:
        shape = f"{len(self.times):,} time points, {len(self.nodes):,} nodes"
        return f"<History: {shape}, {self.n_tracks:,} tracks>"


def track_ids(numbers: Ints) -> pl.Series:
    """`T1` for track number 0, and so on; null for -1."""
    ids = "T" + pl.Series(np.arange(numbers.max(initial=-1) + 2)).cast(pl.String)
    return ids.scatter(0, None).gather(numbers + 1)
