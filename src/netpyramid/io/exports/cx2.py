"""CX2: the hierarchy in the HCX convention, and beside it the network that it points into."""

import html
import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from netpyramid.io.exports.columns import member_numbers, with_attached
from netpyramid.io.exports.network_tables import link_table, node_table
from netpyramid.io.methods_paragraph import methods_text
from netpyramid.pyramid import Pyramid


def write_cx2(pyramid: Pyramid, path: Path, network_uuid: str | None = None) -> None:
    """Write the hierarchy to `path`, and the network to `STEM.network.cx2`."""
    network_path = path.with_name(f"{path.stem}.network.cx2")
    network = {"name": f"{path.stem} network", "directed": pyramid.network.directed}
    _write(network_path, network, node_table(pyramid), link_table(pyramid.network))
    hierarchy = {
        "name": path.stem,
        "description": html.escape(methods_text(pyramid)),  # Viewers show it as HTML.
        "ndexSchema": "hierarchy_v0.1",
        "HCX::modelFileCount": 2,
    }
    if network_uuid:
        hierarchy["HCX::interactionNetworkUUID"] = network_uuid
    else:
        hierarchy["HCX::interactionNetworkName"] = network_path.name
    # The root is node 0, so module M7 is node 7.
    nesting = pl.DataFrame({"s": pyramid.parents + 1, "t": np.arange(pyramid.n_modules) + 1})
    edges = nesting.with_columns(interaction=pl.lit("contains"))
    _write(path, hierarchy, _hierarchy_nodes(pyramid), edges)


def _hierarchy_nodes(pyramid: Pyramid) -> pl.DataFrame:
    n = pyramid.network.n_nodes
    root = pl.DataFrame({"module": "root", "level": pyramid.n_levels + 1, "size": n})
    modules = with_attached(pyramid.modules(), pyramid, "stability").drop("parent", "top_level")
    members = [list(range(n)), *member_numbers(pyramid)]
    return pl.concat([root, modules], how="diagonal_relaxed").with_columns(
        pl.coalesce("name", "module"),
        (pl.col("module") == "root").alias("HCX::isRoot"),
        pl.Series("HCX::members", members, pl.List(pl.Int64)),
    )


def _write(path: Path, about: dict[str, Any], nodes: pl.DataFrame, edges: pl.DataFrame) -> None:
    tables = {
        "networkAttributes": pl.DataFrame(about),
        "nodes": nodes,
        "edges": edges.drop("s", "t"),
    }
    declarations = {
        aspect: {column.name: {"d": _declared(column.dtype)} for column in table}
        for aspect, table in tables.items()
    }
    # CX2 has neither null nor NaN: an attribute without a value is left out.
    node_elements = [
        {"id": i, "v": {key: value for key, value in row.items() if value is not None}}
        for i, row in enumerate(nodes.fill_nan(None).iter_rows(named=True))
    ]
    edge_elements = edges.select("s", "t", v=pl.struct(pl.exclude("s", "t"))).with_row_index("id")
    aspects = {
        "attributeDeclarations": (1, json.dumps([declarations])),
        "networkAttributes": (1, json.dumps([about])),
        "nodes": (len(nodes), json.dumps(node_elements, allow_nan=False)),
        "edges": (len(edges), edge_elements.write_json()),
    }
    counts = [{"name": name, "elementCount": count} for name, (count, _) in aspects.items()]
    parts = [
        json.dumps({"CXVersion": "2.0", "hasFragments": False}),
        json.dumps({"metaData": counts}),
        *(f'{{"{name}": {elements}}}' for name, (_, elements) in aspects.items()),
        json.dumps({"status": [{"error": "", "success": True}]}),
    ]
    path.write_text("[" + ",\n".join(parts) + "]\n", encoding="utf-8")


def _declared(dtype: pl.DataType) -> str:
    if dtype.is_numeric():
        return "integer" if dtype.is_integer() else "double"
    return {pl.List: "list_of_long", pl.Boolean: "boolean"}.get(type(dtype), "string")
