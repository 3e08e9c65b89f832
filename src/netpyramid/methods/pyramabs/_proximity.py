"""The proximity between nodes and between modules, and its z-filter."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints, frozen, groups
from netpyramid._kernels import proximity as kernels
from netpyramid._kernels.backbone import TOLERANCE
from netpyramid._kernels.proximity import Filtered, TwoWay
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
    nodes = Proximities(network.adjacency, unit, network.directed, thread_count(threads))
    return nodes.between(np.arange(network.n_nodes), 0.0)[0] * unit


def largest_weight(network: Network) -> float:
    """The unit in which to work, so that products of three weights stay in range."""
    return float(network.adjacency.weights.max(initial=0)) or 1.0


class Proximities:
    """The proximities of one level's network, with its weights divided by `unit`."""

    def __init__(self, weighted: Adjacency, unit: float, directed: bool, threads: int) -> None:
        self.links = links = _two_way(weighted, unit, directed)
        self.n, self.threads = len(links.per_strength), threads
        degrees = np.diff(links.indptr)
        self.steps: Floats = self._matrix(np.ones(len(links.indices))) @ (degrees + 1.0)
        """Per node, the work of computing its row."""
        self.linked = np.empty(len(links.indices))
        with stage("Proximity", self.steps.sum()) as advance:

            def fill(rows: slice) -> float:
                advance(self.steps[rows].sum())
                return kernels.link_proximities(links, rows.start, rows.stop, self.linked)

            self.total = sum(in_parallel(fill, chunks(self.steps), threads))

    def filtered(self, threshold: float) -> Filtered:
        """The network of the pairs of nodes whose z-score is at least `threshold`."""
        squares = self.between(np.arange(self.n), np.inf)[2] if threshold else 0.0
        floor = _z_floor(self.n, self.total, squares, threshold)
        forward = np.where(self.linked >= floor, self.linked, 0)
        sums, largest = [], []
        for inward in (False, True):
            summed, single = kernels.unlinked_bounds(self.links, inward)
            passes = (single * (1 + TOLERANCE) >= floor) * (1 + TOLERANCE)
            sums.append(summed * passes)
            largest.append(single * passes)
        backward = self._matrix(forward).tocsc().data
        ceiling = (largest[0] + largest[1]) / 2
        return Filtered(self.links, floor, forward, backward, sums[0], sums[1], ceiling)

    def abstracted(self, module: Ints, threshold: float) -> Adjacency:
        """The z-filtered network of the mean proximities between modules."""
        sizes = np.bincount(module)
        # Links alone give less than the true mean, so nothing under their mean need be stored.
        share = 1 / sizes[module]
        crossing = np.repeat(module, np.diff(self.links.indptr)) != module[self.links.indices]
        of_links = share @ (self._matrix(self.linked * crossing) @ share)
        least = _z_floor(len(sizes), of_links, 0, 0) if threshold >= 0 else 0.0
        means, total, squares = self.between(module, least)
        means.data[means.data < _z_floor(len(sizes), total, squares, threshold)] = 0
        means.eliminate_zeros()
        return adjacency.from_matrix(means)

    def between(self, module: Ints, floor: float) -> tuple[Any, float, float]:
        """The mean proximities between modules from `floor` up; the sum and squares of all."""
        links, count = self.links, int(module.max(initial=-1)) + 1
        starts, members = groups(module, count)
        far_module = module.astype(np.int32)[links.indices]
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
                    links, direct, far_module, starts, members, rows.start, rows.stop, floor, kept
                )
                return *(column[:written].copy() for column in kept), *moments

            parts = list(zip(*in_parallel(compute, chunks(steps), self.threads), strict=True))
        sources, targets, means = map(np.concatenate, parts[:3])
        matrix = sparse.csr_array((means, (sources, targets)), (count, count))
        return matrix, sum(parts[3]), sum(parts[4])

    def _matrix(self, values: Floats) -> Any:
        return adjacency.to_matrix(Adjacency(self.links.indptr, self.links.indices, values))


def chunks(steps: Floats) -> list[slice]:
    """Runs of rows with about equal work. They ignore the thread count, and so do sums."""
    edges = np.flatnonzero(np.diff(np.cumsum(steps) // STEPS_PER_CHUNK)) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *edges.tolist(), len(steps)])]


def _two_way(weighted: Adjacency, unit: float, directed: bool) -> TwoWay:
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
