"""Pyramabs' spanning forest, and its top-down cuts."""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.prefetch import prefetch
from netpyramid._kernels.proximity import AHEAD, Filtered, Sums, prefetch_row, unlinked_row

# Sums closer than this are equal, so that rounding errors decide nothing.
TOLERANCE = 1e-9


class Offers(NamedTuple):
    """Per tree, the heaviest known pair that leaves it, as `lower node * n + higher node`."""

    weight: Floats
    pair: Ints


class Forest(NamedTuple):
    """The backbone. Links are numbered from the weakest; `link` follows `indices`."""

    source: Ints
    target: Ints
    indptr: Ints
    indices: Ints
    link: Ints


class Cuts(NamedTuple):
    """The state of the cutting. Time is the number of modules so far."""

    module: Ints
    """Per node."""
    changed: Ints
    """Per module, when it last changed."""
    inside: Floats
    """Per module, at most its internal proximity."""
    rival: Floats
    """Per module, at least its proximity to or from any one other module."""
    tried: Ints
    """Per link, when it was last tried; or `UNTRIED`, `CUT`, or `NEVER` if a side is one node."""
    blocker: Ints
    """Per link, the module that outweighed one of its sides."""
    sides: Ints
    """Scratch: the nodes on either side of a link."""
    progress: Ints
    """Scratch: per side, the nodes `VISITED` and `FOUND`, and the `VOLUME` of the latter."""
    reached_by: Ints
    """Scratch: the link by which each node was reached."""


UNTRIED, CUT, NEVER = -1, -2, -3
VISITED, FOUND, VOLUME = range(3)


@kernel
def _offer(offers: Offers, tree: int, pair: int, proximity: float) -> float:
    # Veltkamp's split keeps 32 bits, so weights that differ by rounding errors alone are tied.
    scaled = proximity * (2.0**21 + 1)
    weight = scaled - (scaled - proximity)
    if weight > offers.weight[tree] or (weight == offers.weight[tree] and pair < offers.pair[tree]):
        offers.weight[tree], offers.pair[tree] = weight, pair
    return weight


@kernel
def offer_linked(network: Filtered, tree: Ints, active: Ints, offers: Offers) -> None:
    """Let each active node offer its linked pairs that leave its tree."""
    indptr, indices, n = network.links.indptr, network.links.indices, len(tree)
    for i in active:
        own = int(tree[i])
        least = offers.weight[own] * (1 - TOLERANCE)
        for p in range(indptr[i], indptr[i + 1]):
            j, proximity = indices[p], (network.forward[p] + network.backward[p]) / 2
            if proximity > least and tree[j] != own:
                _offer(offers, own, min(i, j) * n + max(i, j), proximity)
                least = offers.weight[own] * (1 - TOLERANCE)


@kernel
def offer_unlinked(network: Filtered, tree: Ints, active: Ints, offers: Offers, row: Sums) -> None:
    """The same for unlinked pairs. Trees only grow, so each node's ceiling comes down."""
    n = len(tree)
    for i in active:
        own, heaviest = int(tree[i]), 0.0
        for slot in range(unlinked_row(network, i, row)):
            j = np.int64(row.slots[slot])
            proximity = (row.forward[j] + row.backward[j]) / 2
            row.forward[j] = row.backward[j] = 0.0
            if proximity > 0 and tree[j] != own:
                weight = _offer(offers, own, int(min(i, j) * n + max(i, j)), proximity)
                heaviest = max(heaviest, weight)
        network.ceiling[i] = heaviest


@kernel
def _walk(indptr: Ints, forest: Forest, cuts: Cuts, side: int, limit: float) -> bool:
    """List more nodes of one side, until they have over `limit` links. Is the side whole?"""
    nodes, progress = cuts.sides[side], cuts.progress[side]
    while progress[VISITED] < progress[FOUND] and progress[VOLUME] <= limit:
        i = nodes[progress[VISITED]]
        progress[VISITED] += 1
        for p in range(forest.indptr[i], forest.indptr[i + 1]):
            if forest.link[p] != cuts.reached_by[i] and cuts.tried[forest.link[p]] != CUT:
                j = nodes[progress[FOUND]] = forest.indices[p]
                prefetch(forest.indices, forest.indptr[j])
                prefetch(forest.link, forest.indptr[j])
                cuts.reached_by[j] = forest.link[p]
                progress[FOUND] += 1
                progress[VOLUME] += indptr[j + 1] - indptr[j]
    return bool(progress[VISITED] == progress[FOUND])


@kernel
def _lighter_side(indptr: Ints, forest: Forest, cuts: Cuts, link: int) -> int:
    """Walk the link's two sides by turns until one is whole, which costs only the lighter."""
    for side in range(2):
        i = cuts.sides[side, 0] = forest.target[link] if side else forest.source[link]
        cuts.reached_by[i] = link
        cuts.progress[side, VISITED], cuts.progress[side, FOUND] = 0, 1
        cuts.progress[side, VOLUME] = indptr[i + 1] - indptr[i]
    side = int(cuts.progress[1, VOLUME] < cuts.progress[0, VOLUME])
    while not _walk(indptr, forest, cuts, side, 1.5 * cuts.progress[1 - side, VOLUME]):
        side = 1 - side
    return side


