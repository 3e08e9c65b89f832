"""The network once per level, in the same layout, with nodes coloured by module."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from netpyramid._run import random_stream
from netpyramid.io.methods_paragraph import counted
from netpyramid.plot import canvas
from netpyramid.plot.layout import nested_layout
from netpyramid.plot.styling import NEUTRAL, PALETTE, chosen_levels, standing
from netpyramid.pyramid import Pyramid

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LINKS = 60_000
HEADING = 16


def network(pyramid: Pyramid, *, levels: Iterable[int] | None = None) -> "Figure":
    """Draw a panel per level. Colours repeat after ten modules, and grey nodes are in none.

    >>> from netpyramid.generators import planted
    >>> network(planted(3, 5, 1, 0.1)).axes[0].texts[0].get_text()
    'Level 1: 3 modules'
    """
    chosen = chosen_levels(pyramid, levels) or [0]
    columns = {1: 1, 2: 2, 4: 2}.get(len(chosen), 3)
    side = canvas.WIDTH / columns
    sources, targets, _ = pyramid.network.pairs()
    drawn = random_stream(0).permutation(len(sources))[:MOST_LINKS]
    height = -(-len(chosen) // columns) * (side + HEADING) + 8 * (len(drawn) < len(sources))
    figure, axes = canvas.sheet(height)
    n, layout = pyramid.network.n_nodes, nested_layout(pyramid).nodes
    radii = np.full(n, np.clip(0.19 * side / np.sqrt(n + 1), 0.15, 6))
    alpha = np.clip(7 / np.sqrt(len(drawn) + 1), 0.02, 0.5)
    for panel, level in enumerate(chosen):
        corner = np.array([panel % columns * side, panel // columns * (side + HEADING)])
        places = corner + np.array([side / 2, side / 2 + HEADING]) + 0.48 * side * layout
        colours = np.full(pyramid.n_modules + 1, NEUTRAL)
        modules = standing(pyramid, level)
        colours[modules] = np.resize(PALETTE, len(modules))
        labels = pyramid.labels[level - 1] if level else np.full(n, -1)
        ends = places[sources[drawn]], places[targets[drawn]]
        width = max(radii.max(initial=0) / 6, 0.15)
        canvas.lines(axes, *ends, colors=canvas.MUTED, linewidths=width, alpha=alpha, zorder=1)
        canvas.discs(axes, places, radii, colours[labels], zorder=2)
        words = f"Level {level}: {counted(len(modules), 'module')}" if level else "No modules"
        canvas.label(axes, corner[0] + side / 2, corner[1] + 10, words, ha="center", weight="bold")
    if len(drawn) < len(sources):
        note = f"A random {len(drawn):,} of the {len(sources):,} links are drawn."
        canvas.label(axes, 4, height - 6, note, size=6, color=canvas.MUTED)
    return figure
