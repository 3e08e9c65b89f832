"""Formats that declare nodes and edges with attributes meet here, as a table of edges."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from netpyramid._wording import counted
from netpyramid.errors import InputError
from netpyramid.io.networks.edge_list import edge_list
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.tabular import frame_table

MAX_DEPTH = 100
MAX_DECLARED_NODES = 20_000_000
MAX_UNLISTED_NODES = 1_000_000
_MAX_ATTRIBUTES = 48


class Edge(NamedTuple):
    """`directed` is None where the file does not say."""

    line: int
    source: Hashable
    target: Hashable
    attributes: Mapping[str, Any]
    directed: bool | None


def graph(
    name: str,
    format: str,
    labels: Mapping[Hashable, Any],
    edges: Sequence[Edge],
    options: Options,
    unit: str = "line",
) -> Listing:
    """The listing of a graph, given the label (or None) of each node id."""
    names, shared = _distinct_names(labels)
    for edge in edges:
        for end in (edge.source, edge.target):
            if end not in names:
                raise InputError(
                    f"{name}, {unit} {edge.line}: The edge names node {end!r}, which the file "
                    "does not declare. Add the node or remove the edge."
                )
    columns: dict[str, list[Any]] = {
        "source": [names[edge.source] for edge in edges],
        "target": [names[edge.target] for edge in edges],
    } | _attribute_columns(edges)
    unweighted = columns["weight"].count(None) if "weight" in columns else 0
    if unweighted:
        columns["weight"] = ["1" if value is None else value for value in columns["weight"]]
    frame = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
    table = frame_table(name, frame, unit=unit, lines=[edge.line for edge in edges])
    listing = edge_list(table, replace(options, source=None, target=None), ends=(0, 1))
    mutual = pl.Series("mutual", [edge.directed is False for edge in edges], pl.Boolean)
    listing.batches = [rows.with_columns(mutual) for rows in listing.batches]
    listing.format, listing.nodes = format, pl.Series(list(names.values()), dtype=pl.String)
    listing.directed = any(edge.directed for edge in edges)
    if unweighted and listing.weight_origin == "column 'weight'":
        listing.remarks.append(f"{counted(unweighted, 'edge')} without a weight got weight 1.")
    if shared:
        listing.warnings.append(f"{shared:,} nodes share labels, so their ids were added to them.")
    return listing


def label(attributes: Mapping[str, Any]) -> Any:
    """The attribute that names a node, if any."""
    lowered = {key.lower(): value for key, value in attributes.items()}
    names = (lowered.get(key) for key in ("name", "label", "shared name"))
    return next((name for name in names if name is not None and str(name).strip()), None)


def require_plausible_count(name: str, declared: int, entries: int) -> None:
    """Refuse a node count that the rest of the file cannot account for, before allocating."""
    if declared > min(MAX_DECLARED_NODES, 2 * entries + MAX_UNLISTED_NODES):
        raise InputError(
            f"{name}: It declares {declared:,} nodes. The limit is "
            f"{MAX_DECLARED_NODES:,}, and {MAX_UNLISTED_NODES:,} more than the rows can name. "
            "Correct the count, or save the links as an edge list."
        )


def _distinct_names(labels: Mapping[Hashable, Any]) -> tuple[dict[Hashable, str], int]:
    """Nodes that the file keeps apart stay apart. Also returns how many needed their id."""
    names = {
        key: " ".join(str(key if text is None else text).strip().splitlines())
        for key, text in labels.items()
    }
    uses = Counter(names.values())
    clashing = [key for key, text in names.items() if uses[text] > 1]
    for key in clashing:
        text = f"{names[key]} ({key})"
        while text in uses:
            text += "'"
        names[key], uses[text] = text, 1
    return names, len(clashing)


def _attribute_columns(edges: Iterable[Edge]) -> dict[str, list[str | None]]:
    uses = Counter(key for edge in edges for key in edge.attributes)
    keys = [key for key, _ in uses.most_common(_MAX_ATTRIBUTES) if key not in ("source", "target")]
    return {
        str(key): [None if (v := edge.attributes.get(key)) is None else str(v) for edge in edges]
        for key in keys
    }
