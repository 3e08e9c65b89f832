"""A few unlinked pairs that stand for all of them: the promising ones, and a draw of the rest."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Floats, Ints
from netpyramid.adjacency import Adjacency
from netpyramid.links import pairs, paths
from netpyramid.links.features import HUB

BEAM = 64


class Shortlist(NamedTuple):
    """Holes by key, ascending, each with the better of its two ranks (from 0)."""

    keys: Ints
    ranks: Ints
    length: int
    """How many were asked of each score."""


def shortlist(links: Adjacency, count: int, threads: int) -> Shortlist:
    """The `count` best holes by resource allocation, and as many by a quick L3."""
    scorers = paths.resource_allocation(links, threads), paths.l3(links, threads)
    found = [pairs.keys(*scorer.quick(HUB, BEAM).best(count)[:2]) for scorer in scorers]
    ranks = np.concatenate([np.arange(len(keys)) for keys in found])
    keys, which = np.unique(np.concatenate(found), return_inverse=True)
    best = np.full(len(keys), count)
    np.minimum.at(best, which, ranks)
    return Shortlist(keys, best, count)


def draw(links: Adjacency, listed: Ints, count: int, random: Generator) -> tuple[Ints, Floats]:
    """Keys of about `count` holes that are not `listed`, and how many holes each stands for.

    Ends are drawn in proportion to the root of their degree, since links favour hubs.
    """
    nodes = np.flatnonzero(np.diff(links.indptr))
    chances = np.sqrt(np.diff(links.indptr)[nodes])
    chances /= chances.sum()
    first, second = random.choice(len(nodes), (2, count), p=chances)
    keys, once = np.unique(pairs.keys(nodes[first], nodes[second]), return_index=True)
    drawn = -np.expm1(count * np.log1p(-2 * chances[first[once]] * chances[second[once]]))
    taken = pairs.among(keys, listed) | pairs.among(keys, pairs.link_keys(links))
    kept = ~taken & (first[once] != second[once])
    return keys[kept], 1 / drawn[kept]
