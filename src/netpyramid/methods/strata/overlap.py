"""Nodes that also belong to a module that is not their own."""

from functools import partial

import numpy as np

from netpyramid._arrays import Ints
from netpyramid._kernels.graphs import Graph
from netpyramid._kernels.placing import second_homes
from netpyramid.methods.strata.family import Family
from netpyramid.methods.strata.passes import in_shares, joined, strengths, sums, weight_inside
from netpyramid.pyramid import Overlaps

_LEAST_STRENGTH = 0.5
_TIMES_OUTSIDER = 2
_LEAST_SHARE = 0.2


def adopt(family: Family, graph: Graph) -> Family:
    """Put a node that is in no module into one that it is tied to as fully as a member.

    To the model, a node shared by two modules can look like a hub that belongs to neither.
    """
    homes = family.tree().homes
    if not len(family.sizes) or not strengths(graph)[homes < 0].any():
        return family
    nodes, modules, strength = find_overlaps(graph, family.levels()[0])
    adopted = (homes[nodes] < 0) & (strength == 1)
    nodes, first = np.unique(nodes[adopted], return_index=True)
    homes[nodes] = modules[adopted][first]
    return family.rehomed(homes)


def find_overlaps(graph: Graph, labels: Ints) -> Overlaps:
    """Among the modules of one level, those to which an outside node is tied almost as a member.

    Strength is the node's weight into the module over an average member's, at most 1. The node
    needs two links and a strength of a half. Its weight into the module must also be a fifth of
    all its weight, which spares hubs, and twice that of an average outsider.
    """
    strength = strengths(graph)
    sizes = np.bincount(labels + 1)[1:]
    inside = sums(labels + 1, weight_inside(graph, labels))[1:]
    usual = inside / sizes.clip(1)
    outsider = (sums(labels + 1, strength)[1:] - inside) / (len(labels) - sizes)
    least = np.maximum(_LEAST_STRENGTH * usual, _TIMES_OUTSIDER * outsider)
    nodes, modules, weights = joined(
        in_shares(partial(second_homes, graph, labels, least), len(labels), graph)
    )
    kept = weights >= _LEAST_SHARE * strength[nodes]
    nodes, modules, weights = nodes[kept], modules[kept], weights[kept]
    return Overlaps(nodes, modules, (weights / usual[modules].clip(1e-30)).clip(max=1).round(4))
