"""One network and a table of expression, as the links whose ends are both active."""

import math
import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from netpyramid import _run
from netpyramid._files import PathLike
from netpyramid._wording import listed
from netpyramid.errors import InputError
from netpyramid.io.delimited import read_table
from netpyramid.io.layout import is_number, is_numeric
from netpyramid.io.source import Source
from netpyramid.io.tabular import LINE, Table
from netpyramid.network import Network

# The rows and columns of PCL and CDT files that hold no measurements.
_WEIGHTS = ("gweight", "gorder", "eweight", "eorder")


def read_expression(path: PathLike, network: Network, active_z: float = 0) -> dict[float, Network]:
    """A snapshot for each column of a table with a row per gene, under the column's time.

    A gene is active while its value is at least its own mean over time, plus `active_z` of its
    standard deviations. It is not active where its value is missing, or if it is always 0. Rows of
    one gene are averaged. The times are the headings if those are numbers, and otherwise 0, 1, …
    """
    if not math.isfinite(active_z):
        raise InputError(f"--active-z must be a finite number, not {active_z}.")
    source = Source(path)
    table = read_table(source)
    if not table.has_header and table.sample and _is_heading(table.sample[0], network):
        table = read_table(source, header=True)
    measured = [
        i
        for i, heading in enumerate(table.columns)
        if i and heading.lower() not in _WEIGHTS and is_numeric(table.cells(i))
    ]
    if len(measured) < 2:
        raise table.error(
            f"Expected a gene on each row, then a number for each time. {table.describe()}"
        )
    genes, values = _profiles(table, measured, network)
    mean, spread = np.nanmean(values, axis=1), np.nanstd(values, axis=1)
    # The tolerance keeps rounding from switching a constant gene off.
    active = values >= (mean + active_z * spread - 1e-9 * abs(mean))[:, None]
    active &= ((mean != 0) | (spread > 0))[:, None]
    headings = [table.columns[i] for i in measured]
    times = _times(table, headings) if table.has_header else range(len(measured))
    _run.log.info(
        "%s",
        f"{source.name} measures {len(genes):,} of the {network.n_nodes:,} nodes, at "
        f"{len(measured):,} times ({times[0]}, {times[1]}, …; --times gives others). "
        "The other nodes are never active.",
    )
    origin = {"name": source.name, "sha256": source.sha256(), "format": "expression"}
    record = network.provenance.updated(
        inputs=[*network.provenance.get("inputs", []), origin],
        filters=network.provenance.get("filters", {}) | {"active_z": active_z},
    )
    return {
        time: network.on_nodes(genes.filter(on)).with_provenance(
            record.updated(label=heading if table.has_header else None)
        )
        for time, heading, on in zip(times, headings, active.T, strict=True)
    }


def _is_heading(row: Sequence[str], network: Network) -> bool:
    """Whether a first row holds words, or else rising numbers after a name that is no node."""
    if not is_numeric(row[1:]):
        return True
    numbers = pl.Series(row[1:]).str.replace(",", ".").cast(pl.Float64, strict=False)
    return row[0] not in network.names and bool((np.diff(numbers.to_numpy()) > 0).all())


def _profiles(table: Table, measured: list[int], network: Network) -> tuple[pl.Series, np.ndarray]:
    """The network's measured nodes, and their values by time with NaN for missing."""
    labels = [i for i in range(measured[0]) if table.columns[i].lower() not in _WEIGHTS]
    chosen = {str(i): i for i in (*labels, *measured)}
    empty = pl.DataFrame(schema={LINE: pl.UInt32, **dict.fromkeys(chosen, pl.String)})
    rows = pl.concat([empty, *table.batches(chosen, width=len(table.columns))])
    rows = rows.filter(~pl.col("0").str.to_lowercase().is_in(_WEIGHTS).fill_null(False))
    known = {i: rows[str(i)].is_in(network.names.implode()).fill_null(False) for i in labels}
    best = max(labels, key=lambda i: known[i].sum())
    numbers = [table.numbers(rows, str(i)) for i in measured]
    frame = pl.DataFrame([rows[str(best)].alias("gene"), *numbers]).filter(known[best])
    value = pl.exclude("gene")
    frame = frame.with_columns(pl.when(value.is_finite()).then(value))
    frame = frame.filter(pl.any_horizontal(value.is_not_null()))
    if frame.is_empty():
        raise table.error(
            f"None of its genes ({listed(table.cells(0)[:3])}, …) is a node of the network "
            f"({listed(network.names[:3].to_list())}, …). Give a row per gene and a column per "
            "time, with the network's kind of name; --names renames the network's nodes."
        )
    frame = frame.group_by("gene").agg(value.sort().mean())
    return frame["gene"], frame.drop("gene").to_numpy()


def _times(table: Table, headings: list[str]) -> list[float]:
    """Headings such as 0, 5, 20 or 0 min, 5 min, 20 min are times."""
    parts = [
        re.fullmatch(r"(-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?) ?([a-zA-Z]*)", heading)
        for heading in headings
    ]
    found = [part for part in parts if part]
    if len(found) < len(parts) or len({part[2] for part in found}) > 1:
        if any(map(is_number, headings)) and any(re.search(r" \(\d+\)$", h) for h in headings):
            raise table.error("Two columns have the same time. Average such replicates first.", 1)
        return list(range(len(headings)))
    times = [float(part[1].replace(",", ".")) for part in found]
    if len(set(times)) < len(times):
        raise table.error("Two columns have the same time. Average such replicates first.", 1)
    return list(map(int, times)) if all(time.is_integer() for time in times) else times
