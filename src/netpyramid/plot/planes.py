"""The pyramid: levels stacked over the network, after Cheng & Hu (2010), figures 1, 4 and 5."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from netpyramid._arrays import Floats, Ints
from netpyramid._lookups import homes
from netpyramid._wording import counted
from netpyramid.plot import canvas
from netpyramid.plot.layout import nested_layout, push_apart
from netpyramid.plot.names import Names
from netpyramid.plot.order import tree_order
from netpyramid.plot.styling import branch_colours, branches, chosen_levels, standing, title
from netpyramid.plot.tiling import tiled
from netpyramid.pyramid import Pyramid, module_ids

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

CENTRE, WIDEST = 280.0, 222.0
AREA_PER_MODULE, AREA_PER_NODE = 120, 12
MOST_LINKS_UP_FROM_NODES = 160
MOST_EASED = 400
SMALLEST_REPEATED = 0.02


class _Plane(NamedTuple):
    level: int
    centre: Floats
    radii: Floats
    items: Ints
    """The modules drawn or, at level 0, the nodes."""
    total: int
    spots: slice
    """Where the items stand when those of all planes are laid end to end."""


def pyramid(
    pyramid: Pyramid, *, levels: Iterable[int] | None = None, all_links: bool = False
) -> "Figure":
    """Draw levels as stacked planes, with module area in proportion to members.

    Solid links join the modules of a level: the backbone, unless `all_links`. Dashed links rise
    to the module above. A crowded plane holds its largest modules, and its caption says how many.

    >>> from netpyramid.generators import planted
    >>> [text.get_text() for text in pyramid(planted(3, 5, 1, 0.1)).axes[0].texts]
    [..., 'Level 1', '3 modules', ..., 'Network', '15 nodes', ...]
    """
    planes = _planes(pyramid, [*chosen_levels(pyramid, levels), 0])
    figure, axes = canvas.sheet(planes[-1].centre[1] + planes[-1].radii[1] + 8)
    colours = np.array(branch_colours(pyramid))
    captions = [[*(plane.centre - [plane.radii[0] + 35, 0]), 31, 13] for plane in planes]
    key = _draw_key(axes, pyramid, colours.tolist(), planes[0])
    names = Names(axes, pyramid, np.array([*captions, *key]))
    scale = _size_scale(pyramid, planes[:-1])
    holders, places = _holders_and_places(pyramid, planes)
    for depth, plane in enumerate(planes):
        # Lower planes lie behind, so that each veils the links that rise to it.
        z = 10 * (len(planes) - depth)
        radii = _radii(pyramid, plane, scale)
        here = places[plane.spots] = _on_plane(plane, places[plane.spots], radii)
        shades = colours[plane.items if plane.level else homes(pyramid)[plane.items]]
        _draw_plane(axes, plane, z)
        _draw_links(axes, _links(pyramid, plane, all_links), here, plane.level, z + 1)
        rising = np.flatnonzero(holders[plane.spots] >= 0)
        if len(rising) and (plane.level or len(rising) <= MOST_LINKS_UP_FROM_NODES):
            ends = here[rising], places[holders[plane.spots][rising]]
            style: dict[str, Any] = {"linewidths": 0.5, "linestyles": (0, (4, 3)), "zorder": z + 2}
            alpha = min(0.9, 0.2 + 3.5 / np.sqrt(len(rising)))
            canvas.lines(axes, *ends, colors=shades[rising], alpha=alpha, **style)
        canvas.discs(axes, here, radii, shades, zorder=z + 3)
        names.add(plane.items, here, radii, of_nodes=not plane.level)
    return figure


def _planes(pyramid: Pyramid, levels: list[int]) -> list[_Plane]:
    narrowest = max(0.42, 1 - 0.55 * (len(levels) - 1))
    tilt, gap = (0.21, 22) if len(levels) > 3 else (0.3, 30)
    planes: list[_Plane] = []
    top, first = 20.0, 0
    for i, share in enumerate(np.linspace(narrowest, 1, len(levels))):
        radii = WIDEST * share * np.array([1, tilt])
        room = int(np.pi * radii.prod() / (AREA_PER_MODULE if levels[i] else AREA_PER_NODE))
        if levels[i]:
            modules = standing(pyramid, levels[i])
            items, total = _unless_repeated(pyramid, modules, levels[i + 1])[:room], len(modules)
        else:
            items, total = _nodes_by_need(pyramid, planes, room)[:room], pyramid.network.n_nodes
        centre, spots = np.array([CENTRE, top + radii[1]]), slice(first, first + len(items))
        planes.append(_Plane(levels[i], centre, radii, items, total, spots))
        top, first = top + 2 * radii[1] + gap, spots.stop
    return planes


def _unless_repeated(pyramid: Pyramid, modules: Ints, next_level: int) -> Ints:
    """A small module that nothing ever joins would crowd every plane above its own."""
    sizes = pyramid.sizes[modules]
    repeated = (pyramid.first_levels[modules] <= next_level) & (pyramid.parents[modules] < 0)
    return np.extract(~repeated | (sizes >= SMALLEST_REPEATED * sizes.sum()), modules)


def _nodes_by_need(pyramid: Pyramid, upper: list[_Plane], room: int) -> Ints:
    """All nodes if they fit. Or else the members of the modules drawn above, best linked first."""
    nodes = np.argsort(-np.diff(pyramid.network.undirected_adjacency.indptr), kind="stable")
    if len(nodes) <= room or not upper:
        return nodes
    return nodes[np.isin(pyramid.labels[upper[-1].level - 1][nodes], upper[-1].items)]


def _size_scale(pyramid: Pyramid, planes: list[_Plane]) -> float:
    """One scale for all planes, so that area means members everywhere."""
    limits = [4.0]
    for plane in planes:
        sizes = pyramid.sizes[plane.items]
        limits.append(np.sqrt(0.3 * plane.radii.prod() / sizes.sum()))
        limits.append(min(0.7 * plane.radii[1], 22) / np.sqrt(sizes[0]))
    return min(limits)


def _radii(pyramid: Pyramid, plane: _Plane, scale: float) -> Floats:
    if plane.level:
        return np.maximum(scale * np.sqrt(pyramid.sizes[plane.items]), 1.3)
    spare = np.sqrt(plane.radii.prod() / max(len(plane.items), 1))
    return np.full(len(plane.items), max(min(0.26 * spare, 1.4 * scale), 0.8))


def _holders_and_places(pyramid: Pyramid, planes: list[_Plane]) -> tuple[Ints, Floats]:
    """Per spot, the nearest higher spot that holds it or -1, and a place in the unit circle."""
    layout, order = nested_layout(pyramid), tree_order(pyramid)
    lowest_spots = np.full(pyramid.network.n_nodes, -1)
    holders, guide = [], []
    for plane in planes:
        a_member = order.nodes[order.starts[plane.items]] if plane.level else plane.items
        holders.append(lowest_spots[a_member])
        guide.append((layout.modules if plane.level else layout.nodes)[plane.items])
        if plane.level:
            spots = _positions(pyramid.labels[plane.level - 1], plane.items)
            lowest_spots = np.where(spots >= 0, plane.spots.start + spots, lowest_spots)
    is_node = np.arange(planes[-1].spots.stop) >= planes[-1].spots.start
    return np.concatenate(holders), tiled(np.concatenate(holders), is_node, np.vstack(guide))


def _on_plane(plane: _Plane, places: Floats, radii: Floats) -> Floats:
    """Seen from the side, spots overlap. Ease them apart within the plane."""
    places = places * 0.97 * plane.radii
    if len(places) <= MOST_EASED:
        padding = min(7, 0.28 * np.sqrt(plane.radii.prod() / max(len(places), 1)))
        inset = np.maximum(plane.radii - radii[:, None] - [5, 1.5], 0.5)
        for _ in range(30):
            places = push_apart(places, radii + padding)
            across = np.clip(places[:, 0] / inset[:, 0], -0.97, 0.97)
            depth = inset[:, 1] * np.sqrt(1 - across**2)
            places = np.column_stack([across * inset[:, 0], np.clip(places[:, 1], -depth, depth)])
    return plane.centre + places


def _positions(values: Ints, items: Ints) -> Ints:
    """Where each value stands among the items; -1 if it is not there."""
    table = np.full(max(values.max(initial=0), items.max(initial=0)) + 2, -1)
    table[items] = np.arange(len(items))
    return table[values]


def _links(pyramid: Pyramid, plane: _Plane, all_links: bool) -> tuple[Ints, Ints, Floats]:
    """Links among a plane's items. The backbone is the method's, or the maximum spanning forest."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    if not plane.level:
        sources, targets, weights = pyramid.network.pairs()
        sources, targets = _positions(sources, plane.items), _positions(targets, plane.items)
        drawn = (sources >= 0) & (targets >= 0)
        return sources[drawn], targets[drawn], weights[drawn]
    own = pyramid.backbone().filter(level=plane.level)
    table = pyramid.links(plane.level) if all_links or own.is_empty() else own
    position = pl.col("source", "target").cast(pl.Enum(module_ids(plane.items)), strict=False)
    table = table.select(position.to_physical(), "weight").drop_nulls()
    sources, targets, weights = (column.to_numpy() for column in table)
    links = sparse.csr_array((weights, (sources, targets)), (len(plane.items),) * 2)
    links = sparse.triu(links + links.T)
    if not all_links:
        links = -minimum_spanning_tree(-links).tocoo()
    return links.row, links.col, links.data


