"""Matplotlib, loaded on first use: a sheet measured in points, marks on it, and saving."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from netpyramid._arrays import Floats
from netpyramid._files import PathLike, staged_file
from netpyramid.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH = 510.0
"""180 mm, the width of a journal page."""
INK, MUTED = "#1b2330", "#5b6575"
# More marks than this go into an embedded image, or the file would choke a drawing program.
MOST_VECTOR_MARKS = 10_000

# No date, so that the same figure gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
    ".png": {},
}
_SAVING: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "netpyramid", "pdf.fonttype": 42}


def sheet(height: float) -> tuple["Figure", "Axes"]:
    """A figure whose one axes fills it, with the origin at the top left."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH / 72, height / 72), facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def discs(axes: "Axes", places: Floats, radii: Floats, colours: Any, **style: Any) -> None:
    style |= {"edgecolors": "white", "linewidths": np.where(radii > 1.2, 0.4, 0)}
    many = len(places) > MOST_VECTOR_MARKS
    axes.scatter(
        places[:, 0], places[:, 1], s=(2 * radii) ** 2, c=colours, rasterized=many, **style
    )


def lines(axes: "Axes", starts: Floats, ends: Floats, **style: Any) -> None:
    from matplotlib.collections import LineCollection

    many = len(starts) > MOST_VECTOR_MARKS
    segments: Any = np.stack([starts, ends], axis=1)
    axes.add_collection(LineCollection(segments, rasterized=many, **style), autolim=False)


def label(axes: "Axes", x: float, y: float, words: str, longest: int = 60, **style: Any) -> None:
    """Text as it is, never as a formula, and cut to `longest` characters."""
    words = "".join(letter if letter.isprintable() else " " for letter in words)
    if len(words) > longest:
        words = words[: longest - 1].rstrip() + "…"
    style = {"size": 7, "color": INK, "va": "center", "zorder": 1000, **style}
    axes.text(x, y, words, parse_math=False, usetex=False, **style)


def require_image_name(path: PathLike) -> None:
    """Refuse a file name that `save` could not write."""
    if Path(path).suffix.lower() not in _METADATA:
        raise InputError(f"{path} must end in .svg, .pdf or .png.")


def save(figure: "Figure", path: PathLike, *, dpi: int = 300) -> None:
    """Write SVG, PDF or PNG, as `path` ends. Text stays editable in the first two."""
    from matplotlib import rc_context

    require_image_name(path)
    with staged_file(path) as scratch, rc_context(_SAVING):
        figure.savefig(scratch, dpi=dpi, metadata=_METADATA[scratch.suffix.lower()])
