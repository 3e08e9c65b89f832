"""Link prediction, tested on links that were hidden from it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.random import Generator

from netpyramid._arrays import Floats, Ints
from netpyramid._run import random_stream, replicate, stage, thread_count
from netpyramid.adjacency import Adjacency
from netpyramid.errors import InputError
from netpyramid.evaluation.ranking import Ranking
from netpyramid.links import holes, pairs
from netpyramid.links.learned import Learned
from netpyramid.links.scorers import NETWORK_SCORERS, make_scorer, require_network, scorable_links
from netpyramid.methods import METHODS, build
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

Score = Callable[[Ints, Ints], Floats]
Method = str | Callable[[Network], Score]

DEFAULT_METHODS = ("learned", "resource-allocation", "common-neighbours", "l3")
TOP = 100
MOST_HOLES = 20_000_000
"""With more holes than this, the promising ones are all ranked and the rest are sampled."""
_SAMPLED_HOLES = 1_000_000
_PAIRS_AT_ONCE = 500_000
_RECALLS = np.arange(1, 101) / 100


class LinkEvaluation(NamedTuple):
    summary: pl.DataFrame
    """A row per method: the means of `splits`, and `average_precision_sd` among them."""
    splits: pl.DataFrame
    """A row per method and split: `average_precision`, `top_precision`, `stated_precision`,
    `balanced_auc`, `balanced_average_precision` and `balanced_best_f`."""
    curves: pl.DataFrame
    """`method`, `protocol` ("all" or "balanced"), `recall`, `precision`, `false_positive_rate`."""


class Split(NamedTuple):
    training: Network
    hidden: Ints
    """The keys of the hidden links, ascending."""


def held_out_links(
    network: Network,
    methods: str | Iterable[str] | Mapping[str, Method] = DEFAULT_METHODS,
    *,
    hide: float = 0.1,
    splits: int = 5,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
) -> LinkEvaluation:
    """Hide a share of the links, give each method the rest, and see how it ranks the hidden ones.

    `average_precision` ranks them among all unlinked pairs whose two ends both keep a link;
    `top_precision` is their share of the first 100, and `stated_precision` is what the learned
    scorer expected there. The `balanced_` figures rank them against as many random unlinked pairs
    (Park & Bader 2011), which is a far easier test.

    A method is the name of a scorer that needs no pyramid, or of a method of `build`, whose
    pyramid then gives the scores. In a mapping it may also be a function that takes the training
    network and returns a function from two arrays of node positions to their scores.

    >>> from netpyramid.generators import planted
    >>> network = planted(8, 15, 0.7, 0.01).network
    >>> result = held_out_links(network, ["resource-allocation"], splits=2)
    >>> result.summary["balanced_auc"].round(1).to_list()
    [0.9]
    """
    require_network(network)
    names = [methods] if isinstance(methods, str) else methods
    named = dict(names) if isinstance(names, Mapping) else {name: name for name in names}
    if not (named and 0 < hide < 1 and splits >= 1):
        raise InputError("Give a method, a share to hide between 0 and 1, and at least 1 split.")
    for method in named.values():
        if not callable(method):
            require_method(method)
    one_split = partial(_test, network, named, hide, seed, thread_count(threads))
    results = [row for rows in replicate(one_split, range(splits), 1, executor) for row in rows]
    each = pl.DataFrame(
        [row for row, _ in results], schema_overrides={"stated_precision": pl.Float64}
    )
    summary = each.group_by("method", maintain_order=True).agg(
        pl.exclude("split").mean(), average_precision_sd=pl.col("average_precision").std()
    )
    curves = pl.concat(curve for _, curve in results)
    mean_curves = curves.group_by("method", "protocol", "recall", maintain_order=True).mean()
    return LinkEvaluation(summary, each, mean_curves)


def require_method(method: str) -> None:
    if method not in (known := (*NETWORK_SCORERS, *METHODS)):
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(known)}.")


def pyramid_and_scorer(
    network: Network, method: str, *, seed: int, threads: int | None
) -> tuple[Pyramid | None, str]:
    """What a method's name stands for: a scorer, or a pyramid and the scorer that suits it."""
    if method not in METHODS:
        return None, method
    pyramid = build(network, method, seed=seed, threads=threads)
    return pyramid, "blocks" if pyramid.merge_tree is None else "tree"


def hide_links(network: Network, share: float, random: Generator) -> Split:
    """A hidden pair loses its link in both directions and in every layer."""
    keys = pairs.link_keys(network.undirected_adjacency)
    hidden = np.sort(random.choice(keys, round(share * len(keys)), replace=False))
    kept = ~pairs.among(pairs.keys(*network.pairs()[:2]), hidden)
    return Split(network.with_links(kept), hidden)


