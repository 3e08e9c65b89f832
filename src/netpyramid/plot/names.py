"""Names beside the spots of a figure, wherever they cover nothing that matters."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._lookups import with_attached
from netpyramid.plot import canvas
from netpyramid.pyramid import Pyramid

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = 5.5
LETTER_WIDTH = 0.54 * SIZE
FEW_MODULES, SOME_MODULES, FEW_NODES = 12, 6, 50
_BACKING = {"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0.4}


class Names:
    """Remembers the names used and the boxes taken, as rows of centre and half sides."""

    def __init__(self, axes: "Axes", pyramid: Pyramid, taken: Floats) -> None:
        self._axes, self._pyramid = axes, pyramid
        self._used: set[str] = set()
        self._taken = taken

    def add(self, items: Ints, places: Floats, radii: Floats, *, of_nodes: bool) -> None:
        """Name all the items of a plane if they are few, or else its largest named modules."""
        few = len(items) <= (FEW_NODES if of_nodes else FEW_MODULES)
        if not len(items) or (not few and (of_nodes or not self._pyramid.names)):
            return
        spots = np.column_stack([places, 0.75 * radii, 0.75 * radii])
        self._taken = np.vstack([self._taken, spots[radii > 2.2]])
        middle = places[:, 1].mean()
        if not few:
            named = self._pyramid.modules()["name"].is_not_null().to_numpy()[items]
            items, places, radii = items[named], places[named], radii[named]
        enough = len(self._used) + (len(items) if few else SOME_MODULES)
        for name, place, radius in zip(self._names(items, of_nodes), places, radii, strict=True):
            if name not in self._used and len(self._used) < enough:
                self._write(name, place, radius, 1 if place[1] > middle + 1 else -1)

    def _names(self, items: Ints, of_nodes: bool) -> list[str]:
        if of_nodes:
            table = with_attached(self._pyramid.network.names.to_frame(), self._pyramid, "symbols")
        else:
            table = self._pyramid.modules().select("module", "name")
        return [row[-1] or row[0] for row in table[items].iter_rows()]

    def _write(self, name: str, place: Floats, radius: float, outward: int) -> None:
        lines = textwrap.wrap(name, 24, max_lines=2, placeholder="…") or [name]
        half = np.array([LETTER_WIDTH * max(map(len, lines)) + 1, 1.15 * SIZE * len(lines)]) / 2
        for side in ((0, outward), (0, -outward), (1, 0), (-1, 0)):
            centre = place + side * (half + radius + 0.5)
            overlaps = np.abs(self._taken[:, :2] - centre) < self._taken[:, 2:] + half
            on_sheet = (centre > half).all() and centre[0] + half[0] < canvas.WIDTH
            if on_sheet and not overlaps.all(axis=1).any():
                break
        else:
            return
        self._used.add(name)
        self._taken = np.vstack([self._taken, [*centre, *half]])
        for row, words in enumerate(lines):
            y = centre[1] + 1.15 * SIZE * (row - (len(lines) - 1) / 2)
            canvas.label(self._axes, centre[0], y, words, size=SIZE, ha="center", bbox=_BACKING)
