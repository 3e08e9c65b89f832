"""How well each module survives the loss of some links."""

import inspect
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial

import numpy as np
import polars as pl

from netpyramid._arrays import Floats
from netpyramid._run import random_stream, replicate, thread_count
from netpyramid.errors import InputError
from netpyramid.methods import DEFAULT_METHOD, METHODS, build
from netpyramid.metrics import best_jaccard
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

Method = Callable[..., Pyramid]
RECOVERED = 0.5


def stability(
    subject: Pyramid | Network,
    method: str | Method | None = None,
    *,
    n: int = 20,
    drop: float = 0.1,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
) -> pl.DataFrame:
    """Build `n` times without a random share `drop` of the links, and look for each module again.

    `stability` is a module's mean best Jaccard index with any module of a replicate, and
    `recovered` the share of replicates in which that is at least 0.5 (Hennig 2007).

    A pyramid is rebuilt as it was made. A network is first built whole. `method` is a name, or
    any function from a network to a pyramid, which is given `seed` if it takes one.

    >>> from netpyramid.generators import planted
    >>> stability(planted(3, 12, 0.9, 0.01).network, n=4).rows()
    [('M1', 12, 1.0, 1.0), ('M2', 12, 1.0, 1.0), ('M3', 12, 1.0, 1.0)]
    """
    if n < 1 or not 0 < drop < 1:
        raise InputError("Give at least 1 replicate, and a share to drop between 0 and 1.")
    rebuild = _rebuilder(subject, method, seed)
    pyramid = subject if isinstance(subject, Pyramid) else rebuild(subject)
    one = partial(_without_some_links, pyramid, rebuild, drop, seed)
    scores = np.array(replicate(one, range(n), thread_count(threads), executor, "Replicates"))
    return (
        pyramid.modules()
        .select("module", "size")
        .with_columns(stability=scores.mean(axis=0), recovered=(scores >= RECOVERED).mean(axis=0))
    )


def _rebuilder(subject: Pyramid | Network, method: str | Method | None, seed: int) -> Method:
    if callable(method):
        seeded = "seed" in inspect.signature(method).parameters
        return partial(method, seed=seed) if seeded else method
    if method or isinstance(subject, Network):
        return partial(build, method=method or DEFAULT_METHOD, seed=seed, threads=1)
    made = subject.provenance
    if made.get("method") not in METHODS or "parameters" not in made:
        raise InputError(
            "This pyramid was not made by `build`, so it cannot be made again. In Python, pass "
            "`method`: a function from a network to a pyramid."
        )
    return partial(build, method=made["method"], seed=made["seed"], threads=1, **made["parameters"])


def _without_some_links(
    pyramid: Pyramid, rebuild: Method, drop: float, seed: int, index: int
) -> Floats:
    count = pyramid.network.n_links
    kept = random_stream(seed, index).permutation(count) >= round(drop * count)
    return best_jaccard(pyramid, rebuild(pyramid.network.with_links(kept)))
