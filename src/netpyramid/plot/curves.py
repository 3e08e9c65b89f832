"""How well each method ranks hidden links."""

from itertools import cycle
from typing import TYPE_CHECKING

import polars as pl

from netpyramid.plot.canvas import WIDTH
from netpyramid.plot.styling import PALETTE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANELS = (
    ("Among all unlinked pairs", "all", "recall", "precision"),
    ("Among as many random pairs", "balanced", "recall", "precision"),
    ("The same, as ROC", "balanced", "false_positive_rate", "recall"),
)


def link_curves(curves: pl.DataFrame) -> "Figure":
    """Precision against recall, and ROC, from the `curves` of `evaluation.held_out_links`."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH / 72, 2.9), layout="constrained", facecolor="white")
    methods = curves.partition_by("method", maintain_order=True)
    for axes, (title, protocol, x, y) in zip(figure.subplots(1, 3), _PANELS, strict=True):
        for points, colour in zip(methods, cycle(PALETTE)):
            line = points.filter(pl.col("protocol") == protocol)
            axes.plot(line[x], line[y], color=colour, linewidth=1.2)
        axes.set(xlim=(-0.02, 1.02), ylim=(0, 1.02))
        axes.set_title(title, size=8)
        axes.set_xlabel(x.replace("_", " "), size=7)
        axes.set_ylabel(y, size=7)
        axes.tick_params(labelsize=7)
        axes.spines[["top", "right"]].set_visible(False)
    names = [points["method"][0] for points in methods]
    legend = figure.legend(
        axes.lines, names, loc="outside lower center", ncols=5, frameon=False, fontsize=7
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure
