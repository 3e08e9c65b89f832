"""Tables with a link on each row: plain edge lists, and those of SNAP, Gephi and Cytoscape."""

import re
from collections.abc import Iterator, Mapping

import polars as pl

from netpyramid._wording import listed
from netpyramid.io.delimited import TextTable
from netpyramid.io.networks import columns
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.tabular import LINE, Table

SIDES = {"source": "A", "target": "B"}
_CYTOSCAPE_NAME = r"^(.+?) \([^()]*\) (.+)$"
_TAXA = ("Organism ID Interactor", "Organism Interactor", "Taxid Interactor", "taxid", "taxon")
_TRUE, _FALSE = ("true", "yes", "1"), ("false", "no", "0", "-")


def edge_list(table: Table, options: Options, ends: tuple[int, int] | None = None) -> Listing:
    """Read a table whose columns follow no database's convention."""
    listing = table_listing(table, "edge list")
    derived: dict[str, pl.Expr] = {}
    if ends is None and (joined := _cytoscape_names(table, options)) is not None:
        listing.format, ends = "Cytoscape edge table", (joined, joined)
        derived = _cytoscape_ends(typed=table.find("interaction") is not None)
    elif ends is None and _is_networkx_list(table):
        return _networkx_list(table, listing)
    elif ends is None:
        ends = columns.find_ends(table, options)
        if table.has_header or ends != (0, 1):
            source, target = map(table.title, ends)
            listing.remarks.append(f"Links join {source} and {target}.")
    chosen = {"source": ends[0], "target": ends[1]}

    weight = columns.find_weight(table, options, ends) if options.needs_weights else None
    if weight is not None:
        chosen["weight"] = weight
        listing.weight_origin = table.title(weight)
        listing.weight_guessed = options.weight is None and not columns.is_named(table)

    if (direction := _direction_column(table)) is not None:
        chosen["mutual"] = direction
        derived["mutual"] = _text("mutual").is_in(("undirected", "mutual")).fill_null(False)
        listing.directed = "directed" in map(str.lower, table.cells(direction))
    kind, listing.typed_layers = columns.find_type(table, options, ends)
    if kind is not None and kind not in (direction, weight):
        chosen["type"] = kind
    negated = table.find("negative", "is negative", "non-interaction")
    if negated is not None and set(map(str.lower, table.cells(negated))) <= {*_TRUE, *_FALSE}:
        chosen["negated"] = negated
        derived["negated"] = _text("negated").is_in(_TRUE).fill_null(False)

    taxa = [table.find(*(f"{heading} {letter}" for heading in _TAXA)) for letter in "AB"]
    if taxa[0] is not None and taxa[1] is not None and not set(taxa) & set(ends):
        chosen |= {"source_taxon": taxa[0], "target_taxon": taxa[1]}
        derived |= {name: taxon_in(name, r"(\d+)") for name in ("source_taxon", "target_taxon")}
        listing.symbols = True

    spare = columns.spare_numbers(table, (*ends, kind, negated, *taxa))
    if spare and weight is None and not options.unweighted:
        listing.warnings.append(
            "Links are unweighted. --weight can choose a column of numbers: "
            f"{listed([table.columns[i] for i in spare], 6)}."
        )
    if isinstance(table, TextTable) and re.search(r"(?m)^#+ Directed", table.preamble):
        listing.directed = True
    ragged = options.source is not None and not table.has_header
    width = None if ragged else max(2, columns.width(table))
    listing.batches = batches(table, listing, chosen, derived, width)
    return listing


def table_listing(table: Table, format: str) -> Listing:
    """A listing of this table that has no rows yet."""
    return Listing(name=table.name, format=format, unit=table.unit, warnings=list(table.notes))


