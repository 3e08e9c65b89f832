"""What the default scorer knows about a pair."""

import numpy as np

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints, frozen
from netpyramid._run import in_parallel
from netpyramid.adjacency import Adjacency
from netpyramid.links import pairs
from netpyramid.links.pairs import Span
from netpyramid.links.paths import strengths, unweighted

HUB = 2000
"""Walks do not pass a node with more links: they say little and cost the square of its degree."""
_WORK_AT_ONCE = 10_000_000


class Features:
    """The features of pairs, each as if the pair itself were not linked."""

    def __init__(self, links: Adjacency, threads: int) -> None:
        from netpyramid._kernels.links.features import Surroundings, count_triangles

        self._threads, self._degrees = threads, np.diff(links.indptr)
        passed = (self._degrees <= HUB).astype(np.float64)
        self._work = adjacency.to_matrix(unweighted(links)) @ (1 + self._degrees * passed)
        triangles = np.empty(len(links.indices), np.float32)
        in_parallel(
            lambda span: count_triangles(links, passed, *span, triangles),
            pairs.spans(self._work, _WORK_AT_ONCE),
            threads,
        )
        squares = strengths(links._replace(weights=links.weights**2))
        nodes = [1 / np.maximum(self._degrees, 1), 1 / strengths(links), squares**-0.5, passed]
        self._around = Surroundings(links, np.column_stack(nodes), triangles)

    def of(self, sources: Ints, targets: Ints) -> Floats:
        """A row per pair: the features of the end with fewer links, then of the other end."""
        from netpyramid._kernels.links.features import COUNT, describe

        swap = self._degrees[sources] > self._degrees[targets]
        ends = np.column_stack([sources, targets]).astype(np.int32)
        ends[swap] = ends[swap, ::-1]
        vs, us = ends.ravel(), ends[:, ::-1].ravel()
        # Narrow integers get NumPy's radix sort.
        rows = np.argsort(us.astype(np.min_scalar_type(len(self._degrees))), kind="stable")
        us, vs, table = us[rows], vs[rows], np.empty((len(rows), COUNT), np.float32)

        def describe_span(span: Span) -> None:
            part = slice(*span)
            describe(self._around, us[part], vs[part], rows[part], table)

        work = COUNT + self._degrees[vs] + self._work[us] * pairs.first_of_each(us)
        in_parallel(describe_span, pairs.spans(work, _WORK_AT_ONCE), self._threads)
        return table.reshape(-1, 2 * COUNT)


def by_rank(links: Adjacency) -> Adjacency:
    """Weights replaced by their ranks, scaled to a mean of 1, so that no scale is assumed."""
    _, which, counts = np.unique(links.weights, return_inverse=True, return_counts=True)
    ranks = (2 * np.cumsum(counts) - counts) / max(len(which), 1)
    return links._replace(weights=frozen(ranks[which]))
