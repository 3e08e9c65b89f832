"""What several analyses, exports and drawings look up in a pyramid."""

import numpy as np
import polars as pl

from netpyramid._arrays import Ints
from netpyramid.pyramid import Pyramid


def with_attached(table: pl.DataFrame, pyramid: Pyramid, name: str) -> pl.DataFrame:
    """`table` joined on its first column with an attached table, if the pyramid has it."""
    if (attached := pyramid.tables.get(name)) is None:
        return table
    key = table.columns[0]
    new = attached.select(key, pl.exclude(table.columns)).unique(key, keep="first")
    return table.join(new, on=key, how="left", maintain_order="left")


def homes(pyramid: Pyramid) -> Ints:
    """Per node, its finest module or -1. Modules are numbered from the largest."""
    finest: Ints = pyramid.labels.max(axis=0, initial=-1)
    return finest


def module_numbers(ids: pl.Series) -> Ints:
    """0 for `M1`, and so on."""
    return (ids.cast(pl.String).str.slice(1).cast(pl.Int32) - 1).to_numpy()


def member_numbers(pyramid: Pyramid) -> list[list[int]]:
    """Per module, the positions of its nodes."""
    matrix = pyramid.member_matrix()
    return [nodes.tolist() for nodes in np.split(matrix.indices, matrix.indptr[1:])[:-1]]
