"""Adjacency matrices: labelled tables, Matrix Market files and arrays."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from netpyramid._arrays import Floats, Ints
from netpyramid.errors import InputError
from netpyramid.io.delimited import TextTable
from netpyramid.io.layout import is_numeric
from netpyramid.io.networks.columns import has_link_headings
from netpyramid.io.networks.edge_list import table_listing
from netpyramid.io.networks.graphs import require_plausible_count
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.networks.weights import cutoff_error
from netpyramid.io.source import Source
from netpyramid.io.tabular import LINE, Table
from netpyramid.network import as_names

MAX_DENSE_NODES = 2_000
_ROWS_JUDGED = 20

Row = tuple[int, str, Floats]


def is_matrix(table: Table) -> bool:
    """Whether the first column holds labels and the others, under a header, hold numbers only."""
    if not table.has_header or len(table.columns) < 3:
        return False
    labels = table.cells(0)
    cells = [table.cells(i) for i in range(1, min(len(table.columns), 50))]
    if len(set(labels)) < len(table.sample) or not all(is_numeric(c) or not c for c in cells):
        return False
    if set(labels) <= set(table.columns[1:]):
        return True
    wide = len(table.columns) > 3 or table.columns[0].startswith("Unnamed")
    return wide and not has_link_headings(table.columns) and not is_numeric(labels)


def labelled_matrix(table: TextTable, options: Options) -> Listing:
    """A table with a row and a column per node. An empty cell is no link."""
    labels = table.columns[1:]
    if table.cells(1) and not is_numeric(table.cells(1)):
        raise table.error(
            f"A matrix holds numbers, and {table.title(1)} has text. "
            "If each row is a link, leave out --two-mode."
        )

    def rows() -> Iterator[Row]:
        for line, (name, *cells) in table.records():
            if len(cells) > len(labels):
                raise table.error("This row is longer than the header. Correct it.", line)
            cells += [""] * (len(labels) - len(cells))
            frame = pl.DataFrame({"cell": [cell or "0" for cell in cells], LINE: line})
            yield line, name, table.numbers(frame, "cell").to_numpy()

    return dense_matrix(table_listing(table, "adjacency matrix"), rows(), labels, options)


def dense_matrix(
    listing: Listing, rows: Iterable[Row], labels: Sequence[str], options: Options
) -> Listing:
    """Go through the rows, keeping only entries that can become links."""
    position = {name: i for i, name in enumerate(labels)}
    if len(position) < len(labels):
        raise listing.error("Two columns have the same label. Give each its own.")
    parts: list[tuple[Ints, Ints, Ints, Floats]] = []
    seen, low, high = set(), np.inf, -np.inf
    for line, name, values in rows:
        if name in seen:
            raise listing.error(f"A second row is labelled {name!r}. Give each its own.", line)
        seen.add(name)
        if name not in position and not options.two_mode:
            raise _two_mode_error(listing, f"Row {name!r} is not among the columns", line)
        if options.two_mode and name in position:
            name = f"{name} (row)"
        row = position.setdefault(name, len(position))
        filled = np.flatnonzero(values)
        kept = filled
        if options.min_weight is not None:
            strengths = np.abs(values[filled]) if options.negative == "absolute" else values[filled]
            kept = filled[~(strengths < options.min_weight)]
            listing.dropped["below the minimum weight"] += len(filled) - len(kept)
            others = strengths[(filled != row) & np.isfinite(strengths)]
            low, high = others.min(initial=low), others.max(initial=high)
        parts.append((np.full(len(kept), line), np.full(len(kept), row), kept, values[kept]))
        if len(parts) == _ROWS_JUDGED and options.min_weight is None and not options.two_mode:
            _refuse_if_full(listing, np.concatenate([part[-1] for part in parts]), len(labels))
    if not parts:
        raise listing.error("The matrix has no rows.")
    if options.min_weight is not None and -np.inf < high < options.min_weight:
        raise cutoff_error(listing, options.min_weight, low, high)
    lines, sources, targets, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
    if 2 * len(weights) > len(labels) ** 2 > 400:
        listing.warnings.append(
            "Most pairs are linked, and larger values count as closer. "
            "--min-weight keeps the strong links only, which usually gives clearer modules."
        )
    return _entries(listing, as_names(position), lines, sources, targets, weights, options)


def sparse_matrix(listing: Listing, matrix: Any, options: Options, first: int = 0) -> Listing:
    """A SciPy sparse matrix. Nodes are named by number, from `first`."""
    entries = matrix.tocoo()
    if entries.ndim != 2 or entries.dtype.kind not in "biuf":
        raise listing.error("A network needs a two-dimensional matrix of real numbers.")
    height, width = entries.shape
    names, targets = pl.Series(np.arange(height) + first), entries.col
    if options.two_mode:
        sides = (
            [f"row {i + first}" for i in range(height)],
            [f"column {j + first}" for j in range(width)],
        )
        names, targets = as_names(sides[0] + sides[1]), targets + height
    elif height != width:
        raise _two_mode_error(listing, f"The matrix has {height:,} rows and {width:,} columns")
    listing.unit = "matrix row"
    weights = entries.data.astype(np.float64)
    return _entries(listing, names, entries.row + first, entries.row, targets, weights, options)


def matrix_market(source: Source, options: Options) -> Listing:
    from scipy import sparse
    from scipy.io import mminfo, mmread

    text = source.text().lstrip() + "\n"
    content = text.encode()
    try:
        height, width, count, *_ = mminfo(io.BytesIO(content))
        if count > len(content):
            raise ValueError(f"it declares {count:,} entries and holds far fewer")
        require_plausible_count(source.name, max(height, width), count)
        # SciPy would stop reading 0,9 at the comma.
        if wrong := re.search(r"(?m)^[^%\n]*,", text):
            line = text.count("\n", 0, wrong.end()) + 1
            raise source.error("Write numbers with a decimal point and no comma.", line)
        matrix = sparse.coo_array(mmread(io.BytesIO(content)))
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        problem = f"It is not valid Matrix Market: {str(error).rstrip('.')}. Export it again."
        raise source.error(problem) from error
    return sparse_matrix(Listing(name=source.name, format="Matrix Market"), matrix, options, 1)


def _entries(
    listing: Listing,
    names: pl.Series,
    lines: Ints,
    sources: Ints,
    targets: Ints,
    weights: Floats,
    options: Options,
) -> Listing:
    """The two halves of a symmetric matrix are one set of links, not repeats."""
    rows = pl.DataFrame({LINE: lines, "source": sources, "target": targets, "weight": weights})
    upper = rows.filter(pl.col("source") < pl.col("target")).sort("source", "target")
    lower = rows.filter(pl.col("source") > pl.col("target")).sort("target", "source")
    symmetric = (
        np.array_equal(upper["source"], lower["target"])
        and np.array_equal(upper["target"], lower["source"])
        and np.allclose(upper["weight"], lower["weight"], rtol=1e-9, atol=0, equal_nan=True)
    )
    if symmetric and not options.directed:
        rows = rows.filter(pl.col("source") <= pl.col("target"))
    listing.directed = not symmetric and len(upper) > 0 and len(lower) > 0
    rows = rows.with_columns(
        source=names.gather(rows["source"]), target=names.gather(rows["target"])
    )
    listing.nodes, listing.weight_origin = names, "the matrix"
    listing.batches = [rows]
    return listing


def _refuse_if_full(listing: Listing, entries: Floats, nodes: int) -> None:
    """Judge by the entries of the first rows, so that the refusal is quick."""
    if nodes > MAX_DENSE_NODES and 2 * len(entries) > _ROWS_JUDGED * nodes:
        raise listing.error(
            f"The matrix links most pairs of its {nodes:,} nodes, as correlations do. Keep "
            f"the strong ones: --min-weight {np.nanquantile(np.abs(entries), 0.99):.2g} keeps "
            "about 1% of the first rows. Add --negative absolute to count negative values too."
        )


def _two_mode_error(listing: Listing, finding: str, line: int | None = None) -> InputError:
    return listing.error(
        f"{finding}, so this is no adjacency matrix. To link each row to the columns where it is "
        "not 0, give --two-mode. If the rows are profiles, such as expression, give a matrix of "
        "their correlations instead. If each row is a link, give --source and --target.",
        line,
    )