def _test(
    network: Network, methods: dict[str, Method], hide: float, seed: int, threads: int, split: int
) -> list[tuple[dict[str, Any], pl.DataFrame]]:
    random = random_stream(seed, split)
    training, hidden = hide_links(network, hide, random)
    whole, degrees = network.undirected_adjacency, np.diff(training.undirected_adjacency.indptr)
    anchored = np.logical_and(*(degrees[end] > 0 for end in pairs.ends(hidden)))
    if not anchored.any():
        raise InputError(
            "No hidden link has two ends that keep a link: the network is too small or too "
            "sparse to test on. Hide another share, or use a larger network."
        )
    if not pairs.hole_count(whole):
        raise InputError("Every pair is linked. Keep the strong links only, with --min-weight.")
    as_many = pairs.ends(_random_holes(whole, len(hidden), random))
    rivals = _rivals(scorable_links(training), hidden, random, threads)
    results = []
    for name, method in methods.items():
        with stage(f"Split {split + 1}: {name}"):
            score, stated = _train(training, method, hide, seed, threads)
            true = score(*pairs.ends(hidden))
            among_all = Ranking.of(true[anchored], ((score(*e), w) for e, w in rivals()))
            balanced = Ranking.of(true, [(score(*as_many), None)])
        precision, _ = balanced.curve(_RECALLS)
        row = {
            "method": name,
            "split": split,
            "average_precision": among_all.average_precision(),
            "top_precision": among_all.precision_of_top(TOP),
            "stated_precision": stated,
            "balanced_auc": balanced.auc(),
            "balanced_average_precision": balanced.average_precision(),
            "balanced_best_f": (2 * precision * _RECALLS / (precision + _RECALLS)).max(),
        }
        curves = _curve(name, "all", among_all), _curve(name, "balanced", balanced)
        results.append((row, pl.concat(curves)))
    return results


def _train(
    training: Network, method: Method, hide: float, seed: int, threads: int
) -> tuple[Score, float | None]:
    """The scores, and the precision that they claim for the top of the list."""
    if callable(method):
        return method(training), None
    pyramid, name = pyramid_and_scorer(training, method, seed=seed, threads=threads)
    scorer = make_scorer(training, pyramid, name, seed=seed, threads=threads, missing=hide)
    stated = float(scorer.best(TOP).scores.mean()) if isinstance(scorer, Learned) else None
    return scorer.score, stated


def _rivals(
    links: Adjacency, hidden: Ints, random: Generator, threads: int
) -> Callable[[], Iterator[tuple[tuple[Ints, Ints], Floats | None]]]:
    """Batches of the holes that are not hidden links, with how many each stands for."""

    def every() -> Iterator[tuple[tuple[Ints, Ints], None]]:
        for sources, targets in pairs.all_holes(links, _PAIRS_AT_ONCE):
            false = ~pairs.among(pairs.keys(sources, targets), hidden)
            yield (sources[false], targets[false]), None

    if pairs.hole_count(links) <= MOST_HOLES:
        return every
    listed = holes.shortlist(links, len(links.indices), threads).keys
    drawn, stand_for = holes.draw(links, listed, _SAMPLED_HOLES, random)
    keys, weights = np.append(listed, drawn), np.append(np.ones(len(listed)), stand_for)
    false = ~pairs.among(keys, hidden)
    return lambda: iter([(pairs.ends(keys[false]), weights[false])])


def _random_holes(links: Adjacency, count: int, random: Generator) -> Ints:
    """Keys of unlinked pairs of linked nodes, each as likely as any other, with replacement."""
    nodes, known = np.flatnonzero(np.diff(links.indptr)), pairs.link_keys(links)
    if pairs.hole_count(links) < len(known):
        return random.choice(pairs.hole_keys(links), count)
    found = np.empty(0, np.int64)
    while len(found) < count:
        sources, targets = random.choice(nodes, (2, count))
        keys = pairs.keys(sources, targets)
        found = np.append(found, keys[(sources != targets) & ~pairs.among(keys, known)])
    return found[:count]


def _curve(method: str, protocol: str, ranking: Ranking) -> pl.DataFrame:
    precision, rate = ranking.curve(_RECALLS)
    points = {"recall": _RECALLS, "precision": precision, "false_positive_rate": rate}
    return pl.DataFrame({"method": method, "protocol": protocol, **points})
