"""Strata's first search alone, for the many networks that need no pyramid and no q-values."""

import numpy as np

from netpyramid._arrays import Ints
from netpyramid.methods.strata.model import Field
from netpyramid.methods.strata.search import merge_up
from netpyramid.methods.strata.stage import Stage
from netpyramid.network import Network

_SWEEPS = 5


def sketch(network: Network, seed: int) -> Ints:
    """Per node, its block if that plainly pays for its description, or else -1."""
    everything = np.zeros(network.n_nodes, np.int32)
    if not network.n_links:
        return everything - 1
    stage = Stage.ground(network, seed, threads=1)
    field = Field.of(stage.graph, everything, stage.weight_spread(everything, 1)[0])
    division = merge_up(field, _SWEEPS, stage.random())
    beyond_luck = stage.scorer.saving(division.evidence) > stage.scorer.luck
    return np.where(beyond_luck, stage.paying(division.labels), -1)
