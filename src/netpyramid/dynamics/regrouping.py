"""Putting merges, splits, births and deaths at the time that the snapshots themselves show.

Coupling blurs a change over its neighbours in time. So each time point is offered other modules,
and takes them wherever they explain its own snapshot by more than the change costs.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from netpyramid._arrays import Bools, Floats, Ints, relabel, sums
from netpyramid._run import checkpoint
from netpyramid.dynamics.fit import PRICE, Links, Tally, compact
from netpyramid.dynamics.flows import Flows

_SURELY = 6.0
_PLAIN = 6 * PRICE
"""A module that is expected to gain this much hardly ever gains less than its price."""
_AS_DENSE = 0.8
_STRAY = 3
"""A flow this many times smaller than the main flow of both its modules is a few stray nodes."""


def regroup(labels: Ints, present: Bools, links: list[Links], offers: list[list[Ints]]) -> None:
    """Improve times × nodes `labels` in place, from `offers` and from the adjacent times."""
    count = len(labels)
    # The more modules and times, the more places at which chance can mimic a change.
    rarity = float(np.log1p((labels.max(axis=1) + 1).sum()))

    def improve(at: int, offer: Ints, known: Bools) -> None:
        checkpoint()
        beside = [(labels[s], present[s] & present[at]) for s in (at - 1, at + 1) if 0 <= s < count]
        worth = partial(_worth, links=links[at], beside=beside, rarity=rarity)
        labels[at] = _fused(labels[at], offer, known, worth)

    for at in range(count):
        for offer in offers[at]:
            improve(at, offer, present[at])
    forward = [(at, at - 1) for at in range(1, count)]
    for at, source in [*forward, *((source, at) for at, source in reversed(forward))]:
        improve(at, labels[source], present[at] & present[source])


def without_absent(labels: Ints, links: list[Links]) -> Ints:
    """Leave out a module at a time when it is faint, though it should have been plain.

    It is then far looser than just before and after, or its members gain far more at other times.
    """
    tallies = list(map(Links.tally, links, labels))
    shares = np.array([np.append(t.share, 0)[row] for t, row in zip(tallies, labels, strict=True)])
    wonted, kept = _wonted_gains(labels, tallies), np.empty_like(labels)
    for at, (tally, row) in enumerate(zip(tallies, labels, strict=True)):
        beside = shares[max(at - 1, 0) : at + 2].max(axis=0)
        usual = sums(row + 1, beside)[1:] / np.bincount(row + 1)[1:]
        expected = tally.total * sums(row + 1, wonted[at])[1:]
        absent = (tally.gain < PRICE) & ((tally.log_odds(usual) < -_SURELY) | (expected > _PLAIN))
        kept[at] = compact(np.where(np.append(absent | (tally.inside == 0), True)[row], -1, row))
    return kept


def with_wholes(labels: Ints, present: Bools, links: list[Links]) -> Ints:
    """Make one module of a snapshot that has none, if it is as dense as modules were nearby.

    Modules that merge into the whole network leave no rest to stand out from.
    """
    divided = np.flatnonzero(labels.max(axis=1) > 0)
    for at in np.flatnonzero(labels.max(axis=1) < 0) if len(divided) else []:
        near = divided[np.abs(divided - at).argmin()]
        row, (sources, targets, *_) = labels[near], links[near]
        sizes, n = np.bincount(row + 1)[1:], present[at].sum()
        inside = ((row[sources] == row[targets]) & (row[sources] >= 0)).sum()
        if len(links[at].sources) / (n * (n - 1)) >= _AS_DENSE * inside / (sizes @ (sizes - 1)):
            labels[at, present[at]] = 0
    return labels


def _wonted_gains(labels: Ints, tallies: list[Tally]) -> Floats:
    """Times × nodes: a node's gain per unit of weight, when last or next in a module that pays."""
    gains = np.empty(labels.shape)
    for at, (tally, row) in enumerate(zip(tallies, labels, strict=True)):
        each = tally.gain * (tally.gain >= PRICE) / np.bincount(row + 1)[1:] / tally.total
        gains[at] = np.append(each, 0)[row]

    def carried(rows: Floats) -> Floats:
        latest = np.maximum.accumulate((rows > 0) * np.arange(len(rows))[:, None])
        return np.take_along_axis(rows, latest, axis=0)

    return np.asarray(np.maximum(carried(gains), carried(gains[::-1])[::-1]))


