"""The alluvial diagram: tracks through time, and the nodes that pass between them."""

from typing import TYPE_CHECKING, Any

import numpy as np

from netpyramid._arrays import Floats
from netpyramid.dynamics.history import History
from netpyramid.errors import InputError
from netpyramid.plot import canvas, ribbons
from netpyramid.plot.styling import PALETTE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TOP, _FOOT, _GAP, _LEAST_LANE, _BODY = 22, 18, 3, 7, 420
_LETTER, _LONGEST_NAME = 3.4, 36
_ALONG = np.linspace(0, 1, 13)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)


def alluvial(history: History, *, most: int = 30) -> "Figure":
    """The `most` prominent tracks, each a band as thick as its number of members.

    Time points are evenly spaced, and a dashed line marks a far longer interval than usual.
    """
    from matplotlib.collections import PolyCollection

    if most < 1:
        raise InputError(f"most must be at least 1, not {most}.")
    table = ribbons.flows(history)
    order = ribbons.lane_order(history, table)
    shown = order[np.isin(order, ribbons.by_prominence(history)[:most])]
    names = list(map(history.title, shown))
    widest = history.sizes.max(axis=0)[shown]
    scale = min(_BODY / max(widest.sum(), 1), 30 / widest.max(initial=1))
    lanes = np.maximum(widest * scale, _LEAST_LANE) + _GAP
    middle, colour = np.full(history.n_tracks, np.nan), np.zeros(history.n_tracks, np.int64)
    middle[shown], colour[shown] = _TOP + lanes.cumsum() - lanes / 2, np.arange(len(shown))
    colours, bottom = np.array(PALETTE)[colour % len(PALETTE)], _TOP + lanes.sum()
    figure, axes = canvas.sheet(bottom + _FOOT)

    left = 10 + _LETTER * min(max(map(len, names), default=0), _LONGEST_NAME)
    step = (canvas.WIDTH - 6 - left) / len(history.times)
    x, half = left + step * (np.arange(len(history.times)) + 0.5), min(step / 7, 3)
    _draw_times(axes, history, x, step, bottom)
    for name, y in zip(names, middle[shown], strict=True):
        canvas.label(axes, left - 2, y, name, _LONGEST_NAME, size=6, ha="right")

    bands = ribbons.ribbons(history, table, order)
    drawn = np.flatnonzero(~np.isnan(middle[bands.source] + middle[bands.target]))
    bands = ribbons.Ribbons._make(column[drawn] for column in bands)
    along = (x[bands.start] + half)[:, None] + np.outer(
        x[bands.end] - x[bands.start] - 2 * half, _ALONG
    )

    def edge(first: Floats, last: Floats) -> Floats:
        begin, end = middle[bands.source] + scale * first, middle[bands.target] + scale * last
        return np.stack([along, begin[:, None] + np.outer(end - begin, _EASED)], axis=2)

    upper = edge(bands.source_top, bands.target_top)
    outlines = np.hstack([upper, edge(bands.source_bottom, bands.target_bottom)[:, ::-1]])
    style: Any = {"facecolors": colours[bands.source], "alpha": 0.45, "linewidths": 0}
    many = len(outlines) > canvas.MOST_VECTOR_MARKS
    axes.add_collection(PolyCollection(list(outlines), rasterized=many, **style), autolim=False)

    at, track = np.nonzero(history.sizes * ~np.isnan(middle))
    reach = scale * history.sizes[at, track] / 2
    ends = [np.column_stack([x[at], middle[track] + side * reach]) for side in (-1, 1)]
    canvas.lines(axes, *ends, colors=colours[track], linewidths=2 * half, capstyle="butt")

    count = f"The {len(shown)} most prominent of {history.n_tracks:,} tracks. "
    key = f"Thickness is the number of members, up to {widest.max(initial=0):,}."
    note = (count if history.n_tracks > most else "") + key if len(shown) else "No tracks."
    canvas.label(axes, left, bottom + 9, note, 150, size=6, color=canvas.MUTED)
    return figure


def _draw_times(axes: "Axes", history: History, x: Floats, step: float, bottom: float) -> None:
    labels = ribbons.time_labels(history)
    room = _LETTER * max(map(len, labels)) + 6
    for at in range(0, len(labels), int(np.ceil(room / step))):
        if room / 2 < x[at] + 3 < canvas.WIDTH - room / 2 + 6:
            canvas.label(axes, x[at], 9, labels[at], size=6, ha="center", color=canvas.MUTED)
            axes.plot([x[at]] * 2, [15, bottom], color="#e3e6ea", linewidth=0.4, zorder=0)
    for at in ribbons.long_intervals(history):
        axes.plot([x[at] - step / 2] * 2, [15, bottom], "--", color=canvas.MUTED, linewidth=0.6)
