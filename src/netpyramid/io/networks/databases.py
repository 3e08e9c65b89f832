"""The conventions of STRING and BioGRID, each a few columns and expressions."""

import polars as pl

from netpyramid.io.networks.edge_list import SIDES, batches, overrule, table_listing, taxon_in
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.mitab import mitab
from netpyramid.io.networks.options import Options
from netpyramid.io.tabular import Table


def database(table: Table, options: Options) -> Listing | None:
    """The table read by its database's convention, or None if it follows none."""
    return mitab(table, options) or _biogrid(table, options) or _string(table, options)


def _string(table: Table, options: Options) -> Listing | None:
    for source, target, score, id_a, id_b in (
        ("protein1", "protein2", "combined_score", "protein1", "protein2"),
        ("node1", "node2", "combined_score", "node1_string_id", "node2_string_id"),
        ("node1", "node2", "combined_score", "node1_external_id", "node2_external_id"),
        ("preferredName_A", "preferredName_B", "score", "stringId_A", "stringId_B"),
    ):
        found = _find(table, source=source, target=target, weight=score, id_a=id_a, id_b=id_b)
        if found:
            break
    else:
        return None
    listing = table_listing(table, "STRING")
    ids = {
        f"{side}_taxon": found.pop(key) for side, key in zip(SIDES, ("id_a", "id_b"), strict=True)
    }
    listing.taxon_prefix = source == id_a
    derived = {}
    if not listing.taxon_prefix:
        found |= ids
        derived = {name: taxon_in(name, r"^(\d+)\.") for name in ids}
    overrule(table, listing, found, options)
    listing.per_mille = source == id_a and all(map(str.isdigit, table.cells(found["weight"])))
    if options.repeats == "sum":
        listing.warnings.append("STRING may list a pair in both directions: the sum counts both.")
    if not options.needs_weights:
        del found["weight"]
    listing.batches = batches(table, listing, found, derived, len(table.columns))
    return listing


def _biogrid(table: Table, options: Options) -> Listing | None:
    """Names are official symbols. Scores differ in meaning between studies, so are no weights."""
    headings: dict[str, str | tuple[str, ...]] = {"type": "Experimental System Type"}
    derived: dict[str, pl.Expr] = {}
    for side, letter in SIDES.items():
        headings |= {
            side: f"Official Symbol Interactor {letter}",
            f"{side}_orf": f"Systematic Name Interactor {letter}",
            f"{side}_id": f"BioGRID ID Interactor {letter}",
            f"{side}_taxon": (f"Organism ID Interactor {letter}", f"Organism Interactor {letter}"),
        }
        names = pl.col(side, f"{side}_orf", f"{side}_id").cast(pl.String).replace("-", None)
        derived |= {
            side: pl.coalesce(names),
            f"{side}_taxon": taxon_in(f"{side}_taxon", r"^(\d+)$"),
        }
    if not (found := _find(table, **headings)):
        return None
    listing = table_listing(table, "BioGRID")
    listing.typed_layers = listing.symbols = True
    overrule(table, listing, found, options)
    types = "(?i)^(physical|genetic)$" if options.interaction_column is None else None
    listing.batches = batches(table, listing, found, derived, types=types)
    return listing


def _find(table: Table, **headings: str | tuple[str, ...]) -> dict[str, int]:
    """The column of each heading, or nothing if one is absent."""
    found = {k: table.find(*([v] if isinstance(v, str) else v)) for k, v in headings.items()}
    columns = {name: column for name, column in found.items() if column is not None}
    return columns if len(columns) == len(found) else {}
