"""Graphs, matrices and data frames that are in memory. Their libraries are never imported."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from netpyramid.errors import InputError
from netpyramid.io.networks.columns import has_link_headings
from netpyramid.io.networks.databases import database
from netpyramid.io.networks.edge_list import edge_list
from netpyramid.io.networks.graphs import Edge, graph, label
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.matrices import dense_matrix, sparse_matrix
from netpyramid.io.networks.options import Options
from netpyramid.io.tabular import frame_table
from netpyramid.network import Network


def is_directed(data: Any) -> bool:
    """Whether this is a graph object that says it is directed."""
    if isinstance(data, Network):
        return data.directed
    return hasattr(type(data), "is_directed") and bool(data.is_directed())


def object_listing(data: Any, options: Options) -> Listing:
    libraries = {kind.__module__.partition(".")[0] for kind in type(data).__mro__}
    if isinstance(data, Network):
        return _network(data, options)
    if "networkx" in libraries and hasattr(data, "edges"):
        edges = _edges(data.edges(data=True), data.is_directed())
        return graph("NetworkX graph", "NetworkX", dict.fromkeys(data), edges, options, "edge")
    if "igraph" in libraries and hasattr(data, "es"):
        labels = {vertex.index: label(vertex.attributes()) for vertex in data.vs}
        edges = _edges(((*e.tuple, e.attributes()) for e in data.es), data.is_directed())
        return graph("igraph graph", "igraph", labels, edges, options, "edge")
    if hasattr(data, "tocoo"):
        return sparse_matrix(Listing(name="SciPy matrix", format="SciPy"), data, options)
    if "pandas" in libraries and hasattr(data, "columns"):
        return _pandas(data, options)
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return _polars(data.lazy().collect(), options)
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return _array(np.asarray(data), options)
    if isinstance(data, list | tuple) and len({len(row) for row in data}) == 1:
        columns = [_column(str(i), cells) for i, cells in enumerate(zip(*data, strict=True))]
        return _table("list of links", "Python", pl.DataFrame(columns), False, options)
    raise InputError(
        f"Cannot read a network from this {type(data).__name__}. Give a path, a NetworkX or igraph "
        "graph, a matrix, a data frame, or rows of equal length."
    )


def _edges(triples: Any, directed: bool) -> list[Edge]:
    return [Edge(i, a, b, values, directed) for i, (a, b, values) in enumerate(triples, 1)]


def _network(network: Network, options: Options) -> Listing:
    links = network.links().with_columns(
        type=pl.lit("directed" if network.directed else "undirected")
    )
    listing = edge_list(frame_table("Network", links), options, ends=(0, 1))
    listing.format, listing.nodes = "Network", network.names
    return listing


def _array(array: Any, options: Options) -> Listing:
    height, width = array.shape
    if (height != width and width <= 3 and not options.two_mode) or array.dtype.kind not in "biuf":
        frame = pl.DataFrame([_column(str(i), cells) for i, cells in enumerate(array.T)])
        return _table("NumPy array", "NumPy", frame, False, options)
    rows, columns = ("row ", "column ") if options.two_mode or height != width else ("", "")
    labels = [f"{rows}{i}" for i in range(height)], [f"{columns}{j}" for j in range(width)]
    return _matrix("NumPy array", "NumPy", array, *labels, options)


def _pandas(frame: Any, options: Options) -> Listing:
    rows, columns = frame.index, frame.columns
    numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes)
    square = len(rows) == len(columns) and set(rows) == set(columns)
    square = square and (len(rows) > 3 or columns.dtype.kind not in "iu")
    profiles = rows.dtype.kind not in "iu" and rows.nlevels == 1 and len(columns) > 3
    if numeric and _may_be_matrix(columns, options) and (square or profiles or options.two_mode):
        values = frame.to_numpy(dtype=np.float64, na_value=np.nan)
        return _matrix("pandas frame", "pandas", values, rows, columns, options)
    if rows.nlevels > 1:
        frame = frame.reset_index()
    series: list[pl.Series] = []
    for i, (name, cells) in enumerate(frame.items()):
        plain = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf"
        values = cells.to_numpy() if plain else cells.to_numpy(dtype=object, na_value=None)
        taken = any(column.name == str(name) for column in series)
        series.append(_column(f"{name} ({i + 1})" if taken else str(name), values))
    header = frame.columns.dtype.kind not in "iu"
    return _table("pandas frame", "pandas", pl.DataFrame(series), header, options)


def _polars(frame: pl.DataFrame, options: Options) -> Listing:
    numbers = frame.select(pl.selectors.numeric() | pl.selectors.boolean())
    if _may_be_matrix(frame.columns, options) and numbers.width == frame.width == frame.height > 3:
        rows = frame.columns
        return _matrix("Polars frame", "Polars", numbers.to_numpy(), rows, rows, options)
    if _may_be_matrix(frame.columns, options) and numbers.columns == frame.columns[1:] != []:
        rows = frame.to_series().cast(pl.String).to_list()
        labelled = numbers.width > 2 and frame.dtypes[0] == pl.String
        if options.two_mode or labelled or set(rows) == set(numbers.columns):
            return _matrix(
                "Polars frame", "Polars", numbers.to_numpy(), rows, numbers.columns, options
            )
    header = not all(name.removeprefix("column_").isdigit() for name in frame.columns)
    return _table("Polars frame", "Polars", frame, header, options)


def _may_be_matrix(headings: Iterable[object], options: Options) -> bool:
    return options.source is None and not has_link_headings(headings)


def _column(name: str, cells: Sequence[Any]) -> pl.Series:
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
        return pl.Series(name, cells, nan_to_null=True)
    return pl.Series(name, [None if cell is None else str(cell) for cell in cells], pl.String)


def _table(name: str, format: str, frame: pl.DataFrame, header: bool, options: Options) -> Listing:
    if frame.is_empty():
        raise InputError(f"{name}: It has no rows.")
    table = frame_table(name, frame, header=header)
    listing = database(table, options) or edge_list(table, options)
    listing.format = format
    return listing


def _matrix(
    name: str, format: str, values: Any, rows: Any, columns: Any, options: Options
) -> Listing:
    listing = Listing(name=name, format=format, unit="row")
    labelled = (
        (i, str(row), np.asarray(cells, np.float64))
        for i, (row, cells) in enumerate(zip(rows, values, strict=True), 1)
    )
    return dense_matrix(listing, labelled, [str(column) for column in columns], options)
