"""The proximity between nodes and between modules, and its z-filter."""

import threading
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints, frozen, groups
from netpyramid._kernels import proximity as kernels
from netpyramid._kernels.backbone import TOLERANCE
from netpyramid._kernels.proximity import LARGEST, SUM, Filtered, TwoWay
from netpyramid._run import in_parallel, stage, thread_count
from netpyramid.adjacency import Adjacency
from netpyramid.network import Network

STEPS_PER_CHUNK = 4_000_000


def proximity(network: Network, *, threads: int | None = None) -> Any:
    """The proximity from every node to every other, as a SciPy CSR array in node order.

    With weights A and out-strengths W (Cheng & Hu 2010, BMC Bioinformatics 11:411, eq. 1):

        prox(i, j) = A_ij + Σ_k A_ik / (W_i − A_ij) · A_kj / W_k · min(A_ik, A_kj)

    The array has an entry for each pair within two steps, which `pyramabs` never stores.

    >>> proximity(Network.from_links("ab", "bc")).toarray()
    array([[0. , 1. , 0.5],
           [1. , 0. , 1. ],
           [0.5, 1. , 0. ]])
    """
    unit = largest_weight(network)
    nodes = Proximities(
        two_way(network.adjacency, unit, network.directed), 0, thread_count(threads)
    )
    return nodes.between(np.arange(network.n_nodes), 0.0)[0] * unit


def largest_weight(network: Network) -> float:
    """The unit in which to work, so that products of three weights stay in range."""
    return float(network.adjacency.weights.max(initial=0)) or 1.0


class Proximities:
    """The proximities of one level's network; `filtered` has those that pass the z-filter."""

    def __init__(self, links: TwoWay, threshold: float, threads: int) -> None:
        self.links, self.threshold, self.threads = links, threshold, threads
        self.n = n = len(links.per_strength)
        self.steps: Floats = self._matrix(np.ones(len(links.indices))) @ (np.diff(links.indptr) + 1)
        """Per node, the work of computing its row."""
        self.linked = np.empty(len(links.indices))
        least = self._least_floor(n, links.forward.sum())
        leaving, entering, lock = np.zeros((n, 2)), np.zeros((n, 2)), threading.Lock()
        with stage("Proximity", self.steps.sum()) as advance:

            def compute(rows: slice) -> tuple[float, float]:
                advance(self.steps[rows].sum())
                part = np.zeros((n, 2))
                moments = kernels.node_rows(
                    links, self.steps, rows.start, rows.stop, least, self.linked, leaving, part
                )
                with lock:
                    entering[:, SUM] += part[:, SUM]
                    np.maximum(entering[:, LARGEST], part[:, LARGEST], out=entering[:, LARGEST])
                return moments

            total, squares = np.sum(in_parallel(compute, chunks(self.steps), threads), axis=0)
        floor = _z_floor(n, total, squares, threshold)
        for bounds in (leaving, entering):
            bounds *= 1 + TOLERANCE
            bounds[bounds[:, LARGEST] < floor] = 0
        forward = np.where(self.linked >= floor, self.linked, 0)
        self.filtered = Filtered(
            links,
            floor,
            forward,
            backward=self._matrix(forward).tocsc().data,
            unlinked_out=leaving[:, SUM].copy(),
            unlinked_in=entering[:, SUM].copy(),
            ceiling=(leaving[:, LARGEST] + entering[:, LARGEST]) / 2,
        )

    def abstracted(self, module: Ints) -> Adjacency:
        """The z-filtered network of the mean proximities between modules."""
        sizes = np.bincount(module)
        share = 1 / sizes[module]
        crossing = np.repeat(module, np.diff(self.links.indptr)) != module[self.links.indices]
        of_links = share @ (self._matrix(self.linked * crossing) @ share)
        means, total, squares = self.between(module, self._least_floor(len(sizes), of_links))
        means.data[means.data < _z_floor(len(sizes), total, squares, self.threshold)] = 0
        means.eliminate_zeros()
        return adjacency.from_matrix(means)

    def between(self, module: Ints, floor: float) -> tuple[Any, float, float]:
        """The mean proximities between modules from `floor` up; the sum and squares of all."""
        links, count = self.links, int(module.max(initial=-1)) + 1
        starts, members = groups(module, count)
        far_module = frozen(module.astype(np.int32)[links.indices])
        # A linked pair's paths are divided by W − A, not W; this is the difference, plus A.
        shares = links.forward * np.repeat(links.per_strength, np.diff(links.indptr))
        direct = links.forward + (self.linked - links.forward) * shares
        steps = np.bincount(module, self.steps).astype(float)
        with stage("Proximity of modules", steps.sum()) as advance:

            def compute(rows: slice) -> tuple[Any, ...]:
                advance(steps[rows].sum())
                room = int(np.minimum(steps[rows], count).sum())
                kept = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room)
                written, *moments = kernels.module_rows(
                    links,
                    steps,
                    direct,
                    far_module,
                    starts,
                    members,
                    rows.start,
                    rows.stop,
                    floor,
                    kept,
                )
                return *(column[:written].copy() for column in kept), *moments

            parts = list(zip(*in_parallel(compute, chunks(steps), self.threads), strict=True))
        sources, targets, means = map(np.concatenate, parts[:3])
        matrix = sparse.csr_array((means, (sources, targets)), (count, count))
        return matrix, sum(parts[3]), sum(parts[4])

    def _least_floor(self, n: int, part_of_total: float) -> float:
        """What the z-filter is sure to drop, known before the true mean is."""
        return _z_floor(n, part_of_total, 0, 0) * (1 - TOLERANCE) if self.threshold >= 0 else 0.0

    def _matrix(self, values: Floats) -> Any:
        return adjacency.to_matrix(Adjacency(self.links.indptr, self.links.indices, values))


def chunks(steps: Floats) -> list[slice]:
    """Runs of rows with about equal work. They ignore the thread count, and so do sums."""
    # A chunk sets up arrays as long as `steps`, which must stay a small part of its work.
    size = STEPS_PER_CHUNK * max(1, len(steps) // 100_000)
    edges = np.flatnonzero(np.diff(np.cumsum(steps) // size)) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *edges.tolist(), len(steps)])]


def two_way(weighted: Adjacency, unit: float, directed: bool) -> TwoWay:
    """The links as the kernels take them, with weights divided by `unit`."""
    forward = backward = np.maximum(weighted.weights / unit, 1e-60)
    matrix = adjacency.to_matrix(weighted._replace(weights=forward))
    strengths = matrix.sum(axis=1)
    if directed:
        matrix = (matrix + 1j * matrix.T).tocsr()
        forward, backward = matrix.data.real.copy(), matrix.data.imag.copy()
    per_strength = np.divide(1, strengths, out=np.zeros(len(strengths)), where=strengths > 0)
    indptr, indices = matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32)
    return TwoWay(frozen(indptr), frozen(indices), forward, backward, per_strength)


def _z_floor(n: int, total: float, squares: float, threshold: float) -> float:
    """The least value with a z-score of `threshold`, among all n(n − 1) pairs."""
    pairs = max(n * (n - 1), 1)
    mean = total / pairs
    variance = squares / pairs - mean**2
    deviation = variance**0.5 if variance > TOLERANCE * mean**2 else 0.0
    return float(mean + threshold * deviation) * (1 - TOLERANCE)
