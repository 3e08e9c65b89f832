"""The adjacency matrix, ordered so that modules are squares on its diagonal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints
from netpyramid.plot import canvas
from netpyramid.plot.order import tree_order
from netpyramid.plot.styling import branch_colours, branches, chosen_levels, standing, title
from netpyramid.pyramid import Pyramid

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_CELLS = 700
SIDE, MARGIN, BAND = 346.0, 6.0, 7.5


def matrix(pyramid: Pyramid, *, levels: Iterable[int] | None = None) -> "Figure":
    """Draw the links as a matrix with modules outlined, and a band of modules per level.

    Rows are sources. Beyond 700 nodes, a cell adds up the weights of several.

    >>> from netpyramid.generators import planted
    >>> matrix(planted(3, 5, 1, 0)).axes[0].images[0].get_array().shape
    (15, 15)
    """
    from matplotlib.colors import LinearSegmentedColormap, PowerNorm

    chosen, order = chosen_levels(pyramid, levels), tree_order(pyramid)
    n = max(pyramid.network.n_nodes, 1)
    left, top, unit = MARGIN + BAND * len(chosen) + 2, MARGIN + 6, SIDE / n
    figure, axes = canvas.sheet(top + SIDE + 36)
    cells, per_cell = _cells(pyramid, order.places)
    darkest = float(np.quantile(cells[cells > 0], 0.95)) if cells.any() else 1
    reach = len(cells) * per_cell * unit
    image = axes.imshow(
        cells,
        cmap=LinearSegmentedColormap.from_list("ink", ["white", canvas.INK]),
        norm=PowerNorm(0.5, 0, darkest),
        extent=(left, left + reach, top + reach, top),
        interpolation="none",
        aspect="auto",
    )
    axes.fill(*_square(left, top, SIDE).T, fill=False, edgecolor=canvas.MUTED, linewidth=0.4)
    colours = branch_colours(pyramid)
    for band, level in enumerate(chosen):
        modules = standing(pyramid, level)
        modules = modules[pyramid.sizes[modules] * unit > 0.3]
        starts, sides = order.starts[modules] * unit, pyramid.sizes[modules] * unit
        x = MARGIN + BAND * (band + 0.5)
        shades = [colours[module] for module in modules]
        _draw_level(axes, x, (left, top), starts, sides, shades, 0.9 if band == 0 else 0.35)
        canvas.label(axes, x, top - 5, str(level), ha="center", size=5.5)
    y = 0.0
    for module in sorted(branches(pyramid), key=lambda module: order.starts[module]):
        y = max(y + 8, top + (order.starts[module] + pyramid.sizes[module] / 2) * unit)
        canvas.discs(axes, np.array([[left + SIDE + 7, y]]), np.array([2.4]), colours[module])
        canvas.label(axes, left + SIDE + 12, y, title(pyramid, module), longest=33, size=5.8)
    scale = axes.inset_axes((left, top + SIDE + 10, 90, 5), transform=axes.transData)
    figure.colorbar(image, scale, orientation="horizontal", ticks=[0, darkest], format="%.3g")
    scale.tick_params(labelsize=6, length=2)
    what = "Link weight" if pyramid.network.weighted else "Links"
    each = f" per cell of {per_cell:,} × {per_cell:,} nodes" if per_cell > 1 else ""
    note = f"{what}{each}." + (" Bands on the left are levels." if chosen else "")
    canvas.label(axes, left + 100, top + SIDE + 12.5, note, 200, size=6, color=canvas.MUTED)
    return figure


def _cells(pyramid: Pyramid, places: Ints) -> tuple[Floats, int]:
    """Summed weights, and how many nodes share a row."""
    n, links = max(len(places), 1), pyramid.network.adjacency
    per_cell = -(-n // MOST_CELLS)
    count, cell = -(-n // per_cell), places // per_cell
    keys = cell[adjacency.row_of_each_link(links)] * count + cell[links.indices]
    sums = np.bincount(keys, links.weights, count * count).astype(float)
    return sums.reshape(count, count), per_cell


def _square(x: float, y: float, side: float) -> Floats:
    return np.array([[x, y], [x + side, y], [x + side, y + side], [x, y + side]])


def _draw_level(
    axes: "Axes",
    band_x: float,
    corner: tuple[float, float],
    starts: Floats,
    sides: Floats,
    colours: list[str],
    width: float,
) -> None:
    from matplotlib.collections import PolyCollection

    left, top = corner
    squares = [_square(left + at, top + at, side) for at, side in zip(starts, sides, strict=True)]
    outlines = PolyCollection(squares, facecolors="none", edgecolors=colours, linewidths=width)
    axes.add_collection(outlines, autolim=False)
    gaps, xs = np.minimum(0.35, sides / 5), np.full(len(starts), band_x)
    ends = [np.column_stack([xs, top + ys]) for ys in (starts + gaps, starts + sides - gaps)]
    canvas.lines(axes, *ends, colors=colours, linewidths=BAND - 1.2, capstyle="butt")
