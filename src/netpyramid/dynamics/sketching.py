"""Strata's first search alone, for the many networks that need no pyramid and no q-values."""

import numpy as np

from netpyramid._arrays import Ints
from netpyramid.methods.strata.search import merge_up
from netpyramid.methods.strata.stage import Stage
from netpyramid.network import Network

_SWEEPS = 5


def sketch(network: Network, seed: int) -> Ints:
    """Per node, its block if that plainly pays for its description, or else -1."""
    if not network.n_links:
        return np.full(network.n_nodes, -1, np.int32)
    stage = Stage.ground(network, seed, threads=1)
    division = merge_up(stage.field, _SWEEPS, stage.random())
    beyond_luck = stage.scorer.saving(division.evidence) > stage.scorer.luck
    return np.where(beyond_luck, stage.paying(division.labels), -1)
