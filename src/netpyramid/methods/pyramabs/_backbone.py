"""The maximum spanning forest of a proximity network, and the modules that cutting it gives."""

import numpy as np

from netpyramid._arrays import Floats, Ints, groups
from netpyramid._kernels import backbone as kernels
from netpyramid._kernels.proximity import Filtered, empty_sums
from netpyramid._run import stage
from netpyramid.methods._pieces import components
from netpyramid.methods.pyramabs._proximity import STEPS_PER_CHUNK, chunks


def spanning_forest(network: Filtered, steps: Floats) -> tuple[Ints, Ints, Floats]:
    """Sources, targets and weights, weakest first. Ties go to the pair that comes first.

    In each of Borůvka's rounds every tree takes the heaviest pair that leaves it. A node's
    unlinked pairs are computed only if its ceiling says that one of them could be that pair.
    """
    n = len(steps)
    tree, row = np.arange(n, dtype=np.int32), empty_sums(n)
    pairs: list[Ints] = [np.empty(0, np.int64)]
    weights: list[Floats] = [np.empty(0)]
    with stage("Backbone") as advance:
        while True:
            sizes = np.bincount(tree)
            offers = kernels.Offers(np.zeros(len(sizes)), np.zeros(len(sizes), np.int64))
            # The largest tree can wait for the others to come to it.
            active = np.flatnonzero(tree != sizes.argmax())
            kernels.offer_linked(network, tree, active, offers)
            ceilings = network.ceiling[active]
            active = active[(ceilings > 0) & (ceilings >= offers.weight[tree[active]])]
            for rows in chunks(steps[active]):
                advance(0)
                kernels.offer_unlinked(network, tree, active[rows], offers, row)
            taken = np.flatnonzero(offers.weight)
            if not len(taken):
                break
            pairs.append(offers.pair[taken])
            weights.append(offers.weight[taken])
            tree = components(len(sizes), tree[pairs[-1] // n], tree[pairs[-1] % n])[tree]
    pair, first = np.unique(np.concatenate(pairs), return_index=True)
    weight = np.concatenate(weights)[first]
    order = np.argsort(weight, kind="stable")
    return pair[order] // n, pair[order] % n, weight[order]


def cut(network: Filtered, sources: Ints, targets: Ints) -> Ints:
    """Each node's module once no link of the forest can be cut, numbered by first member."""
    n, links = len(network.ceiling), len(sources)
    indptr, ends = groups(np.concatenate([sources, targets]), n)
    others = np.concatenate([targets, sources])[ends]
    parts = sources, targets, indptr, others, ends % max(links, 1)
    forest = kernels.Forest(*(part.astype(np.int32) for part in parts))
    at_leaf = np.minimum(*np.diff(indptr)[[sources, targets]]) == 1
    cuts = kernels.Cuts(
        module=components(n, sources, targets),
        changed=np.zeros(n, np.int32),
        inside=np.zeros(n),
        rival=np.zeros(n),
        tried=np.where(at_leaf, kernels.NEVER, kernels.UNTRIED).astype(np.int32),
        blocker=np.zeros(links, np.int32),
        sides=np.empty((2, n), np.int64),
        progress=np.empty((2, 3), np.int64),
        reached_by=np.empty(n, np.int32),
    )
    scratch = empty_sums(n), empty_sums(n)
    before, modules = 0, n - links
    with stage("Cuts") as advance:
        while before < modules:
            before, link = modules, 0
            while link < links:
                advance(0)
                link, modules = kernels.try_cuts(
                    network, forest, cuts, *scratch, link, modules, STEPS_PER_CHUNK
                )
    first_members = np.unique(cuts.module, return_index=True)[1]
    return np.argsort(np.argsort(first_members)).astype(np.int32)[cuts.module]
