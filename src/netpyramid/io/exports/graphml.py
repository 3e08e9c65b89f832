"""GraphML: the network, with each node's modules as attributes."""

from pathlib import Path

import polars as pl

from netpyramid.io.exports.names import refuse_names
from netpyramid.io.exports.network_tables import link_table, node_table, write_lines
from netpyramid.pyramid import Pyramid

_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\uFFFE\uFFFF]"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}


def write_graphml(pyramid: Pyramid, path: Path) -> None:
    """Node ids are generated, since names need not be valid ids. `name` holds the user's name."""
    nodes, links = node_table(pyramid), link_table(pyramid.network)
    nodes = nodes.with_columns(label=pl.coalesce(nodes.select(pl.col("^symbol$"), "name")))
    attributes = {"node": nodes, "edge": links.drop("s", "t")}
    direction = "directed" if pyramid.network.directed else "undirected"
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write(b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, table in attributes.items():
            for column in table:
                if is_text := column.dtype == pl.String:
                    refuse_names(column, _NOT_IN_XML, "XML cannot hold a control character")
                declared = (
                    f'attr.name="{column.name}" attr.type="{"string" if is_text else "double"}"'
                )
                file.write(f'<key id="{column.name}" for="{owner}" {declared}/>\n'.encode())
        file.write(f'<graph edgedefault="{direction}">\n'.encode())
        opening = pl.format('<node id="n{}">', "id")
        write_lines(file, nodes, _element(opening, nodes.columns, "</node>"))
        opening = pl.format('<edge source="n{}" target="n{}">', "s", "t")
        write_lines(file, links, _element(opening, attributes["edge"].columns, "</edge>"))
        file.write(b"</graph>\n</graphml>\n")


def _element(opening: pl.Expr, keys: list[str], closing: str) -> pl.Expr:
    data = [
        pl.format(
            f'<data key="{key}">{{}}</data>', pl.col(key).cast(pl.String).str.replace_many(_ESCAPES)
        )
        for key in keys
    ]
    return pl.concat_str(opening, *data, pl.lit(closing), ignore_nulls=True)
