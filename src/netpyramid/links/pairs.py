"""Arrays of node pairs, and the search for the best of more pairs than fit in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from netpyramid import adjacency
from netpyramid._arrays import Bools, Floats, Ints, offsets
from netpyramid._run import in_parallel, stage
from netpyramid.adjacency import Adjacency

Span = tuple[int, int]


class Scored(NamedTuple):
    """Pairs of node positions, the lower first."""

    sources: Ints
    targets: Ints
    scores: Floats

    def take(self, chosen: Ints | Bools | slice) -> "Scored":
        return Scored(self.sources[chosen], self.targets[chosen], self.scores[chosen])


class Scorer(Protocol):
    """A way to score the pairs of one network. A hole is a pair without a link."""

    def score(self, sources: Ints, targets: Ints) -> Floats:
        """The score of each pair of positions; the source must be the lower."""

    def best(self, top: int) -> Scored:
        """At most `top` holes that score above 0, best first."""


NO_PAIRS = Scored(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))


def keys(sources: Ints, targets: Ints) -> Ints:
    """One number per unordered pair; they sort as the pairs do."""
    lower, higher = np.minimum(sources, targets), np.maximum(sources, targets)
    return np.asarray(lower.astype(np.int64) << 32 | higher)


def ends(pair_keys: Ints) -> tuple[Ints, Ints]:
    return (pair_keys >> 32).astype(np.int32), (pair_keys & 0xFFFFFFFF).astype(np.int32)


def among(values: Ints, ascending: Ints) -> Bools:
    """`np.isin` for a second argument that is sorted already."""
    if not len(ascending):
        return np.zeros(len(values), np.bool_)
    places = np.minimum(np.searchsorted(ascending, values), len(ascending) - 1)
    return np.asarray(ascending[places] == values)


def link_keys(links: Adjacency) -> Ints:
    """The keys of undirected links, ascending."""
    return keys(*adjacency.to_pairs(links, directed=False)[:2])


def linked(links: Adjacency, sources: Ints, targets: Ints) -> Bools:
    return among(keys(sources, targets), link_keys(links))


def ragged_range(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end, each entry's run and its place in the run."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return runs, np.arange(len(runs)) - offsets(counts)[runs]


def spans(work: Ints | Floats, budget: float) -> list[Span]:
    """Cut the items into runs of about `budget` work."""
    runs = np.floor_divide(np.cumsum(work) - work, budget)
    cuts = np.flatnonzero(np.diff(runs, prepend=-1))
    return list(pairwise([*cuts.tolist(), len(work)]))


def first_of_each(sources: Ints) -> Bools:
    return np.asarray(np.diff(sources, prepend=-1) != 0)


def all_holes(links: Adjacency, at_once: int) -> Iterator[tuple[Ints, Ints]]:
    """Every unlinked pair of nodes that have a link, in order, about `at_once` at a time."""
    nodes, known = np.flatnonzero(np.diff(links.indptr)).astype(np.int32), link_keys(links)
    later = np.arange(len(nodes))[::-1]
    for start, stop in spans(later, at_once):
        rows, places = ragged_range(later[start:stop])
        sources, targets = nodes[start + rows], nodes[start + rows + 1 + places]
        holes = ~among(keys(sources, targets), known)
        yield sources[holes], targets[holes]


def hole_keys(links: Adjacency) -> Ints:
    """The keys of `all_holes`, where they are known to be few."""
    return np.concatenate([keys(*batch) for batch in all_holes(links, 500_000)])


def hole_count(links: Adjacency) -> int:
    """How many pairs `all_holes` yields."""
    n = int(np.count_nonzero(np.diff(links.indptr)))
    return (n * (n - 1) - len(links.indices)) // 2


def best_of(parts: Iterable[Scored], top: int) -> Scored:
    """The `top` best pairs that score above 0. Of equals, the lower positions come first."""
    pairs = _at_least_best([NO_PAIRS, *parts], top)
    return pairs.take(np.lexsort((keys(*pairs[:2]), -pairs.scores))[:top])


def search(
    above: Callable[[Span, float], Scored], rows: Sequence[Span], top: int, threads: int
) -> Scored:
    """The best of what `above(span, floor)` finds. The floor rises as good pairs turn up."""
    kept, floor = [NO_PAIRS], 0.0
    with stage("Searching pairs", len(rows)) as advance:
        for start in range(0, len(rows), threads):
            wave = [(span, floor) for span in rows[start : start + threads]]
            kept += in_parallel(lambda task: above(*task), wave, threads)
            if sum(len(part.scores) for part in kept) >= 2 * top:
                kept = [_at_least_best(kept, top)]
                floor = float(kept[0].scores.min())
            advance(len(wave))
    return best_of(kept, top)


def _at_least_best(parts: Sequence[Scored], top: int) -> Scored:
    """The `top` best in their present order, which also settles ties."""
    pairs = Scored(*map(np.concatenate, zip(*parts, strict=True)))
    pairs = pairs.take(pairs.scores > 0)
    if len(pairs.scores) <= top:
        return pairs
    cut = np.partition(pairs.scores, -top)[-top]
    chosen = pairs.scores > cut
    chosen[np.flatnonzero(pairs.scores == cut)[: top - chosen.sum()]] = True
    return pairs.take(chosen)
