"""Share out a disc among nested items, so that each lies under the item that holds it."""

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints, groups

# Cells are cut a little narrower than deep, since the pyramid's discs are seen from the side.
SEEN_AS = np.array([1.3, 1])
MOST_NODES_BESIDE_MODULES = 30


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
        nodes = items[is_node[items]]
        cell = cells[holder] + np.diff(cells[holder], axis=0) * [[0.015], [-0.015]]
        if len(nodes) == len(items) or len(nodes) > MOST_NODES_BESIDE_MODULES:
            # The nodes share one cell, which the last of them claims.
            weights[nodes[-1]] = len(nodes)
            _divide(np.append(items[~is_node[items]], nodes[-1]), cell, cells, weights, guide)
            cells[nodes] = _round_patch(guide[nodes], cells[nodes[-1]])[:, None]
        else:
            _divide(items, cell, cells, weights, guide)
    square = cells[:-1].mean(axis=1)
    places: Floats = square * np.sqrt(1 - square[:, ::-1] ** 2 / 2)
    return places


def _round_patch(guide: Floats, cell: Floats) -> Floats:
    """Points evenly spread around the cell's centre, each in its direction in `guide`."""
    offsets = guide - guide.mean(axis=0)
    distances = np.maximum(np.hypot(*offsets.T), 1e-12)
    even = 0.46 * np.sqrt((distances.argsort().argsort() + 0.5) / len(guide))
    patch: Floats = cell.mean(axis=0) + offsets * (even / distances)[:, None] * (cell[1] - cell[0])
    return patch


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