def batches(
    table: Table,
    listing: Listing,
    chosen: Mapping[str, int],
    derived: Mapping[str, pl.Expr],
    width: int | None = None,
    *,
    types: str | None = None,
) -> Iterator[pl.DataFrame]:
    """The `chosen` columns, changed by the expressions in `derived`, with numeric weights.

    Where a format fills the column `type` on every row, `types` is a pattern that it must match.
    """
    for rows in table.batches(chosen, width=width, skipped=listing.dropped):
        if types:
            _require_types(table, rows, chosen["type"], types)
        if derived:
            rows = rows.with_columns(**derived)
        yield rows.with_columns(table.numbers(rows, "weight")) if "weight" in rows else rows


def _require_types(table: Table, rows: pl.DataFrame, column: int, pattern: str) -> None:
    typed = rows["type"].cast(pl.String).str.contains(pattern).fill_null(False)
    if not typed.all():
        raise table.error(
            f"This row has no type in {table.title(column)}. Remove it if it holds "
            "totals or a note; if a cell runs over two lines, join them.",
            rows.filter(~typed)[LINE][0],
        )


def overrule(table: Table, listing: Listing, found: dict[str, int], options: Options) -> None:
    """Let the user's choice of columns overrule a database's convention."""
    for name, option, choice in (
        ("source", "--source", options.source),
        ("target", "--target", options.target),
        ("weight", "--weight", options.weight),
        ("type", "--interaction-column", options.interaction_column),
    ):
        if choice is not None:
            found[name] = table.column(choice, option)
    if "weight" in found:
        listing.weight_origin = table.title(found["weight"])


def taxon_in(column: str, pattern: str) -> pl.Expr:
    """The taxon number that the pattern's group finds, or null."""
    return pl.col(column).cast(pl.String).str.extract(pattern).cast(pl.UInt32, strict=False)


def _text(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.String).str.to_lowercase()


def _direction_column(table: Table) -> int | None:
    """Gephi's Type."""
    found = table.find("type")
    kinds = set() if found is None else {cell.lower() for cell in table.cells(found)}
    return found if kinds and kinds <= {"directed", "undirected", "mutual"} else None


def _cytoscape_names(table: Table, options: Options) -> int | None:
    """Cytoscape's edge tables hold both ends in one cell: A (pp) B."""
    if options.source is not None or None not in (table.find("source"), table.find("target")):
        return None
    for heading in ("name", "shared name"):
        if (found := table.find(heading)) is not None:
            cells = table.cells(found)
            if cells and all(re.match(_CYTOSCAPE_NAME, cell) for cell in cells):
                return found
    return None


def _cytoscape_ends(*, typed: bool) -> dict[str, pl.Expr]:
    """Names may hold brackets too, so split at the row's own type of interaction if possible."""
    name = pl.col("source")
    halves = name.str.split(" (" + (pl.col("type") if typed else pl.lit("pp")) + ") ")
    return {
        side: pl.when(halves.list.len() == 2)
        .then(halves.list.get(i, null_on_oob=True))
        .otherwise(name.str.extract(_CYTOSCAPE_NAME, i + 1))
        for i, side in enumerate(("source", "target"))
    }


def _is_networkx_list(table: Table) -> bool:
    """`networkx.write_edgelist` ends each row with a dictionary: a b {'weight': 2}."""
    rows = table.sample
    return all(len(row) > 2 and row[2].startswith("{") and row[-1].endswith("}") for row in rows)


def _networkx_list(table: Table, listing: Listing) -> Listing:
    chosen = {"source": 0, "target": 1} | {f"_{i}": i for i in range(2, len(table.columns))}
    derived = {}
    if any("'weight':" in cell for row in table.sample for cell in row[2:]):
        text = pl.concat_str(pl.exclude(LINE, "source", "target"), separator=" ", ignore_nulls=True)
        derived["weight"] = text.str.extract(r"'weight': (?:np\.\w+\()?([^,})]+)").fill_null("1")
        listing.weight_origin = "the attribute 'weight'"
    listing.batches = batches(table, listing, chosen, derived)
    return listing
