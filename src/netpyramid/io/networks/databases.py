"""The conventions of STRING, BioGRID and PSI-MITAB, each a few columns and expressions."""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from netpyramid.io.networks.edge_list import batches, table_listing, taxon_in
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.tabular import Table

_SIDES = {"source": "A", "target": "B"}
# Terms under "genetic interaction" in the PSI-MI vocabulary, by name or by the ids BioGRID uses.
_GENETIC = r"(?i)genetic|synthetic|suppression|sensu biogrid|MI:(0208|079[469]|236[89]|237\d)"
# DIP types every row as physical, even if its only method is genetic interference.
_ONLY_GENETIC = r"^([^|]*MI:0254[^|]*\|?)+$"
_QUOTED_OR_PLAIN = r'((?:"(?:[^"\\]|\\.)*"|[^|("])+)'


def database(table: Table, options: Options) -> Listing | None:
    """The table read by its database's convention, or None if it follows none."""
    if options.format == "mitab" or _is_mitab(table):
        return _mitab(table, options)
    return _biogrid(table, options) or _string(table, options)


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
        f"{side}_taxon": found.pop(key) for side, key in zip(_SIDES, ("id_a", "id_b"), strict=True)
    }
    listing.taxon_prefix = source == id_a
    derived = {}
    if not listing.taxon_prefix:
        found |= ids
        derived = {name: taxon_in(name, r"^(\d+)\.") for name in ids}
    _choose(table, listing, found, options)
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
    for side, letter in _SIDES.items():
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
    _choose(table, listing, found, options)
    listing.batches = batches(table, listing, found, derived)
    return listing


def _is_mitab(table: Table) -> bool:
    return len(table.columns) >= 12 and any(
        cell.startswith("taxid:") for column in (9, 10) for cell in table.cells(column)
    )


def _mitab(table: Table, options: Options) -> Listing:
    """Columns are by position, since headings vary and may be absent."""
    if len(table.columns) < 12:
        raise table.error(
            "PSI-MITAB has at least 15 tab-separated columns. Leave out --input-format."
        )
    listing = table_listing(table, "PSI-MITAB")
    listing.typed_layers = True
    found = {"source": 0, "target": 1, "source_alt": 2, "target_alt": 3, "method": 6, "type": 11}
    found |= {"source_taxon": 9, "target_taxon": 10}
    genetic = pl.col("type").str.contains(_GENETIC) | pl.col("method").str.contains(_ONLY_GENETIC)
    derived = {f"{side}_taxon": taxon_in(f"{side}_taxon", r"taxid:(\d+)") for side in _SIDES}
    if options.interaction_column is None:
        derived["type"] = pl.when(genetic).then(pl.lit("genetic")).otherwise(pl.lit("physical"))
    if options.source is None:
        derived |= {side: _interactor(side) for side in _SIDES}
        listing.symbols = all(cell.startswith("entrez gene/") for cell in table.cells(0)[:5])
    if len(table.columns) >= 36:
        found["negated"] = 35
        derived["negated"] = (
            pl.col("negated").cast(pl.String).str.to_lowercase() == "true"
        ).fill_null(False)
    _choose(table, listing, found, replace(options, weight=None))
    scored = any("miscore:" in cell for cell in table.cells(14))
    if (
        options.needs_weights
        and len(table.columns) >= 15
        and (scored or options.weight is not None)
    ):
        score = "intact-miscore" if options.weight is None else str(options.weight)
        if not any(f"{score}:" in cell for cell in table.cells(14)) and options.weight is not None:
            kinds = {kind for cell in table.cells(14) for kind in re.findall(r"([^|:]+):", cell)}
            raise table.error(
                "In PSI-MITAB, --weight names a type of confidence value. "
                f"The first rows have {', '.join(sorted(kinds)) or 'none'}."
            )
        found["weight"] = 14
        pattern = rf'(?:^|\|){pl.escape_regex(score)}:"?([-+.\deE]*\d)'
        derived["weight"] = pl.col("weight").str.extract(pattern)
        listing.weight_origin = score
        listing.weight_optional = options.weight is None and options.min_weight is None
    if any(cell.startswith("complex:") for cell in table.cells(0)):
        listing.warnings.append("Each complex is a node, linked to its members, as in the file.")
    listing.batches = _between_molecules(batches(table, listing, found, derived), listing)
    return listing


def _interactor(side: str) -> pl.Expr:
    """The UniProt accession, or BioGRID's gene symbol, or else the first identifier."""
    ids = pl.col(side)
    accession = ids.str.extract(r'(?:^|\|)uniprotkb:"?([^|("]+)')
    entrez = ids.str.starts_with("entrez gene/")
    symbol = pl.col(f"{side}_alt").str.extract(rf"entrez gene/locuslink:{_QUOTED_OR_PLAIN}")
    first = ids.str.extract(f"^{_QUOTED_OR_PLAIN}").str.replace(r'^\w+:"(\w+:.*)"$', "$1")
    return pl.coalesce(accession, pl.when(entrez).then(symbol), first).str.replace_all('"', "")


def _between_molecules(parts: Iterator[pl.DataFrame], listing: Listing) -> Iterator[pl.DataFrame]:
    for rows in parts:
        kept = rows.filter(pl.col("source").ne_missing("-"), pl.col("target").ne_missing("-"))
        listing.dropped["one interactor only"] += len(rows) - len(kept)
        yield kept


def _find(table: Table, **headings: str | tuple[str, ...]) -> dict[str, int]:
    """The column of each heading, or nothing if one is absent."""
    found = {k: table.find(*([v] if isinstance(v, str) else v)) for k, v in headings.items()}
    columns = {name: column for name, column in found.items() if column is not None}
    return columns if len(columns) == len(found) else {}


def _choose(table: Table, listing: Listing, found: dict[str, int], options: Options) -> None:
    """Let the user's choice of columns overrule the convention."""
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
