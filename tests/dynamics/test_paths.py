"""The Viterbi kernel against a search of all paths."""

from itertools import pairwise, product

import numpy as np
import pytest

from netpyramid._kernels.tracking import LOYALTY, Evidence, States, follow

TIMES, MODULES = 4, 2


@pytest.mark.parametrize("seed", range(30))
def test_a_node_takes_the_likeliest_path(seed):
    random = np.random.default_rng(seed)
    # Node 0 links to nodes 1 and 2, which are in the two modules of each time.
    options = np.array([[t, TIMES + 2 * t, TIMES + 2 * t + 1] for t in range(TIMES)], np.int32)
    held = options[np.arange(TIMES), random.integers(3, size=TIMES)]
    labels = np.column_stack([held, options[:, 1:]])
    weights, lasting = 4 * random.random((TIMES, MODULES)), random.choice([0, 0.5, 1])
    indptr = np.append(0, np.cumsum([2, 0, 0] * TIMES))
    indices = np.tile(np.int32([1, 2]), TIMES)
    evidence = Evidence(indptr, indices, weights.ravel(), np.full(TIMES, 500.0), lasting)
    count = options.size
    following, preceding = np.full((2, count), -1)
    for before, after in pairwise(options):
        following[before], preceding[after] = (
            random.choice([-1, *side], 3) for side in (after, before)
        )
    inside = np.append(np.zeros(TIMES), random.uniform(0.4, 0.9, count - TIMES))
    states = States(inside, inside / 4, following, preceding, *(4 * random.random((2, count))))

    def odds(time, state):
        if state < TIMES:
            return 0
        total, linked = weights[time].sum(), weights[time, (state - TIMES) % 2]
        chance = inside[state] / 4 - (state == held[time]) * total / 500
        staying, leaving = inside[state] / chance, (1 - inside[state]) / (1 - chance)
        return linked * np.log(staying) + (total - linked) * np.log(leaving)

    def likelihood(path):
        total = 0
        for time, state in enumerate(path):
            capped = min(odds(time, state), odds(time, held[time])) + LOYALTY * (
                state == held[time]
            )
            total += (1 - lasting) * odds(time, state) + lasting * capped
        for a, b in pairwise(path):
            if following[a] != b and preceding[b] != a:
                total -= min(states.leaving[a], states.entering[b])
        return total

    follow(evidence, states, labels, 0, 1)
    assert likelihood(labels[:, 0]) == pytest.approx(max(map(likelihood, product(*options))))
