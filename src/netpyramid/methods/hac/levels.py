"""From a series of merges to the whole tree, with its bottom and top levels."""

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid._kernels.hac import replay, top
from netpyramid._kernels.hac.blocks import TIE, Model, new_model
from netpyramid._kernels.hac.groups import Groups
from netpyramid._run import checkpoint, stage
from netpyramid.methods.hac.merging import Layers, Merges, single_nodes
from netpyramid.methods.hac.tree import MergeTree, branch_labels


def merge_tree(layers: Layers, weights: Floats, merges: Merges) -> MergeTree:
    """Complete the tree, and weigh the Bayesian evidence for each of its merges."""
    n, model = layers[0].shape[0], new_model(weights, bayesian=True)
    record = _replayed(single_nodes(layers), model, _completed(merges.pairs, n))
    evidence = np.append(0, np.cumsum(record.gains[: len(merges.pairs)]))
    peak = merges.peak
    if peak is None:
        peak = int(np.flatnonzero(evidence >= evidence.max() - TIE)[-1])  # The simplest of equals.
    in_top, gained = np.arange(n - 1) < peak, 0.0
    if merges.peak is None:
        in_top, gained = _climbed(single_nodes(layers), model, record, merges.pairs, in_top)
    best = float(evidence[peak] + gained)
    collapsed = record.collapsed[n:]
    return MergeTree(record.linkage, evidence, in_top, best, collapsed, merges.shortcut)


def _completed(pairs: Ints, n: int) -> Ints:
    """Join the components two by two, which keeps the tree shallow."""
    roots, parts = np.setdiff1d(np.arange(n), pairs[:, 1], assume_unique=True), [pairs]
    while len(roots) > 1:
        parts.append(roots[: len(roots) // 2 * 2].reshape(-1, 2))
        roots = roots[::2]
    return np.concatenate(parts)


def _replayed(groups: Groups, model: Model, pairs: Ints) -> replay.Record:
    record, step = replay.new_record(groups), 0
    with stage("Choosing levels", len(pairs)) as advance:
        while step < len(pairs):
            before, step = step, replay.replay(groups, model, record, pairs, step)
            advance(step - before)
    return record


def _climbed(
    nodes: Groups, model: Model, record: replay.Record, pairs: Ints, made: Bools
) -> tuple[Bools, float]:
    """Move the cut until no one branch can improve it. Returns it, and the change in evidence.

    Branches mature at different times, so no one moment in the series of merges suits them all.
    """
    labels = branch_labels(record.linkage, made)
    first_nodes = np.unique(labels, return_index=True)[1]
    cut = top.new_cut(made, first_nodes[labels], len(model.weights))
    upward, before = np.arange(len(pairs)), None
    while before is None or (before != cut.made).any():
        before, steps = cut.made.copy(), np.concatenate([upward[::-1], upward])
        while len(steps):
            steps = steps[top.reconsider(nodes, model, record, cut, pairs, steps) :]
            checkpoint()
    return cut.made, cut.gained[0]
