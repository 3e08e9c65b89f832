"""Nodes that also belong to a module that is not their own."""

import numpy as np

from netpyramid._arrays import Ints, sums
from netpyramid._kernels.graphs import Graph, weight_inside
from netpyramid._kernels.placing import second_homes
from netpyramid.methods.strata import potts
from netpyramid.pyramid import Overlaps

_LEAST_STRENGTH = 0.5
_TIMES_CHANCE = 2


def find_overlaps(graph: Graph, labels: Ints) -> Overlaps:
    """Among the modules of one level, those to which an outside node is tied almost as a member.

    Strength is the node's weight into the module over an average member's, at most 1. The node
    needs a strength of a half, two links, and twice the weight that chance would give it.
    """
    strength = potts.strengths(graph)
    sizes = np.bincount(labels + 1)[1:].clip(1)
    usual = sums(labels + 1, weight_inside(graph, labels))[1:] / sizes
    chance = sums(labels + 1, strength)[1:] / strength.sum()
    nodes, modules, weights = second_homes(graph, labels, _LEAST_STRENGTH * usual)
    kept = weights >= _TIMES_CHANCE * strength[nodes] * chance[modules]
    nodes, modules, weights = nodes[kept], modules[kept], weights[kept]
    return Overlaps(nodes, modules, (weights / usual[modules].clip(1e-30)).clip(max=1).round(4))
