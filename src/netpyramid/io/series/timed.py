"""One table of links with a column of times, cut into snapshots."""

from dataclasses import replace
from typing import Any

import polars as pl

from netpyramid import _run
from netpyramid._files import PathLike
from netpyramid._wording import counted
from netpyramid.errors import InputError
from netpyramid.io.delimited import read_table
from netpyramid.io.networks import columns
from netpyramid.io.networks.assemble import collect
from netpyramid.io.networks.edge_list import batches, table_listing
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.names import check_spelling, read_names, renamed
from netpyramid.io.networks.options import Options
from netpyramid.io.networks.weights import with_usable_weights
from netpyramid.io.series.times import read_times, window_starts
from netpyramid.io.source import Source
from netpyramid.io.tabular import LINE, Table
from netpyramid.network import Network

MAX_WINDOWS = 2000
_UNSUPPORTED = ("organism", "interaction", "interaction_column", "largest_component", "two_mode")


def read_timed(
    path: PathLike,
    time_column: str | int,
    window: float | str | None = None,
    *,
    time_format: str | None = None,
    **options: Any,
) -> dict[Any, Network]:
    """A network for each window that has a row, under the time at which the window starts.

    `window` is a number in the unit of the times, or a length such as "10min", "1d" or "3mo".
    Without it each distinct time is a snapshot. `time_format` is a strftime pattern for dates
    that could be read in two ways. `options` are those of `read_network`.
    """
    asked, source = Options(**options), Source(path)
    for name in asked.in_force().keys() & _UNSUPPORTED:
        raise InputError(f"--{name.replace('_', '-')} cannot be used with --time-column.")
    table = read_table(source, header=asked.header, sheet=asked.sheet)
    if not table.sample:
        raise source.error("It has no rows. Check that it was saved or downloaded whole.")
    when = table.column(time_column, "--time-column")
    listing = _listing(table, when, asked)
    rows, names, _ = collect(listing)
    check_spelling(rows, names, listing)
    if asked.names is not None:
        names, _ = renamed(names, read_names(asked.names), listing)
    cells = pl.concat(list(table.batches({"time": when, **_ends(table, when, asked)})))
    cells = rows.select(LINE).join(cells, LINE, maintain_order="left")
    rows = rows.with_columns(time=window_starts(read_times(table, cells, time_format), window))
    if (count := rows["time"].n_unique()) > MAX_WINDOWS:
        raise source.error(
            f"Its times make {count:,} snapshots, over the limit of {MAX_WINDOWS:,}. "
            "Group them with a wider --window."
        )
    kept = with_usable_weights(rows, listing, asked)
    kept = listing.drop(kept, kept["source"] == kept["target"], "self-link")
    linked = kept.partition_by("time", as_dict=True)
    record = {
        "inputs": [{"name": source.name, "sha256": source.sha256(), "format": "timed links"}],
        "filters": asked.in_force() | {"time_column": time_column, "window": window},
    }
    snapshots = {}
    for key, part in sorted(rows.partition_by("time", as_dict=True).items()):
        network = _network(names, part, linked.get(key, kept.clear()), asked)
        snapshots[key[0]] = network.with_provenance(record)
    dropped = "".join(f", {n:,} dropped ({why})" for why, n in (+listing.dropped).items())
    _run.log.info("%s", f"Read {counted(len(kept), 'row')} from {source.name}{dropped}.")
    for note in listing.remarks:
        _run.log.info("%s: %s", source.name, note)
    for note in listing.warnings:
        _run.log.warning("%s: %s", source.name, note)
    return snapshots


def _network(names: pl.Series, rows: pl.DataFrame, kept: pl.DataFrame, asked: Options) -> Network:
    return Network.from_links(
        names.gather(kept["source"]),
        names.gather(kept["target"]),
        kept["weight"].to_numpy() if "weight" in kept else None,
        nodes=names.gather(pl.concat([rows["source"], rows["target"]]).unique()),
        directed=bool(asked.directed),
        repeats=asked.repeats,
    )


def _listing(table: Table, when: int, asked: Options) -> Listing:
    listing, chosen = table_listing(table, "timed links"), _ends(table, when, asked)
    ends = tuple(chosen.values())
    listing.remarks.append(f"Links join {table.title(ends[0])} and {table.title(ends[1])}.")
    spare = columns.spare_numbers(table, (*ends, when))
    weight = None
    if asked.weight is not None or table.has_header:
        weight = columns.find_weight(table, asked, ends)
    elif len(spare) == 1 and columns.width(table) == 4:
        weight, listing.weight_guessed = spare[0], True
    if weight not in (None, when) and asked.needs_weights:
        chosen["weight"], listing.weight_origin = weight, table.title(weight)
    elif asked.min_weight is not None:
        raise table.error("--min-weight needs weights. Choose them with --weight.")
    elif spare and not asked.unweighted:
        listing.warnings.append("Links are unweighted. --weight can choose a column of numbers.")
    ragged = asked.source is not None and not table.has_header
    width = None if ragged else columns.width(table)
    listing.batches = batches(table, listing, chosen, {}, width)
    return listing


def _ends(table: Table, when: int, asked: Options) -> dict[str, int]:
    others = [i for i in range(len(table.columns)) if i != when]
    if asked.source is not None:
        ends = columns.find_ends(table, asked)
    else:
        sample = [row[:when] + row[when + 1 :] for row in table.sample]
        rest = replace(table, columns=tuple(table.columns[i] for i in others), sample=sample)
        try:
            first, second = columns.find_ends(rest, replace(asked, unweighted=True))
        except InputError:
            first, second = 0, 1
            if len(others) < 2 or not set(rest.cells(0)) & set(rest.cells(1)):
                raise table.error(
                    f"Cannot tell which columns make a link. {table.describe()} "
                    "Choose them with --source and --target."
                ) from None
        ends = others[first], others[second]
    if when in ends:
        raise table.error(f"--time-column names an end of the link. {table.describe()}")
    return {"source": ends[0], "target": ends[1]}
