"""From diffused vectors to levels of modules."""

import math

import numpy as np
from scipy.special import rel_entr

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints
from netpyramid._nesting import nest
from netpyramid._run import stage
from netpyramid.adjacency import Adjacency
from netpyramid.errors import InputError
from netpyramid.methods._pieces import connected_pieces
from netpyramid.methods.ivd._diffusion import default_diffusion, diffuse, scaled_links
from netpyramid.methods.ivd._map import growing_map, sums_by_label, unit_length
from netpyramid.methods.ivd._shares import adopt_lone_nodes, shares
from netpyramid.network import Network
from netpyramid.provenance import Provenance
from netpyramid.pyramid import Pyramid


def ivd(
    network: Network,
    *,
    seed: int = 0,
    threads: int = 1,
    diffusion: float | None = None,
    step: float | None = None,
    map_side: int | None = None,
) -> Pyramid:
    """Modules by iterative vector diffusion (Hallinan & Smith).

    The vectors of `diffuse` go on a self-organising map of `map_side` × `map_side` units, and a
    module is a connected piece of one unit. By default the side is the one whose modules hold the
    most surprising share of the links. The modules' mean vectors go on a smaller map to give the
    next level. The vectors are the result's `embedding`.

    >>> pyramid = ivd(Network.from_links("abcdefc", "bcaefdd"))
    >>> pyramid.members("M1"), pyramid.members("M2")
    (['a', 'b', 'c'], ['d', 'e', 'f'])
    """
    n = network.n_nodes
    largest_side = 2 * math.isqrt(n) + 2
    if map_side is not None and not (2 <= map_side <= largest_side and map_side % 1 == 0):
        raise InputError(f"The map's side must be from 2 to {largest_side} here, not {map_side}.")
    embedding = diffuse(network, diffusion, step=step, seed=seed, threads=threads)
    if not network.n_links:
        return Pyramid(network, nest([], n).labels, embedding=embedding)
    links = scaled_links(network)
    vectors = unit_length(embedding - embedding.mean(axis=0, dtype=np.float64).astype(np.float32))
    with stage("Self-organising maps"):
        side, modules = _first_level(vectors, links, map_side, seed, threads)
        modules = adopt_lone_nodes(vectors, links, modules)
        nesting = nest([modules, *_upper_levels(vectors, links, modules, seed, threads)], n)
    diffusion = diffusion or default_diffusion(links)
    record = Provenance(diffusion=diffusion, map_side=side).noting(
        f"Diffusion a = {diffusion:.3g}; map of {side} × {side} units."
    )
    overlaps = shares(vectors, links, modules, nesting.module_of[0])
    return Pyramid(
        network, nesting.labels, overlapping=overlaps, embedding=embedding, provenance=record
    )


def _first_level(
    vectors: Floats, links: Adjacency, map_side: int | None, seed: int, threads: int
) -> tuple[int, Ints]:
    """The side of the map, and each node's module."""
    pairs = adjacency.to_pairs(links, directed=False)
    last_side = int(map_side or math.isqrt(len(vectors) // 2) + 1)
    maps = growing_map(vectors, links, max(last_side, 2), seed, threads)
    if map_side:
        *_, (side, units) = maps
        return side, connected_pieces(links, units)
    best = 1, connected_pieces(links, np.zeros(len(vectors), np.int32))
    greatest, worse = _surprise(best[1], *pairs), 0
    for side, units in maps:
        modules = connected_pieces(links, units)
        surprise = _surprise(modules, *pairs)
        if surprise > greatest:
            best, greatest, worse = (side, modules), surprise, 0
        elif best[0] > 1 and (worse := worse + 1) == 2:
            break
    return best


def _surprise(modules: Ints, sources: Ints, targets: Ints, weights: Floats) -> float:
    """The Kullback–Leibler divergence from chance of the share of weight inside modules."""
    ends = modules[sources], modules[targets]
    strengths = np.add(*(np.bincount(end, weights, modules.max() + 1) for end in ends))
    inside = min(weights[ends[0] == ends[1]].sum() / weights.sum(), 1)
    chance = np.square(strengths / strengths.sum()).sum()
    if inside <= chance:
        return 0.0
    return float(rel_entr(inside, chance) + rel_entr(1 - inside, 1 - chance))


def _upper_levels(
    vectors: Floats, links: Adjacency, modules: Ints, seed: int, threads: int
) -> list[Ints]:
    """Map the modules' mean vectors, four or more to a unit, for as long as that halves them."""
    levels: list[Ints] = []
    joined, (sources, targets, _) = modules, adjacency.to_pairs(links, directed=False)
    while True:
        count = int(modules.max()) + 1
        between = adjacency.from_pairs(count, joined[sources], joined[targets])
        sources, targets, _ = adjacency.to_pairs(between, directed=False)
        linked = np.count_nonzero(np.diff(between.indptr))
        means = unit_length(sums_by_label(vectors, modules, count))
        maps = growing_map(means, between, round(math.sqrt(linked / 4)), seed, threads)
        pieces = (connected_pieces(between, units) for _, units in maps)
        halving = [piece for piece in pieces if piece.max() + 1 <= count - linked / 2]
        if not halving:
            return levels
        joined = halving[-1]
        modules = joined[modules]
        levels.append(modules)
