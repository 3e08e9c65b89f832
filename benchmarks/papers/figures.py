"""Small charts of results, as rows of panels."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib import cycler, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netpyramid import plot
from netpyramid.plot.styling import PALETTE

FOLDER = Path(__file__).parents[2] / "docs" / "images" / "papers"
_STYLE = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "lines.markersize": 4,
}


@contextmanager
def panels(name: str, count: int = 1, *, sharey: bool = False) -> Iterator[list[Axes]]:
    """Axes to draw on. The figure is then saved, with the first panel's legend beside it."""
    with rc_context(_STYLE):
        figure = Figure(figsize=(8, 2.9), layout="constrained")
        axes = list(figure.subplots(1, count, sharey=sharey, squeeze=False)[0])
        yield axes
        marks, names = axes[0].get_legend_handles_labels()
        if names:
            figure.legend(marks, names, loc="outside right center")
        plot.save(figure, FOLDER / f"{name}.png", dpi=110)


def grouped_bars(axes: Axes, groups: Sequence[str], series: Mapping[str, Sequence[float]]) -> None:
    width = 0.8 / len(series)
    for i, (name, heights) in enumerate(series.items()):
        bars = axes.bar(np.arange(len(groups)) + i * width, heights, width, label=name)
        axes.bar_label(bars, fmt="%.2f", fontsize=7)
    axes.set_xticks(np.arange(len(groups)) + 0.4 - width / 2, groups)
