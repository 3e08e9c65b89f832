"""Histories with given tracks."""

import numpy as np
import polars as pl

from netpyramid import Network, Pyramid
from netpyramid.dynamics import History
from netpyramid.network import canonical_order
from netpyramid.provenance import Provenance

RECORD = Provenance(method="strata", seed=0, version="0", parameters={"bandwidth": None})


def history(rows, nodes=None, **more):
    """A row per time and a letter per node: a, b, … are tracks, . is none and a blank is absent."""
    cells = np.array([list(row) for row in rows])
    nodes = pl.Series("node", nodes or [str(i) for i in range(cells.shape[1])])
    order = canonical_order(nodes)
    cells, nodes = cells[:, order], nodes.gather(order)
    labels = np.where(np.char.isalpha(cells), np.vectorize(ord)(cells) - ord("a"), -1)
    present = cells != " "
    pyramids = tuple(
        Pyramid.from_labels(Network.from_indices(nodes.filter(here), [], []), [row[here]])
        for row, here in zip(labels, present, strict=True)
    )
    widths = np.where(present.any(axis=1), 1, np.nan)
    times = pl.Series("time", range(len(rows)))
    return History(times, nodes, present, labels, pyramids, widths, RECORD, **more)
