"""Are Strata's q-values honest? `python -m benchmarks.calibration [RUNS]`.

A module is false unless most of its members come from one planted module. A match is stricter:
a Jaccard index of at least a half with a planted module.
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.timing import print_table
from netpyramid import Network, Pyramid, build, generators

RATES = (0.05, 0.2)
Planted = tuple[Network, list[np.ndarray]]


def _groups(random: np.random.Generator, n: int, count: int, sizes: range) -> list[np.ndarray]:
    return np.split(random.permutation(n), np.cumsum(random.choice(sizes, count)))[:count]


def in_noise(
    seed: int, count: int = 0, sizes: range = range(8, 21), density: float = 0, skew: float = 0
) -> Planted:
    """2,000 nodes and 10,000 random links, plus groups whose pairs link with chance `density`."""
    random = np.random.default_rng(seed)
    noise = generators.noise(skew=skew, seed=seed)
    groups = _groups(random, noise.n_nodes, count, sizes)
    ends = [np.array(noise.pairs()[:2])]
    for members in groups:
        pairs = members[np.array(np.triu_indices(len(members), 1))]
        ends.append(pairs[:, random.random(pairs.shape[1]) < density])
    return Network.from_indices(noise.n_nodes, *np.hstack(ends)), groups


def in_weights(
    seed: int, count: int = 0, boost: float = 1, spread: float = 0, hubs: float = 0
) -> Planted:
    """A complete graph of 200 nodes with random weights, `boost` times as heavy inside groups.

    Weights are uniform, or log-normal with deviation `spread`; `hubs` scales them by node.
    """
    random, n = np.random.default_rng(seed), 200
    groups = _groups(random, n, count, range(8, 21))
    group_of = np.arange(n)
    for members in groups:
        group_of[members] = members[0]
    a, b = np.triu_indices(n, 1)
    weights = random.lognormal(0, spread, len(a)) if spread else 1 - random.random(len(a))
    scale = random.lognormal(0, hubs, n)
    weights *= np.where(group_of[a] == group_of[b], boost, 1) * scale[a] * scale[b]
    return Network.from_indices(n, a, b, weights), groups


def reweighed(case: Planted, seed: int, spread: float = 0.4, hubs: float = 0) -> Planted:
    """The same links with log-normal weights that say nothing; `hubs` scales them by node."""
    (network, groups), random = case, np.random.default_rng(seed)
    sources, targets, _ = network.pairs()
    weights = random.lognormal(0, spread, len(sources))
    scale = random.lognormal(0, hubs, network.n_nodes)
    weights *= scale[sources] * scale[targets]
    return Network.from_indices(network.n_nodes, sources, targets, weights), groups


SETTINGS: dict[str, Callable[[int], Planted]] = {
    "noise": in_noise,
    "noise with hubs": partial(in_noise, skew=0.6),
    "noise with hubs and log-normal weights": lambda seed: reweighed(
        in_noise(seed, skew=0.6), seed, 1.5
    ),
    "noise with weights scaled by node": lambda seed: reweighed(
        in_noise(seed, skew=0.3), seed, 1.2, 0.6
    ),
    "sparse noise, 2,000 links": lambda seed: (generators.noise(links=2000, seed=seed), []),
    "small noise, 50 nodes": lambda seed: (generators.noise(50, 150, seed=seed), []),
    "complete, uniform weights": in_weights,
    "complete, log-normal weights": partial(in_weights, spread=1.5),
    "complete, weights scaled by node": partial(in_weights, hubs=0.5),
    "noise + 1 clique of 10": partial(in_noise, count=1, sizes=range(10, 11), density=1),
    "noise + 20 of 8–20 at .8": partial(in_noise, count=20, density=0.8),
    "noise + 20 of 8–20 at .4": partial(in_noise, count=20, density=0.4),
    "noise + 80 of 8–20 at .3": partial(in_noise, count=80, density=0.3),
    "noise + 60 of 4–7 at .8": partial(in_noise, count=60, sizes=range(4, 8), density=0.8),
    "noise + 300 cliques of 3–6": partial(in_noise, count=300, sizes=range(3, 7), density=1),
    "the same, random weights": lambda seed: reweighed(in_noise(seed, 300, range(3, 7), 1), seed),
    "noise + 5 of 30–60 at .2": partial(in_noise, count=5, sizes=range(30, 61), density=0.2),
    "hubs + 20 of 8–20 at .7": partial(in_noise, count=20, density=0.7, skew=0.6),
    "complete + 5 groups, weights × 2": partial(in_weights, count=5, boost=2),
}


def tally(pyramid: Pyramid, groups: list[np.ndarray]) -> tuple[int, int, int, int]:
    """Modules, false modules, modules that match a planted one, and planted ones matched."""
    planted = np.zeros((pyramid.network.n_nodes, len(groups) + 1))
    for column, members in enumerate(groups):
        planted[members, column] = 1
    shared, sizes = pyramid.member_matrix() @ planted, pyramid.sizes[:, None]
    match = shared >= 0.5 * (sizes + planted.sum(axis=0) - shared)
    false = (shared < 0.5 * sizes).all(axis=1)
    return pyramid.n_modules, false.sum(), match.any(axis=1).sum(), match.any(axis=0).sum()


def row(name: str, runs: int) -> list[object]:
    cases = [SETTINGS[name](seed) for seed in range(runs)]
    counts = np.array(
        [[tally(build(net, fdr=rate), groups) for net, groups in cases] for rate in RATES]
    )
    false_shares = (counts[..., 1] / counts[..., 0].clip(1)).mean(axis=1)
    modules, _, matching, recovered = counts[0].mean(axis=0)
    return [name, modules, matching, f"{recovered:.1f} of {len(cases[0][1])}", *false_shares]


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 40
    header = ["network", "modules", "matching", "planted found"]
    print_table(
        [*header, *(f"false share at {rate}" for rate in RATES)],
        (row(name, runs) for name in SETTINGS),
    )
