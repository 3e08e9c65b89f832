"""The network as a table of nodes and a table of links, and their rows as text."""

from typing import BinaryIO

import polars as pl

from netpyramid._lookups import with_attached
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

ROWS_AT_ONCE = 20_000


def node_table(pyramid: Pyramid) -> pl.DataFrame:
    """`name`, any `symbol`, then per level the module and, once modules have names, its name."""
    membership = pyramid.membership()
    nodes = with_attached(membership.select("node"), pyramid, "symbols").rename({"node": "name"})
    names = pl.Series([None, *(pyramid.names or ())], dtype=pl.String)
    for modules, labels in zip(membership.drop("node"), pyramid.labels, strict=True):
        nodes = nodes.with_columns(modules)
        if pyramid.names:
            nodes = nodes.with_columns(names.gather(labels + 1).alias(f"{modules.name}_name"))
    return nodes


def link_table(network: Network) -> pl.DataFrame:
    """The ends `s` and `t` as rows of the node table, `weight`, and any `layer`."""
    links = network.links()
    ends = {"s": network.positions(links["source"]), "t": network.positions(links["target"])}
    return pl.DataFrame(ends).hstack(links.drop("source", "target"))


def write_lines(file: BinaryIO, table: pl.DataFrame, line: pl.Expr) -> None:
    """Write a line per row, which may use the row's number as `id`, in bounded memory."""
    for rows in table.with_row_index("id").iter_slices(ROWS_AT_ONCE):
        file.write(rows.select(line.str.join("\n")).item().encode() + b"\n")
