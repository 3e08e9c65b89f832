"""Strata, the default method: every level that a network supports, with a q-value per module."""

from concurrent.futures import Executor
from functools import partial
from operator import call

import numpy as np

from netpyramid import _run
from netpyramid._nesting import nest
from netpyramid.errors import InputError
from netpyramid.methods.strata import misfit
from netpyramid.methods.strata.blocks import climb, descend, divide_all, from_best
from netpyramid.methods.strata.cores import find_cores
from netpyramid.methods.strata.family import TRUSTED, Family, Level
from netpyramid.methods.strata.grafting import graft
from netpyramid.methods.strata.overlap import find_overlaps
from netpyramid.methods.strata.settling import settle
from netpyramid.methods.strata.stage import Stage
from netpyramid.network import Network
from netpyramid.provenance import Provenance
from netpyramid.pyramid import Pyramid


def strata(
    network: Network,
    *,
    seed: int,
    threads: int,
    executor: Executor | None = None,
    fdr: float = 0.05,
    min_size: int = 2,
    max_size: int | None = None,
) -> Pyramid:
    """Find blocks by likelihood and, where blocks do not explain the network, dense cores.

    Keeps the modules with a q-value up to `fdr` and from `min_size` to `max_size` nodes. These
    options only filter: the search is always the same. Decoys run on `executor`, if given.

    >>> from netpyramid import build, generators
    >>> build(generators.nested().network), build(generators.noise())
    (<Pyramid: 640 nodes, modules by level 64, 16, 4>, <Pyramid: 2,000 nodes, no modules>)
    """
    if not 0 <= fdr <= 1:
        raise InputError(f"fdr must be from 0 to 1, not {fdr}.")
    if max_size is not None and max_size < max(min_size, 2):
        raise InputError(f"No module can have from {min_size} to {max_size} nodes. Raise max_size.")
    n = network.n_nodes
    if not network.n_links:
        return Pyramid(network, nest([], n).labels, np.empty(0))
    stage = Stage.ground(network, seed, threads, executor)
    with _run.sharing(threads):
        family, tried, with_cores = _search(stage)
    for level in tried if fdr > TRUSTED else []:
        doubtful = Family.of([level], n, (TRUSTED, fdr))
        family = family.plus(doubtful.only(family.nests(doubtful)))
    sized = (family.sizes >= min_size) & (family.sizes <= (max_size or n))
    family = family.only(sized & (family.q_values <= fdr))
    nesting = nest(list(family.levels()), n)
    with _run.sharing(threads):
        overlaps = find_overlaps(stage.nodes, nesting.labels[0].copy()) if nesting.kept else None
    return Pyramid(
        network,
        nesting.labels,
        q_values=nesting.lowest([family.q_values] * len(nesting.module_of)),
        overlapping=overlaps,
        provenance=Provenance(cores=with_cores, notes=_notes(network, fdr, bool(nesting.kept))),
    )


def _search(stage: Stage) -> tuple[Family, list[Level], bool]:
    """The trusted modules, every level of candidates tried, and whether cores were sought."""
    n = len(stage.unit_of)
    with _run.stage("Finding blocks"):
        first = divide_all(stage, thorough=True)
        if misfit.blocks_misfit(stage, first):
            return *_with_cores(stage, first), True
        # The way up seldom depends on the way down, so the two are taken side by side.
        ways = partial(descend, stage, first), partial(_levels_over, stage, first)
        down, above = _run.in_parallel(call, ways, stage.threads)
        below = from_best(stage, down)
        family = Family.of(below[1:], n).plus(Family.of(below[:1], n, main=True))
        if misfit.spare_triangles(stage, family.tree().homes, misfit.TOLERANCE):
            return *_with_cores(stage, below[0]), True
        if below[0] is not first:
            above = _levels_over(stage, below[0])
        family = family.plus(Family.of(above, n)).without_near_copies()
        return settle(family, stage).without_near_copies(), below + above, False


def _levels_over(stage: Stage, level: Level) -> list[Level]:
    tops = Family.of([level], len(stage.unit_of)).tops()
    return climb(stage.grouped(tops)) if tops.max() >= 0 else []


def _with_cores(stage: Stage, blocks: Level) -> tuple[Family, list[Level]]:
    n = len(stage.unit_of)
    with _run.stage("Finding cores"):
        cores = find_cores(stage)
    # A faint block may be one core and its chance neighbours. It is tested again, given the cores.
    sure = blocks._replace(labels=stage.paying(blocks.passing(TRUSTED)))
    family = graft(settle(Family.of([sure], n, main=True), stage), Family.of(cores, n))
    with _run.stage("Finding upper levels"):
        # Nodes that are still alone get one chance to form blocks; above that, only modules do.
        over = stage.grouped(family.tops())
        labels, q_values = divide_all(over, thorough=False)
        rest = Level(labels[over.unit_of], q_values)
        family = family.plus(Family.of([rest], n)).without_near_copies()
        above = climb(stage.grouped(family.tops()), among_modules=True)
    return family.plus(Family.of(above, n)).without_near_copies(), [*cores, blocks, rest, *above]


def _notes(network: Network, fdr: float, found: bool) -> list[str]:
    notes = {
        "Strata ignores direction: a pair linked both ways has the sum of the two weights.": (
            network.directed
        ),
        "The layers were each scaled to a mean weight of 1, then added.": len(network.layers) > 1,
        f"No module of the sizes sought stands out from chance at a false discovery rate of {fdr}. "
        "--fdr 1 shows the candidates.": not found and fdr < 1,
    }
    return [note for note, applies in notes.items() if applies]