def _draw_plane(axes: "Axes", plane: _Plane, z: int) -> None:
    angles = np.linspace(0, 2 * np.pi, 200)
    rim = plane.centre + plane.radii * np.column_stack([np.cos(angles), np.sin(angles)])
    axes.fill(*rim.T, facecolor="#f4f5f8bb", edgecolor="#cfd4dc", linewidth=0.5, zorder=z)
    count = counted(plane.total, "module" if plane.level else "node")
    counts = [f"{len(plane.items):,} of", count] if len(plane.items) < plane.total else [count]
    x, y = plane.centre[0] - plane.radii[0] - 5, plane.centre[1] - 4.2 * len(counts)
    name = f"Level {plane.level}" if plane.level else "Network"
    canvas.label(axes, x, y, name, ha="right", weight="bold")
    for line, words in enumerate(counts, 1):
        canvas.label(axes, x, y + 8.4 * line, words, ha="right", size=6, color=canvas.MUTED)


def _draw_links(
    axes: "Axes", links: tuple[Ints, Ints, Floats], places: Floats, level: int, z: int
) -> None:
    sources, targets, weights = links
    if not len(weights):
        return
    shares = np.sqrt(weights / weights.max()) if np.ptp(weights) else np.full(len(weights), 0.5)
    crowding = min(1, np.sqrt(70 / len(weights)))
    widest, opacity = (0.8 + 1.8 * crowding, 0.2) if level else (0.8 * crowding, 0.04)
    canvas.lines(
        axes,
        places[sources],
        places[targets],
        colors=canvas.INK,
        linewidths=np.maximum(widest * shares**1.4, 0.2),
        alpha=(opacity + 0.55 * crowding) * (0.4 + 0.6 * shares),
        zorder=z,
    )


def _draw_key(axes: "Axes", pyramid: Pyramid, colours: list[str], top: _Plane) -> list[list[float]]:
    """The key to the colours, in the corner that the narrow top leaves free. Returns its boxes."""
    x = top.centre[0] + top.radii[0] + 24
    boxes = []
    for row, module in enumerate(branches(pyramid)):
        y = 7 + 7.4 * row
        canvas.discs(axes, np.array([[x, y]]), np.array([2.4]), colours[module], zorder=1000)
        canvas.label(axes, x + 5, y, title(pyramid, module), longest=33, size=5.8)
        boxes.append([x + 100, y, 105, 4])
    return boxes