def _fused(held: Ints, offer: Ints, known: Bools, worth: Callable[[Ints], Floats]) -> Ints:
    """`held`, with each part of the offer that is worth more. It speaks of `known` nodes only."""
    flows = Flows.between(held[known], offer[known])
    part = _disputed_parts(flows)
    if part.max(initial=-1) < 0:
        return held
    # Nodes of which the offer knows nothing go with most of their module.
    sequel = np.full(held.max() + 2, -1)
    sequel[flows.source] = flows.target[flows.largest(flows.source)]
    sequel[-1] = -1
    offer = np.where(known, offer, sequel[held])
    change = (worth(offer) - worth(held))[known]
    better = sums(part[flows.of_node] + 1, change)[1:] > 1e-6
    taken = np.append(better, False)[part]
    if not taken.any():
        return held
    replaced = np.isin(held, flows.source[taken & (flows.source >= 0)])
    replaced[known] |= taken[flows.of_node]
    # A stray node whose module goes joins the held module that is most like the one offered.
    number = np.full(max(offer.max(), flows.target.max()) + 1, -1)
    real = flows.target >= 0
    akin = flows.source[flows.largest(flows.target)]
    akin[np.isin(akin, flows.source[taken])] = -1
    number[flows.target[real]] = akin[real]
    number[flows.target[real & taken]] = held.max() + 1 + flows.target[real & taken]
    return compact(np.where(replaced, relabel(offer, number), held))


def _disputed_parts(flows: Flows) -> Ints:
    """Per flow, the number of the change that it is part of; -1 if there is no real change."""
    from scipy.sparse.csgraph import connected_components

    source, target, size, _ = flows
    main = np.minimum(
        np.where(source >= 0, size[flows.largest(source)], np.inf),
        np.where(target >= 0, size[flows.largest(target)], np.inf),
    )
    joining = (source >= 0) & (target >= 0) & (_STRAY * size > main)
    shift = int(source.max(initial=0)) + 1
    count = shift + int(target.max(initial=0)) + 1
    ends = source[joining], shift + target[joining]
    graph = sparse.csr_array((size[joining], ends), (count, count))
    parts, component = connected_components(graph, directed=False)
    part = np.where(source >= 0, component[source], component[shift + target])
    part[~joining & ((source >= 0) == (target >= 0))] = -1
    alike = joining & (3 * size > flows.total(source) + flows.total(target))
    settled = np.bincount(part[joining], minlength=parts) == 1
    settled &= np.bincount(part[alike], minlength=parts) == 1
    return np.asarray(compact(np.where(settled[part], -1, part), smallest=1))


def _worth(labels: Ints, links: Links, beside: list[tuple[Ints, Bools]], rarity: float) -> Floats:
    """Per node, its part of its module's gain, less its part of the distance to adjacent times.

    The distance is the mean variation of information, in nats for all nodes together, plus
    `rarity` for each module that has no counterpart.
    """
    sizes = np.bincount(labels + 1)[1:]
    worth = np.append((links.tally(labels).gain - PRICE) / sizes.clip(1), 0)[labels]
    for other, shared in beside:
        flows = Flows.between(labels[shared], other[shared])
        cost = np.zeros(len(flows.size))
        for own, others in (flows[:2], flows[1::-1]):
            main, total = flows.largest(own), flows.total(own)
            lone = (own >= 0) & ((others[main] < 0) | (flows.largest(others)[main] != main))
            cost += np.log(total / flows.size) + rarity * lone / total
        worth[shared] -= cost[flows.of_node] / len(beside)
    return np.asarray(worth)
