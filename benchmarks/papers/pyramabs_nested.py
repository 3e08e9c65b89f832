"""Cheng & Hu (2010) on nested random networks: the comparison, and the two sweeps."""

from functools import cache

import numpy as np

from benchmarks import peers
from benchmarks.papers.figures import grouped_bars, panels
from benchmarks.timing import print_table
from netpyramid import Network, Pyramid, build, generators, metrics

GRAPHS = 30
CLEAR, BLURRED = (1, 2, 3.5, 8), (2, 3, 4.5, 6.5)
LEVELS = ("top", "middle", "bottom")
SHARES_KEPT = (1, 0.875, 0.75, 0.625, 0.5, 0.375)
THRESHOLDS = (-2, -1, -0.5, 0, 0.5, 1, 2)


@cache
def _planted(degrees: tuple[float, ...]) -> list[Pyramid]:
    return [generators.nested(degrees, seed=seed) for seed in range(GRAPHS)]


def _mean_amis(found: list[Pyramid], degrees: tuple[float, ...] = CLEAR) -> list[float]:
    """The best-level AMI with each planted level, top first."""
    scores = [
        [metrics.ami(pyramid, level) for level in truth.labels[::-1]]
        for pyramid, truth in zip(found, _planted(degrees), strict=True)
    ]
    return np.mean(scores, axis=0).tolist()


def _girvan_newman(network: Network) -> peers.Found:
    """The dendrogram cut into 4, 16 and 64 groups, and last at its peak of modularity."""
    graph, _ = peers.to_igraph(network)
    tree, seconds = peers.timed(graph.community_edge_betweenness)
    cuts = [tree.as_clustering(count).membership for count in (None, 64, 16, 4)]
    return peers.from_labels(network, cuts, seconds)


def _girvan_newman_pyramids(network: Network) -> tuple[Pyramid, Pyramid]:
    found = peers.remembered(peers.Peer("Girvan-Newman", _girvan_newman, True, slow=True), network)
    peak, *told = (
        {node: group for group, members in enumerate(level) for node in members}
        for level in reversed(found.levels)
    )
    return Pyramid.from_labels(network, [peak]), Pyramid.from_labels(network, told)


def nested() -> None:
    def ours(degrees: tuple[float, ...]) -> dict[str, list[float]]:
        return {
            name: _mean_amis([build(t.network, name.lower()) for t in _planted(degrees)], degrees)
            for name in ("Pyramabs", "Strata")
        }

    peaks, told = zip(
        *(_girvan_newman_pyramids(truth.network) for truth in _planted(CLEAR)), strict=True
    )
    clear = ours(CLEAR) | {
        "Girvan–Newman, peak of modularity": _mean_amis(list(peaks)),
        "Girvan–Newman, told 4, 16 and 64": _mean_amis(list(told)),
    }
    print_table(
        ["degrees", f"AMI, mean of {GRAPHS}", *LEVELS],
        (
            [degrees, name, *amis]
            for degrees, scores in {CLEAR: clear, BLURRED: ours(BLURRED)}.items()
            for name, amis in scores.items()
        ),
    )
    with panels("nested") as (axes,):
        grouped_bars(axes, LEVELS, clear)
        axes.set(xlabel="planted level", ylabel="AMI", title=f"Nested networks, degrees {CLEAR}")


def _thinned(share: float) -> list[Network]:
    return [
        truth.network.with_links(np.random.default_rng(seed).random(truth.network.n_links) < share)
        for seed, truth in enumerate(_planted(CLEAR))
    ]


def _density_row(share: float) -> list[float]:
    networks = _thinned(share)
    density = np.mean([2 * one.n_links / one.n_nodes / (one.n_nodes - 1) for one in networks])
    return [density, *_mean_amis([build(network, "pyramabs") for network in networks])]


def _threshold_row(threshold: float) -> list[float]:
    found = [build(truth.network, "pyramabs", threshold=threshold) for truth in _planted(CLEAR)]
    return [threshold, *_mean_amis(found)]


def sweeps() -> None:
    results = {
        "density": ([_density_row(share) for share in SHARES_KEPT], (0.0169, 0.0225)),
        "z-score threshold": ([_threshold_row(threshold) for threshold in THRESHOLDS], (-2, 0)),
    }
    with panels("sweeps", 2, sharey=True) as both:
        for axes, (name, (rows, claimed)) in zip(both, results.items(), strict=True):
            print_table([name, *LEVELS], rows)
            values, *amis = np.transpose(rows)
            axes.plot(values, np.transpose(amis), "o-", label=LEVELS)
            axes.axvspan(*claimed, color="0.92", zorder=0, label="claimed to work")
            axes.set_xlabel(name)
            axes.locator_params("x", nbins=5)
        both[0].set_ylabel(f"AMI of Pyramabs, mean of {GRAPHS}")
