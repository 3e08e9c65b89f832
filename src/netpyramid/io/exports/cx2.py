"""CX2: the hierarchy in the HCX convention, and beside it the network that it points into."""

import html
import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from netpyramid._lookups import member_numbers, with_attached
from netpyramid.io.exports.network_tables import link_table, node_table, write_lines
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
    counts = {"attributeDeclarations": 1} | {aspect: len(table) for aspect, table in tables.items()}
    opening = [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": [{"name": name, "elementCount": count} for name, count in counts.items()]},
        {"attributeDeclarations": [declarations]},
        {"networkAttributes": [about]},
    ]
    with path.open("wb") as file:
        file.write(f"[{', '.join(map(json.dumps, opening))},\n".encode())
        for aspect, table in (("nodes", nodes), ("edges", edges)):
            file.write(f'{{"{aspect}": [\n'.encode())
            write_lines(file, table.fill_nan(None), _element(table, tables[aspect].columns))
            file.write(b"]},\n")
        file.write(b'{"status": [{"error": "", "success": true}]}]\n')


def _element(table: pl.DataFrame, attributes: list[str]) -> pl.Expr:
    """A row as JSON. CX2 has no null, so an attribute without a value is left out."""

    def members(columns: list[str]) -> pl.Expr:
        encoded = [
            pl.when(pl.col(name).is_not_null()).then(
                pl.struct(name).struct.json_encode().str.slice(1).str.strip_suffix("}")
            )
            for name in columns
        ]
        return pl.concat_str(encoded, separator=",", ignore_nulls=True)

    own = ["id", *(name for name in table.columns if name not in attributes)]
    comma = pl.when(pl.col("id") > 0).then(pl.lit(",")).otherwise(pl.lit(""))
    return pl.concat_str(
        comma, pl.lit("{"), members(own), pl.lit(',"v":{'), members(attributes), pl.lit("}}")
    )


def _declared(dtype: pl.DataType) -> str:
    if dtype.is_numeric():
        return "integer" if dtype.is_integer() else "double"
    return {pl.List: "list_of_long", pl.Boolean: "boolean"}.get(type(dtype), "string")
