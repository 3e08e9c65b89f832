"""Whether blocks are the whole story, or there are cores to look for."""

import numpy as np
from scipy.special import stdtr

from netpyramid._arrays import Floats, Ints
from netpyramid._run import in_parallel
from netpyramid.methods.strata import potts
from netpyramid.methods.strata.cores import closeness
from netpyramid.methods.strata.decoys import decoy_count, rewired, sample
from netpyramid.methods.strata.family import TRUSTED, Level
from netpyramid.methods.strata.passes import strengths, sums, weight_inside
from netpyramid.methods.strata.stage import Stage

_SIGNIFICANCE = 0.005
# Any large network departs from any model a little; a departure must also be this large.
TOLERANCE = 1.25
# Blocks too faint to find also leave triangles outside the rest, but far fewer than cores do.
_OUTSIDE_RATIO = 4
_TINY = 8
_SAMPLE_LINKS = 15_000
_TASK = 1000


def blocks_misfit(stage: Stage, first: Level) -> bool:
    """Whether the first division already shows that blocks are the wrong model."""
    trusted = first.passing(TRUSTED)
    if _uneven_members(stage, trusted) and spare_triangles(stage, trusted, 1):
        return True
    # Blocks too faint to pay for themselves soak up triangles, if they are tiny or everywhere.
    paying = stage.paying(trusted)
    faint = trusted[trusted != paying]
    if len(faint) <= np.count_nonzero(paying >= 0):
        return False
    everywhere, tiny = len(faint) > stage.scorer.linked[0] / 3, len(faint) < _TINY * len(set(faint))
    return (everywhere or tiny) and spare_triangles(stage, paying, TOLERANCE)


def _uneven_members(stage: Stage, blocks: Ints) -> bool:
    """Whether members differ, more than the model allows, in the share of links kept inside."""
    graph, members = stage.graph, blocks >= 0
    strength, inside = strengths(graph)[members], weight_inside(graph, blocks)[members]
    squares = strengths(graph._replace(weights=graph.weights**2))[members]
    block = potts.compact(blocks[members])
    share = (sums(block, inside) / sums(block, strength))[block]
    seen, allowed = (inside - strength * share) ** 2, squares * share * (1 - share)
    return bool(seen.sum() > TOLERANCE * allowed.sum() + 3 * np.sqrt(2 * (allowed**2).sum()) + 1e-6)


def spare_triangles(stage: Stage, blocks: Ints, ratio: float) -> bool:
    """Whether the blocks surely hold more triangles than when rewired, and `ratio` times as many.

    The nodes in no block count as one more, and are also tested alone. Of a large network, a
    sample of blocks is used.
    """
    homes = blocks + 1
    weight = sums(homes, weight_inside(stage.graph, homes)) / 2
    chosen = np.zeros(len(weight), bool)
    chosen[sample(np.arange(1, len(weight)), weight, _SAMPLE_LINKS, stage.random(_TASK))] = True
    chosen[0] = True
    links, starts = stage.links_in(np.where(chosen[homes], homes, -1), len(weight))
    decoys = decoy_count(links, 4 * _SAMPLE_LINKS, 4, 12)

    def triangles(copy: int) -> Floats:
        """In all, and among the nodes in no block."""
        shuffled = (
            rewired(links, starts, stage.unit_of, stage.random(_TASK, copy)) if copy else links
        )
        ends, _, weights = closeness(shuffled, len(homes))
        in_blocks, outside = sums(homes[ends] == 0, weights, 2)
        return np.array([in_blocks + outside, outside])

    real, *chance = in_parallel(triangles, range(decoys + 1), stage.threads)
    usual = np.mean(chance, axis=0)
    spread = np.std(chance, axis=0, ddof=1) * np.sqrt(1 + 1 / decoys) + 1e-4 * (real + 1)
    sure = stdtr(decoys - 1, (usual - real) / spread) < _SIGNIFICANCE
    return bool((sure & (real > [ratio, _OUTSIDE_RATIO] * usual)).any())
