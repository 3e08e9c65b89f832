"""Places for nodes and modules: discs within discs, linked ones near each other."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints, groups
from netpyramid._run import checkpoint
from netpyramid.plot.order import tree_order
from netpyramid.pyramid import Pyramid

# Only this many parts of a module feel forces, which bounds the pairwise arrays.
MOST_MOVED = 200
# In a disc with a smaller share of the whole radius, any arrangement looks the same.
SMALLEST_ARRANGED = 0.04
STEPS = 70
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


class Layout(NamedTuple):
    """Rows of x and y within the unit circle."""

    nodes: Floats
    modules: Floats


def nested_layout(pyramid: Pyramid) -> Layout:
    """Arrange each module's submodules and loose nodes within its disc, from the top down."""
    order, n = tree_order(pyramid), pyramid.network.n_nodes
    links = adjacency.to_matrix(adjacency.unit_free(pyramid.network.undirected_adjacency))
    links = links[order.nodes][:, order.nodes]
    first_child, children = groups(pyramid.parents + 1, pyramid.n_modules + 1)
    # The last rows, which module -1 reaches, are the root's.
    starts, sizes = np.append(order.starts, 0), np.append(pyramid.sizes, n)
    centres, radii = np.zeros((len(sizes), 2)), np.ones(len(sizes))
    nodes = np.zeros((n, 2))
    for module in range(-1, pyramid.n_modules) if n else ():
        checkpoint()
        inner = children[first_child[module + 1] : first_child[module + 2]]
        start, end = starts[module], starts[module] + sizes[module]
        loose = sizes[module] - sizes[inner].sum()
        part_sizes = np.append(sizes[inner], np.ones(loose, int))
        room = np.sqrt(part_sizes) * np.where(part_sizes > 1, 1.15, 0.8)
        places = _spiral(room)
        if radii[module] > SMALLEST_ARRANGED:
            between = _links_between(links[start:end, start:end], part_sizes)
            places = _arranged(places, room, between)
        places -= ((places + room[:, None]).max(axis=0) + (places - room[:, None]).min(axis=0)) / 2
        scale = radii[module] / (np.hypot(*places.T) + room).max()
        places = centres[module] + scale * places
        centres[inner], radii[inner] = places[: len(inner)], 0.92 * scale * room[: len(inner)]
        nodes[end - loose : end] = places[len(inner) :]
    return Layout(nodes[order.places], centres[:-1])


def push_apart(places: Floats, room: Floats) -> Floats:
    """One step that moves overlapping discs away from each other, the smaller one more."""
    return _pushed(places, room[:, None] + room, _yielding(room))


def _yielding(room: Floats) -> Floats:
    """Per pair, the share of their overlap by which the first disc moves."""
    return 0.7 * room**2 / (room[:, None] ** 2 + room**2)


def _pushed(places: Floats, touching: Floats, yielding: Floats) -> Floats:
    return places + _repulsion(places, yielding * np.maximum(touching / _distances(places) - 1, 0))


def _distances(places: Floats) -> Floats:
    return np.asarray(cdist(places, places).clip(1e-6))


def _repulsion(places: Floats, forces: Floats) -> Floats:
    """Per disc, the sum over the others of the force times the step from there to here."""
    return np.asarray(places * forces.sum(axis=1, keepdims=True) - forces @ places)


def _spiral(room: Floats, hole: float = 0) -> Floats:
    """A sunflower pattern outside a radius of `hole`, with area in proportion to each disc's."""
    areas = 1.35 * room**2
    distances = np.sqrt(hole**2 + np.cumsum(areas) - areas / 2)
    angles = GOLDEN_ANGLE * np.arange(len(room))
    return np.column_stack([distances * np.cos(angles), distances * np.sin(angles)])


def _links_between(links: Any, part_sizes: Ints) -> Floats:
    """The summed weights among the first parts, as a dense array."""
    sizes = part_sizes[:MOST_MOVED]
    parts = np.repeat(np.arange(len(sizes)), sizes)
    shape = (len(sizes), links.shape[0])
    members = sparse.csr_array((np.ones(len(parts)), (parts, np.arange(len(parts)))), shape)
    between: Floats = (members @ links @ members.T).toarray()
    np.fill_diagonal(between, 0)
    return between


def _arranged(places: Floats, room: Floats, between: Floats) -> Floats:
    """Springs against repulsion, then gravity against collisions. Other parts ring the result."""
    count = len(between)
    places, room, others = places[:count], room[:count], room[count:]
    springs = between / np.maximum(between.max(axis=1, keepdims=True), 1e-30)
    springs = np.maximum(springs, springs.T) ** 2
    springs /= np.maximum(springs.sum(axis=1, keepdims=True), 1)
    touching, yielding = room[:, None] + room, _yielding(room)
    for heat in np.linspace(1, 0.05, STEPS):
        distances = _distances(places)
        pulls = 0.7 * springs * np.maximum(1 - touching / distances, 0)
        pushes = 0.12 * room**2 / np.maximum(distances, touching / 2) ** 2
        places = places + heat * (_repulsion(places, pushes - pulls) - 0.08 * places)
    for heat in np.linspace(1, 0, STEPS):
        places = _pushed(places * (1 - 0.03 * heat), touching, yielding)
    hole = np.quantile(np.hypot(*places.T) + room, 0.95)
    return np.vstack([places, _spiral(others, hole)])
