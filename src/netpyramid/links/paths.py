"""Scores that sum the walks of two or three steps between a pair."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints, frozen
from netpyramid._run import in_parallel
from netpyramid.adjacency import Adjacency
from netpyramid.links import pairs
from netpyramid.links.pairs import Scored, Span

if TYPE_CHECKING:
    from netpyramid._kernels.links.walks import Front, Walks

_WORK_AT_ONCE = 20_000_000
_PAIRS_AT_ONCE = 500_000


@dataclass(frozen=True)
class PathScorer:
    """A walk is worth the product of its link weights and of `through` at its inner nodes."""

    links: Adjacency
    through: Floats
    steps: int
    threads: int
    beam: int | None = None

    def score(self, sources: Ints, targets: Ints) -> Floats:
        from netpyramid._kernels.links import walks

        order = np.argsort(sources, kind="stable")
        us, vs = sources[order].astype(np.int64), targets[order].astype(np.int64)

        def score_span(span: Span) -> None:
            part, sums = slice(*span), np.empty(span[1] - span[0], np.float32)
            walks.score_pairs(*self._walker(), us[part], vs[part], sums)
            scores[order[part]] = sums

        scores = np.empty(len(order))
        work = 1 + self._work[us] * pairs.first_of_each(us)
        in_parallel(score_span, pairs.spans(work, _WORK_AT_ONCE), self.threads)
        return scores

    def best(self, top: int) -> Scored:
        from netpyramid._kernels.links import walks

        reach = np.minimum(self._work, len(self.through)).astype(np.int64)

        def above(span: Span, floor: float) -> Scored:
            room = reach[slice(*span)].sum()
            ends, scores = np.empty((2, room), np.int32), np.empty(room, np.float32)
            found = walks.holes_above(*self._walker(), *span, floor, ends, scores)
            return Scored(ends[0], ends[1], scores).take(np.arange(found))

        load = self._work / _WORK_AT_ONCE + reach / max(_PAIRS_AT_ONCE, 4 * len(reach))
        return pairs.search(above, pairs.spans(load, 1), top, self.threads)

    def quick(self, hub: int, beam: int) -> "PathScorer":
        """An estimate that passes no node with over `hub` links and goes on from `beam` nodes.

        It depends on the end that walks start from, so `best` may list a pair twice.
        """
        through = self.through * (np.diff(self.links.indptr) <= hub)
        return replace(self, through=through, beam=beam if self.steps == 3 else None)

    def _walker(self) -> tuple["Walks", "Front", "Front"]:
        from netpyramid._kernels.links.walks import Walks, empty_front

        n = len(self.through)
        walks = Walks(self.links, self.through, self.steps, self.beam or n)
        return walks, empty_front(n), empty_front(n)

    @cached_property
    def _work(self) -> Floats:
        """Per node, at least the links that its walks follow."""
        plain = adjacency.to_matrix(unweighted(self.links))
        passed = self.through > 0
        degrees = np.diff(self.links.indptr) * passed
        two = plain @ degrees
        if self.steps == 2:
            return np.asarray(two)
        most = np.sort(degrees)[-(self.beam or len(degrees)) :].sum()
        return np.asarray(two + np.minimum(plain @ (two * passed), most))


def common_neighbours(links: Adjacency, threads: int) -> PathScorer:
    """The number of shared partners. Weights do not count."""
    return PathScorer(unweighted(links), np.ones(len(links.indptr) - 1), 2, threads)


def resource_allocation(links: Adjacency, threads: int) -> PathScorer:
    """Σ_a w_ua w_av / s_a for strengths s (Zhou, Lü & Zhang 2009, Eur Phys J B 71:623)."""
    return PathScorer(links, 1 / strengths(links), 2, threads)


def l3(links: Adjacency, threads: int) -> PathScorer:
    """Σ_ab w_ua w_ab w_bv / √(s_a s_b) (Kovács et al. 2019, Nat Commun 10:1240)."""
    return PathScorer(links, strengths(links) ** -0.5, 3, threads)


def strengths(links: Adjacency) -> Floats:
    """Each node's summed weight; infinite for a node without links, so that it can divide."""
    sums = adjacency.to_matrix(links).sum(axis=1)
    return np.where(sums > 0, sums, np.inf)


def unweighted(links: Adjacency) -> Adjacency:
    return links._replace(weights=frozen(np.ones(len(links.weights))))
