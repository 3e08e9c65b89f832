import numpy as np
import pytest

from netpyramid import InputError, generators


def test_nested_nodes_have_the_degrees_asked_for():
    degrees = np.zeros(4)
    for seed in range(10):
        truth = generators.nested((1, 2, 3.5, 8), seed=seed)
        sources, targets, _ = truth.network.pairs()
        shared = (truth.labels[:, sources] == truth.labels[:, targets]).sum(axis=0)
        degrees += 2 * np.bincount(shared) / 640 / 10
    assert degrees == pytest.approx([1, 2, 3.5, 8], rel=0.05)


def test_node_order_gives_nothing_away():
    labels = generators.nested().labels[0]
    assert (labels[1:] == labels[:-1]).mean() < 0.05


def test_skewed_noise_has_hubs():
    plain, skewed = (np.diff(generators.noise(skew=s).adjacency.indptr) for s in (0, 0.6))
    assert plain.max() < 30
    assert skewed.max() > 200


def test_impossible_degrees_are_refused():
    with pytest.raises(InputError, match="Lower the degrees"):
        generators.nested((1, 2, 3, 10))
