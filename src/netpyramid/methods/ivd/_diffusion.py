"""The diffusion: link by random link as in the paper, or its expectation."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import ive

from netpyramid import adjacency
from netpyramid._arrays import Floats, frozen
from netpyramid._kernels import diffusion as kernels
from netpyramid._run import in_parallel, random_stream, stage, thread_count
from netpyramid.adjacency import Adjacency
from netpyramid.errors import InputError
from netpyramid.network import Network

EXACT_UP_TO = 512
DIMENSIONS = 64
ROWS_PER_CHUNK = 16_384
LINKS_PER_CHUNK = 200_000
MAX_DIFFUSION = 1000
MIN_STEP = 1e-6
EXCHANGES = 6
"""The default diffusion lets a typical node exchange its whole vector this many times."""


def diffuse(
    network: Network,
    diffusion: float | None = None,
    *,
    step: float | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Floats:
    """Each node's vector after diffusion: the rows of exp(−aL), with a = `diffusion`.

    L is the Laplacian, with the weights scaled to a mean of 1 and directions ignored. With a
    `step` d, the process of Hallinan & Smith runs instead: links · a / d times, a link drawn by
    weight moves its two ends toward each other by d times their difference. Above 512 nodes the
    vectors are projected on 64 random directions, which roughly keeps their distances.

    >>> diffuse(Network.from_links("a", "b"), 0.1).round(2)
    array([[0.91, 0.09],
           [0.09, 0.91]], dtype=float32)
    """
    if diffusion is not None and not 0 < diffusion <= MAX_DIFFUSION:
        raise InputError(f"diffusion must be above 0 and at most {MAX_DIFFUSION}, not {diffusion}.")
    if step is not None and not MIN_STEP <= step <= 0.5:
        raise InputError(f"step must be from {MIN_STEP} to 0.5, not {step}.")
    vectors = starting_vectors(network.n_nodes, seed)
    if not network.n_links:
        return vectors
    links = scaled_links(network)
    diffusion = diffusion or default_diffusion(links)
    if step is None:
        return _expected(links, vectors, diffusion, thread_count(threads))
    return _sampled(links, vectors, diffusion, step, seed)


def starting_vectors(n: int, seed: int) -> Floats:
    if n <= EXACT_UP_TO:
        return np.eye(n, dtype=np.float32)
    draws = random_stream(seed, 0).standard_normal((n, DIMENSIONS), np.float32)
    return draws / math.sqrt(DIMENSIONS)


def scaled_links(network: Network) -> Adjacency:
    """Undirected links with a mean weight of 1."""
    links = adjacency.unit_free(network.undirected_adjacency)
    return links._replace(weights=frozen(links.weights / links.weights.mean()))


def default_diffusion(links: Adjacency) -> float:
    """`EXCHANGES` over the median strength, which counts as at least one link's."""
    strengths = adjacency.to_matrix(links).sum(axis=1)
    return EXCHANGES / max(float(np.median(strengths[strengths > 0])), 1)


def _expected(links: Adjacency, vectors: Floats, diffusion: float, threads: int) -> Floats:
    """exp(−aL) = Σ_k c_k T_k(I − L/s), with Chebyshev's T and s the largest strength."""
    strongest = adjacency.to_matrix(links).sum(axis=1).max()
    reach = diffusion * strongest
    coefficients = ive(np.arange(int(7 * reach**0.5) + 12), reach)
    coefficients[1:] *= 2
    tail = np.cumsum(coefficients[::-1])[::-1]
    coefficients = coefficients[tail > 1e-6]
    rows = links.indptr, links.indices, (links.weights / strongest).astype(np.float32)
    result = vectors * np.float32(coefficients[0])
    current, previous = vectors, np.zeros_like(vectors)
    with stage("Diffusion", len(coefficients) - 1) as advance:
        for k, coefficient in enumerate(coefficients[1:], 1):
            factor = 1.0 if k == 1 else 2.0
            term = partial(
                kernels.chebyshev_term, rows, current, previous, factor, result, coefficient
            )
            over_rows(term, len(vectors), threads)
            current, previous = previous, current
            advance(1)
    return result


def _sampled(links: Adjacency, vectors: Floats, diffusion: float, step: float, seed: int) -> Floats:
    sources, targets, weights = adjacency.to_pairs(links, directed=False)
    random, cumulative = random_stream(seed, 1), np.cumsum(weights)
    steps = math.ceil(len(weights) * diffusion / step)
    with stage("Diffusion", steps) as advance:
        for done in range(0, steps, LINKS_PER_CHUNK):
            draws = random.random(min(LINKS_PER_CHUNK, steps - done)) * cumulative[-1]
            drawn = np.searchsorted(cumulative, draws)
            kernels.exchange(vectors, sources[drawn], targets[drawn], step)
            advance(len(drawn))
    return vectors


def over_rows(work: Callable[[int, int], None], n: int, threads: int) -> None:
    """Call `work(start, stop)` on runs that cover n rows."""
    starts = range(0, n, ROWS_PER_CHUNK)
    in_parallel(lambda start: work(start, min(start + ROWS_PER_CHUNK, n)), starts, threads)
