"""Which levels a figure draws, and the colours and names of modules."""

from collections.abc import Iterable

import numpy as np

from netpyramid._arrays import Ints
from netpyramid.pyramid import Pyramid

# From the colour-blind-safe sets of Okabe and Ito and of Paul Tol, as in the explorer.
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#332288", "#999933", "#882255", "#44aa99"),
)
NEUTRAL = "#b4bac3"
DEFAULT_LEVELS = 4


def chosen_levels(pyramid: Pyramid, levels: Iterable[int] | None) -> list[int]:
    """The levels asked for, or else a few that stand for all; the top first."""
    chosen = sorted(set(_telling_levels(pyramid) if levels is None else levels), reverse=True)
    for level in chosen:
        pyramid.require_level(level)
    return chosen


def _telling_levels(pyramid: Pyramid) -> list[int]:
    """The top, the bottom, and those at which the number of modules grows by equal factors."""
    levels = list(range(pyramid.n_levels, 0, -1))
    if len(levels) <= DEFAULT_LEVELS:
        return levels
    log_counts = {level: np.log(len(standing(pyramid, level))) for level in levels}
    chosen = [levels.pop(0), levels.pop()]
    for step in np.linspace(log_counts[chosen[0]], log_counts[1], DEFAULT_LEVELS)[1:-1]:
        chosen.append(levels.pop(np.argmin([abs(log_counts[level] - step) for level in levels])))
    return chosen


def standing(pyramid: Pyramid, level: int) -> Ints:
    """The modules of a level, largest first."""
    return np.flatnonzero((pyramid.first_levels <= level) & (level <= pyramid.last_levels))


def branches(pyramid: Pyramid) -> list[int]:
    """The modules that each give a colour of the palette to all they hold.

    One that outweighs the others would make everything one colour, so its parts get their own,
    unless all are tiny.
    """
    found = np.flatnonzero(pyramid.parents < 0)
    while len(found):
        sizes = pyramid.sizes[found[: len(PALETTE)]]
        most = (0.45 if len(found) > len(PALETTE) else 0.7) * sizes.sum()
        children = np.flatnonzero(pyramid.parents == found[0])
        if sizes[0] <= most or pyramid.sizes[children].max(initial=0) <= sizes[0] / 10:
            break
        found = np.union1d(children, found[1:])
    return [int(module) for module in found[: len(PALETTE)]]


def branch_colours(pyramid: Pyramid) -> list[str]:
    """Per module, the colour of its branch. One more entry, which -1 reaches, is neutral."""
    own = dict(zip(branches(pyramid), PALETTE, strict=False))
    colours = [NEUTRAL] * (pyramid.n_modules + 1)
    for module, parent in enumerate(pyramid.parents.tolist()):
        colours[module] = own.get(module, colours[parent])
    return colours


def title(pyramid: Pyramid, module: int) -> str:
    name = pyramid.names[module] if pyramid.names else None
    return name or f"M{module + 1} ({pyramid.sizes[module]:,} nodes)"
