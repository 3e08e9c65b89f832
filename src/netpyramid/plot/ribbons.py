"""The shapes of an alluvial diagram, in which each track has a lane of its own."""

from typing import NamedTuple

import numpy as np
import polars as pl

from netpyramid._arrays import Floats, Ints
from netpyramid.dynamics.flows import Flows
from netpyramid.dynamics.history import History

_LONG_INTERVAL = 3


class Ribbons(NamedTuple):
    """Nodes that go from a track at the time point `start` to a track at `end`.

    The edges are in nodes, downward from the middle of the lane at each end.
    """

    start: Ints
    end: Ints
    source: Ints
    target: Ints
    size: Ints
    source_top: Floats
    source_bottom: Floats
    target_top: Floats
    target_bottom: Floats


def flows(history: History) -> pl.DataFrame:
    """`start`, `end`, `source`, `target` and `size`, for time points that follow each other."""
    parts = [np.empty((5, 0), np.int64)]
    for start, end in zip(history.observed, history.observed[1:], strict=False):
        source, target, size, _ = Flows.between(history.labels[start], history.labels[end])
        rows = np.array(np.broadcast_arrays(start, end, source, target, size))
        parts.append(rows[:, (source >= 0) & (target >= 0)])
    return pl.DataFrame(dict(zip(Ribbons._fields, np.hstack(parts), strict=False)))


def by_prominence(history: History) -> Ints:
    """The tracks, from the one with the most members over all times."""
    return np.argsort(-history.sizes.sum(axis=0), kind="stable")


def lane_order(history: History, table: pl.DataFrame) -> Ints:
    """The tracks from top to bottom, with those that exchange many nodes side by side."""
    ends = ("source", "target")
    exchanges = (
        table.filter(pl.col("source") != pl.col("target"))
        .group_by(a=pl.min_horizontal(ends), b=pl.max_horizontal(ends))
        .agg(pl.col("size").sum())
        .filter(pl.col("size") > 1)
        .sort(-pl.col("size"), "a", "b")
    )
    chain_of = [[track] for track in range(history.n_tracks)]
    for a, b, _ in exchanges.iter_rows():
        upper, lower = chain_of[a], chain_of[b]
        if upper is not lower:
            if 2 * upper.index(a) < len(upper) - 1:
                upper.reverse()
            upper += lower if 2 * lower.index(b) < len(lower) else lower[::-1]
            for track in lower:
                chain_of[track] = upper
    chains = {id(chain_of[track]): chain_of[track] for track in by_prominence(history)}
    return np.array([track for chain in chains.values() for track in chain], np.int64)


def ribbons(history: History, table: pl.DataFrame, order: Ints) -> Ribbons:
    """Stack the flows on each block, so that none cross there.

    Nodes that come from no track, or go to none, make a track's own ribbon taper.
    """
    lane = np.argsort(order)
    edges: list[pl.Series] = []
    for time, own, other in (("start", "source", "target"), ("end", "target", "source")):
        block, size, room = (time, own), pl.col("size"), pl.col("room")
        spare = (room - size.sum().over(block)) * (pl.col(own) == pl.col(other))
        bottom = size.cum_sum().over(block, order_by="lane") - size.sum().over(block) / 2
        sides = table.with_columns(
            room=history.sizes[table[time].to_numpy(), table[own].to_numpy()],
            lane=lane[table[other].to_numpy()],
        )
        edges.extend(sides.with_columns(size + spare).select(top=bottom - size, bottom=bottom))
    return Ribbons._make(column.to_numpy() for column in (*table, *edges))


def time_labels(history: History) -> list[str]:
    """Short labels: column headings, or else the times without seconds that are all 0."""
    labels = history.time_points()["label"]
    inputs = history.pyramids[0].network.provenance.get("inputs", [])
    # Headings such as T1 would pass for tracks.
    if labels.null_count() == 0 and len(inputs) > 1 and not labels.str.contains(r"^T\d+$").any():
        return labels.to_list()
    texts = [str(time) for time in history.times]
    minutes = all(text.count(":") == 2 and text.endswith(":00") for text in texts)
    return [text[:-3] if minutes else text for text in texts]


def long_intervals(history: History) -> Ints:
    """The time points that come after a far longer interval than usual."""
    steps = np.diff(history.times.to_physical().to_numpy())
    return np.flatnonzero(steps > _LONG_INTERVAL * np.median(steps if len(steps) else 0)) + 1