@kernel
def _weigh(
    network: Filtered, module: Ints, nodes: Ints, sibling: int, sums: Sums, row: Sums
) -> tuple[int, float, float, float, int]:
    """Does the proximity inside `nodes`, one whole module, beat that with every other module?

    Returns a module that it does not beat, or -1; a lower bound on the inside; an upper bound on
    the strongest rival; an upper bound on the inside plus both directions with `sibling`; and
    the work done. Unlinked pairs are computed only while their bounds leave the answer open.
    """
    indptr, indices = network.links.indptr, network.links.indices
    own, count, work = module[nodes[0]], 0, 0
    slack_out = slack_in = 0.0
    asked = 0
    for position, i in enumerate(nodes):
        while asked < min(position + AHEAD, len(nodes)):
            prefetch_row(indptr, indices, network.forward, nodes[asked])
            prefetch_row(indptr, indices, network.backward, nodes[asked])
            asked += 1
        slack_out += network.unlinked_out[i]
        slack_in += network.unlinked_in[i]
        work += indptr[i + 1] - indptr[i]
        for p in range(indptr[i], indptr[i + 1]):
            m = sums.slots[count] = module[indices[p]]
            leaving, entering = network.forward[p], network.backward[p]
            count += (sums.forward[m] + sums.backward[m] == 0) & (leaving + entering > 0)
            sums.forward[m] += leaving
            sums.backward[m] += entering
    rival, blocker = 0.0, sibling
    for slot in range(count):
        m = sums.slots[slot]
        if m != own and max(sums.forward[m], sums.backward[m]) > rival:
            rival, blocker = max(sums.forward[m], sums.backward[m]), m
    for i in nodes:
        wins = sums.forward[own] > (rival + max(slack_out, slack_in)) * (1 + 2 * TOLERANCE)
        if wins or sums.forward[own] + slack_out <= rival:
            break
        if network.unlinked_out[i] + network.unlinked_in[i] == 0:
            continue
        slack_out = max(slack_out - network.unlinked_out[i], 0.0)
        slack_in = max(slack_in - network.unlinked_in[i], 0.0)
        partners = unlinked_row(network, i, row)
        work += partners
        for slot in range(partners):
            j = row.slots[slot]
            m = sums.slots[count] = module[j]
            leaving, entering = row.forward[j], row.backward[j]
            row.forward[j] = row.backward[j] = 0.0
            count += (sums.forward[m] + sums.backward[m] == 0) & (leaving + entering > 0)
            sums.forward[m] += leaving
            sums.backward[m] += entering
            if m != own and max(sums.forward[m], sums.backward[m]) > rival:
                rival, blocker = max(sums.forward[m], sums.backward[m]), m
    inside, most = sums.forward[own], rival + max(slack_out, slack_in)
    if inside > most * (1 + TOLERANCE):
        blocker = -1
    taken = inside + sums.forward[sibling] + sums.backward[sibling] + slack_out + slack_in
    for slot in range(count):
        sums.forward[sums.slots[slot]] = sums.backward[sums.slots[slot]] = 0.0
    return blocker, inside, most, taken, work


@kernel
def try_cuts(
    network: Filtered,
    forest: Forest,
    cuts: Cuts,
    sums: Sums,
    row: Sums,
    start: int,
    modules: int,
    budget: int,
) -> tuple[int, int]:
    """Try links from `start` until the budget is spent. Returns the next link and `modules`.

    Modules other than the two sides need no check: a cut only lowers their rivals.
    """
    for link in range(start, len(forest.source)):
        if budget < 0:
            return link, modules
        if cuts.tried[link] < UNTRIED:
            continue
        old, new = int(cuts.module[forest.source[link]]), modules
        last_change = max(cuts.changed[old], cuts.changed[cuts.blocker[link]])
        if cuts.tried[link] >= last_change:
            continue
        cuts.tried[link] = modules
        side = _lighter_side(network.links.indptr, forest, cuts, link)
        light = cuts.sides[side, : cuts.progress[side, FOUND]]
        if len(light) == 1:
            cuts.tried[link] = NEVER
            continue
        for i in light:
            cuts.module[i] = new
        blocker, inside, rival, taken, work = _weigh(network, cuts.module, light, old, sums, row)
        budget -= work
        rest_inside = cuts.inside[old] * (1 - TOLERANCE) - taken
        rest_rival = max(cuts.rival[old], rival)
        if blocker < 0 and rest_inside <= rest_rival * (1 + TOLERANCE):
            _walk(network.links.indptr, forest, cuts, 1 - side, np.inf)
            heavy = cuts.sides[1 - side, : cuts.progress[1 - side, FOUND]]
            blocker, rest_inside, rest_rival, _, work = _weigh(
                network, cuts.module, heavy, new, sums, row
            )
            budget -= work
        if blocker < 0:
            modules += 1
            cuts.tried[link] = CUT
            cuts.changed[old] = cuts.changed[new] = modules
            cuts.inside[old], cuts.rival[old] = rest_inside, rest_rival
            cuts.inside[new], cuts.rival[new] = inside, rival
        else:
            cuts.blocker[link] = old if blocker == new else blocker
            for i in light:
                cuts.module[i] = old
    return len(forest.source), modules
