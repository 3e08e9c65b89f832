"""The graph diffusion kernel (Qi et al. 2008, Genome Res 18:1991), a few columns at a time."""

import numpy as np
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints
from netpyramid._run import checkpoint, in_parallel
from netpyramid.adjacency import Adjacency
from netpyramid.errors import InputError
from netpyramid.links import pairs
from netpyramid.links.pairs import Scored, Span

LEAK = 1.0
"""γ, in units of the mean link weight."""
MOST_WORK = 5e9
"""Columns × (links + nodes). Each column costs some tens of passes over both."""
_CELLS_AT_ONCE = 200_000
_TOLERANCE = 1e-9


class Diffusion:
    """The score of u and v is their entry in (γI + D − A)⁻¹, for weights A and strengths D."""

    def __init__(self, links: Adjacency, threads: int) -> None:
        self._links, self._threads = links, threads
        matrix = adjacency.to_matrix(links)
        self._scale = (LEAK + matrix.sum(axis=1)) ** -0.5
        scaling = sparse.diags_array(self._scale)
        self._system = sparse.eye_array(len(self._scale), format="csr") - scaling @ matrix @ scaling

    def score(self, sources: Ints, targets: Ints) -> Floats:
        order = np.argsort(sources, kind="stable")
        nodes, starts = np.unique(sources[order], return_index=True)
        starts, scores = np.append(starts, len(order)), np.empty(len(order))

        def score_span(span: Span) -> None:
            here, part = nodes[slice(*span)], order[starts[span[0]] : starts[span[1]]]
            scores[part] = self._columns(here)[targets[part], np.searchsorted(here, sources[part])]

        in_parallel(score_span, self._spans(len(nodes)), self._threads)
        return scores

    def best(self, top: int) -> Scored:
        def above(span: Span, floor: float) -> Scored:
            rows = self._columns(np.arange(*span)).T
            rows[matrix[slice(*span)].nonzero()] = 0
            sources, targets = np.nonzero(np.triu(rows > floor, span[0] + 1))
            return Scored(sources + span[0], targets, rows[sources, targets])

        matrix = adjacency.to_matrix(self._links)
        return pairs.search(above, self._spans(len(self._scale)), top, self._threads)

    def _spans(self, columns: int) -> list[Span]:
        if columns * (len(self._links.indices) // 2 + len(self._scale)) > MOST_WORK:
            raise InputError(
                f"Diffusion from {columns:,} nodes would take too long on a network this large. "
                "Choose another method, or score fewer pairs."
            )
        return pairs.spans(np.full(columns, len(self._scale)), _CELLS_AT_ONCE)

    def _columns(self, nodes: Ints) -> Floats:
        """Conjugate gradients on all columns together; SciPy's take one at a time."""
        residual = np.zeros((len(self._scale), len(nodes)))
        residual[nodes, np.arange(len(nodes))] = 1
        solution, direction = np.zeros_like(residual), residual.copy()
        size = _dot(residual, residual)
        while (active := size > _TOLERANCE**2).any():
            checkpoint()
            pushed = self._system @ direction
            step = active * size / np.where(active, _dot(direction, pushed), 1)
            solution += step * direction
            residual -= step * pushed
            before, size = size, _dot(residual, residual)
            direction *= size / np.where(active, before, np.inf)
            direction += residual
        kernel = solution * self._scale[:, None] * self._scale[nodes]
        return np.asarray(np.maximum(kernel, 0), np.float32)


def _dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", a, b))
