"""The network once per level, in the same layout, with nodes coloured by module."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from netpyramid import adjacency
from netpyramid._arrays import Floats
from netpyramid._lookups import homes
from netpyramid._run import checkpoint, random_stream
from netpyramid._wording import counted
from netpyramid.plot import canvas
from netpyramid.plot.layout import nested_layout
from netpyramid.plot.styling import NEUTRAL, PALETTE, chosen_levels, standing
from netpyramid.plot.tiling import tiled
from netpyramid.pyramid import Pyramid

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LINKS = 15_000
MOST_RELAXED, RELAXING_STEPS = 30_000, 120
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
    n, layout = pyramid.network.n_nodes, _node_places(pyramid)
    radii = np.full(n, np.clip(0.175 * side / np.sqrt(n + 1), 0.15, 6))
    alpha = min(0.5, 12 / (len(drawn) + 1) ** 0.58)
    for panel, level in enumerate(chosen):
        corner = np.array([panel % columns * side, panel // columns * (side + HEADING)])
        places = corner + np.array([side / 2, side / 2 + HEADING]) + 0.44 * side * layout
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


def _node_places(pyramid: Pyramid) -> Floats:
    layout = nested_layout(pyramid)
    holders = np.append(pyramid.parents, homes(pyramid))
    is_node = np.arange(len(holders)) >= pyramid.n_modules
    places = tiled(holders, is_node, np.vstack([layout.modules, layout.nodes]))[is_node]
    return _relaxed(places, pyramid) if 1 < len(places) <= MOST_RELAXED else places


def _relaxed(places: Floats, pyramid: Pyramid) -> Floats:
    """Round the tiles off: modules and links pull nodes together, and near nodes push apart."""
    from scipy.spatial import KDTree

    n = len(places)
    links = adjacency.to_matrix(adjacency.unit_free(pyramid.network.undirected_adjacency))
    strengths = links.sum(axis=1)[:, None]
    members = pyramid.member_matrix()
    # Large modules pull weakly, or they would crush the small ones inside them.
    grips = members.T.multiply(np.minimum(1, 10 / pyramid.sizes)).tocsr()
    spacing = 1.35 / np.sqrt(n)
    for heat in np.linspace(1, 0.1, RELAXING_STEPS):
        checkpoint()
        centres = members @ places / pyramid.sizes[:, None]
        pulls = 0.5 * (links @ places - strengths * places) / np.maximum(strengths, 1e-30)
        pulls += grips @ centres - grips.sum(axis=1)[:, None] * places
        pulls *= 0.16 * spacing / np.maximum(np.hypot(*pulls.T), 3 * spacing)[:, None]
        first, second = KDTree(places).query_pairs(1.9 * spacing, output_type="ndarray").T
        apart = (pyramid.labels[:, first] != pyramid.labels[:, second]).any(axis=0)
        wanted = spacing * np.where(apart, 1.9, 1)
        gaps = places[first] - places[second]
        distances = np.maximum(np.hypot(*gaps.T), 1e-9)
        pushes = gaps * (0.22 * np.maximum(wanted / distances - 1, 0))[:, None]
        places = places + heat * pulls
        np.add.at(places, first, pushes)
        np.add.at(places, second, -pushes)
    places -= (places.max(axis=0) + places.min(axis=0)) / 2
    return places / float(np.abs(places).max())
