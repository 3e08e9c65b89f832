"""Share out a disc among nested items, so that each lies under the item that holds it."""

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints, groups

# The disc is seen from the side, where its width counts for more than its depth.
SEEN_AS = np.array([1.4, 1])


def tiled(holders: Ints, is_node: Bools, guide: Floats) -> Floats:
    """Places in the unit circle, evenly spread, in the order that the items have in `guide`.

    `holders` gives each item's holder, which comes earlier, or -1.
    """
    # The last rows, which holder -1 reaches, are the whole disc's.
    weights = np.append(np.where(is_node, 1.0, 1.5), 0)
    for item in range(len(holders) - 1, -1, -1):
        weights[holders[item]] += weights[item]
    cells = np.tile([[-1.0, -1.0], [1.0, 1.0]], (len(weights), 1, 1))
    starts, held = groups(holders + 1, len(weights))
    for holder in np.unique(holders):
        items = held[starts[holder + 1] : starts[holder + 2]]
        low, high = cells[holder]
        if is_node[items].all():
            offsets = guide[items] - guide[items].mean(axis=0)
            offsets *= 0.42 / max(np.hypot(*offsets.T).max(), 1e-12)
            cells[items] = ((low + high) / 2 + offsets * (high - low))[:, None]
        else:
            _divide(items, cells[holder], cells, weights, guide)
    square = cells[:-1].mean(axis=1)
    places: Floats = square * np.sqrt(1 - square[:, ::-1] ** 2 / 2)
    return places


def _divide(items: Ints, cell: Floats, cells: Floats, weights: Floats, guide: Floats) -> None:
    """Halve the items by weight along the cell's longer side, until each has a cell."""
    if len(items) == 1:
        cells[items[0]] = cell
        return
    axis = ((cell[1] - cell[0]) * SEEN_AS).argmax()
    items = items[np.argsort(guide[items, axis], kind="stable")]
    shares = np.cumsum(weights[items]) / weights[items].sum()
    last = np.abs(shares[:-1] - 0.5).argmin()
    first, second = cell.copy(), cell.copy()
    first[1, axis] = second[0, axis] = np.interp(shares[last], (0, 1), cell[:, axis])
    _divide(items[: last + 1], first, cells, weights, guide)
    _divide(items[last + 1 :], second, cells, weights, guide)
