"""The loops that drive the kernels. A group goes by the number of its first node."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from netpyramid._arrays import Floats, Ints
from netpyramid._kernels.hac import exact, pairwise, rounds
from netpyramid._kernels.hac.blocks import Model, new_census, new_model
from netpyramid._kernels.hac.groups import Groups, new_groups, renumbered
from netpyramid._run import checkpoint, in_parallel, stage
from netpyramid.methods.hac import similarity

Layers = list[sparse.csr_array]


class Limit(NamedTuple):
    """The exact search takes memory as groups ** 2, and time as about linked_pairs ** 1.5."""

    groups: int
    linked_pairs: int


EXACT = Limit(6500, 200_000)
EXACT_BAYESIAN = Limit(1000, 50_000)
"""Lower, because one group tends to grow alone and every merge then touches most scores."""
EXACT_AFTER_ROUNDS = Limit(1000, 25_000)
_LEAST_RUN = 100
_SHORTLIST = 5
_LEAST_WINDOW = 64
_STEPS_PER_ROUND = 200_000_000
_STEPS_PER_CALL = 5_000_000


class Merges(NamedTuple):
    pairs: Ints
    """The merges within components, in order."""
    shortcut: str | None = None
    peak: int | None = None
    """The number of merges to keep, if the score has its own best level."""


def by_likelihood(layers: Layers, weights: Floats, bayesian: bool, threads: int) -> Merges:
    """Merge in rounds while the network is too large for the exact search, then exactly."""
    model = new_model(weights, bayesian=bayesian)
    groups, first_nodes = renumbered(single_nodes(layers))
    made, rough = [np.empty((0, 2), np.int64)], 0
    with stage("Merging groups", len(first_nodes) - 1) as advance:
        while count := np.count_nonzero(groups.length):
            limit = EXACT_AFTER_ROUNDS if rough else EXACT_BAYESIAN if bayesian else EXACT
            if count <= limit.groups and groups.used[0] <= 2 * limit.linked_pairs:
                pairs = _merge_exactly(groups, model)
            else:
                pairs = _merge_round(groups, model, threads)
                rough += len(pairs)
            made.append(first_nodes[pairs])
            groups, former = renumbered(groups)
            first_nodes = first_nodes[former]
            advance(len(pairs))
    pairs = np.concatenate(made)
    shortcut = (
        f"The network is too large for exact HAC, so the first {rough:,} of {len(pairs):,} merges "
        "were made many at a time, from a shortlist of partners for each group."
    )
    return Merges(pairs, shortcut if rough else None)


def by_density(layers: Layers, weights: Floats, *, shared: bool) -> Merges:
    """Average linkage on the links, to which `shared` adds the similarity of neighbours."""
    shortcut = None
    if shared:
        shortcut = None if all(map(similarity.is_small, layers)) else similarity.SHORTCUT
        layers = [layer + similarity.jaccard(layer) for layer in layers]
    masses = np.zeros((layers[0].shape[0], len(layers)))
    pairs, _ = _merge_pairwise(layers, pairwise.new_contest(weights, masses, per_pair=True))
    return Merges(pairs, shortcut)


def by_modularity(layers: Layers, weights: Floats) -> Merges:
    """In a layer of m links, a merge gains (2m e_ab − d_a d_b) / 2m² for summed degrees d."""
    degrees = np.column_stack([layer.sum(axis=1) for layer in layers])
    ends = np.maximum(degrees.sum(axis=0), 1)
    # Whole numbers keep ties exact.
    scaled = [layer * total for layer, total in zip(layers, ends, strict=True)]
    contest = pairwise.new_contest(2 * weights / ends**2, degrees, per_pair=False)
    pairs, gains = _merge_pairwise(scaled, contest)
    return Merges(pairs, peak=int(np.append(0, np.cumsum(gains)).argmax()))


def single_nodes(layers: Layers) -> Groups:
    """Each node as a group."""
    union = sum(layers[1:], layers[0])
    union.sort_indices()
    links = union.data[:, None]
    if len(layers) > 1:
        links, cells = np.zeros((union.nnz, len(layers))), _cells(union)
        for column, layer in zip(links.T, layers, strict=True):
            column[np.searchsorted(cells, _cells(layer))] = layer.data
    return new_groups(
        np.ones(union.shape[0], np.int64), np.diff(union.indptr), union.indices, links
    )


def _cells(matrix: sparse.csr_array) -> Ints:
    return np.asarray(np.ravel_multi_index(matrix.tocoo().coords, matrix.shape))


def _merge_exactly(groups: Groups, model: Model) -> Ints:
    """Halve the groups. Starting afresh after that keeps the table of scores compact."""
    scores = exact.new_scores(groups)
    count = len(scores.bounds)
    for chunk in _chunks(groups, count):
        exact.score_groups(groups, model, scores, chunk[0], chunk[-1] + 1)
        checkpoint()
    pairs, made = np.empty((max(count // 2, _LEAST_RUN), 2), np.int64), 0
    while more := exact.merge_best(groups, model, scores, pairs[made:]):
        made += more
        checkpoint()
    return pairs[:made]


def _merge_round(groups: Groups, model: Model, threads: int) -> Ints:
    """Make the merges that score as well as the median group's best; at least 1 per 20 groups."""
    count = int(np.count_nonzero(groups.length))
    links = groups.links[: groups.used[0]]
    numbers = np.arange(2.0 * max(groups.size.max(), links.max()) + 1).clip(1)
    this = rounds.Round(
        window=max(_LEAST_WINDOW, _STEPS_PER_ROUND // len(links)),
        volumes=np.add.reduceat(links, groups.start[:count]) @ model.weights,
        logs=np.log(numbers),
        xlogs=numbers * np.log(numbers),
        partners=np.full((count, _SHORTLIST), -1, np.int64),
        scores=np.full((count, _SHORTLIST), -np.inf),
    )
    propose = partial(rounds.propose, groups, model, new_census(groups.size)[0], this)
    in_parallel(propose, _chunks(groups, this.window), threads)
    group, choice = np.nonzero(this.partners >= 0)
    scores = this.scores[group, choice]
    pairs = np.column_stack([group, this.partners[group, choice]])
    pairs = np.sort(pairs[np.argsort(-scores, kind="stable")])
    good = np.count_nonzero(scores >= np.median(this.scores.max(axis=1)))
    return pairs[: rounds.merge_disjoint(groups, pairs, int(good), count // 20 + 1)]


def _chunks(groups: Groups, window: int) -> list[Ints]:
    """Runs of renumbered groups whose walks to their neighbours' neighbours take a short time."""
    count = np.count_nonzero(groups.length)
    steps = np.minimum(groups.length, window)[groups.neighbours[: groups.used[0]]] + 20
    done = np.add.reduceat(steps, groups.start[:count]).cumsum() * groups.links.shape[1]
    return np.split(np.arange(count), np.flatnonzero(np.diff(done // _STEPS_PER_CALL)) + 1)


def _merge_pairwise(layers: Layers, contest: pairwise.Contest) -> tuple[Ints, Floats]:
    groups = single_nodes(layers)
    n = len(groups.size)
    pairs, scores, made = np.empty((n, 2), np.int64), np.empty(n), 0
    with stage("Merging groups", n - 1) as advance:
        while contest.bounds[1] > -np.inf:
            more = pairwise.merge_best(groups, contest, pairs[made:], scores[made:])
            made += more
            advance(more)
    return pairs[:made], scores[:made]
