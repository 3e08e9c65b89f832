"""PSI-MITAB 2.5 to 2.8, as IntAct, DIP, BioGRID and iRefIndex write it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from netpyramid.io.networks.edge_list import SIDES, batches, overrule, table_listing, taxon_in
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.tabular import Table

# Each column's place in the standard, and its headings. Case and punctuation do not count.
_COLUMNS = {
    "source": (0, ["ID(s) interactor A", "ID interactor A", "uidA", "idA"]),
    "target": (1, ["ID(s) interactor B", "ID interactor B", "uidB", "idB"]),
    "source_alt": (2, ["Alt. ID(s) interactor A", "Alt. ID interactor A", "altA"]),
    "target_alt": (3, ["Alt. ID(s) interactor B", "Alt. ID interactor B", "altB"]),
    "method": (6, ["Interaction detection method(s)", "Interaction detection method", "method"]),
    "source_taxon": (9, ["Taxid interactor A", "taxA", "taxidA"]),
    "target_taxon": (10, ["Taxid interactor B", "taxB", "taxidB"]),
    "type": (11, ["Interaction type(s)", "Interaction type"]),
    "confidence": (14, ["Confidence value(s)", "confidence"]),
    "negated": (35, ["Negative"]),
}
_OPTIONAL = ("confidence", "negated")
# Terms under "genetic interaction" in the PSI-MI vocabulary, by name or by the ids BioGRID uses.
_GENETIC = r"(?i)genetic|synthetic|suppression|sensu biogrid|MI:(0208|079[469]|236[89]|237\d)"
# DIP types every row as physical, even if its only method is genetic interference.
_ONLY_GENETIC = r"^([^|]*MI:0254[^|]*\|?)+$"
_QUOTED_OR_PLAIN = r'((?:"(?:[^"\\]|\\.)*"|[^|("])+)'


def mitab(table: Table, options: Options) -> Listing | None:
    """The table read as PSI-MITAB, or None if it is something else."""
    if not (found := _locate(table, options)):
        return None
    listing = table_listing(table, "PSI-MITAB")
    listing.typed_layers = True
    ids, confidence = table.cells(found["source"]), found.pop("confidence", None)
    genetic = pl.col("type").str.contains(_GENETIC) | pl.col("method").str.contains(_ONLY_GENETIC)
    derived = {f"{side}_taxon": taxon_in(f"{side}_taxon", r"taxid:(\d+)") for side in SIDES}
    if options.interaction_column is None:
        derived["type"] = pl.when(genetic).then(pl.lit("genetic")).otherwise(pl.lit("physical"))
    if options.source is None:
        derived |= {side: _interactor(side) for side in SIDES}
        listing.symbols = all(cell.startswith("entrez gene/") for cell in ids[:5])
    if "negated" in found:
        derived["negated"] = (
            pl.col("negated").cast(pl.String).str.to_lowercase() == "true"
        ).fill_null(False)
    overrule(table, listing, found, replace(options, weight=None))
    if confidence is not None and (score := _score(table, confidence, options)):
        found["weight"] = confidence
        pattern = rf'(?:^|\|){pl.escape_regex(score)}:"?([-+.\deE]*\d)'
        derived["weight"] = pl.col("weight").str.extract(pattern)
        listing.weight_origin = score
        listing.weight_optional = options.weight is None and options.min_weight is None
    if any(cell.startswith("complex:") for cell in ids):
        listing.warnings.append("Each complex is a node, linked to its members, as in the file.")
    rows = batches(
        table, listing, found, derived, types="." if options.interaction_column is None else None
    )
    listing.batches = _between_molecules(rows, listing)
    return listing


def _locate(table: Table, options: Options) -> dict[str, int]:
    """Columns by the standard's order, since headings vary, unless a heading is out of place."""
    width = len(table.columns)
    standard = {name: place for name, (place, _) in _COLUMNS.items() if place < width}
    headed = {
        name: place
        for name, (_, headings) in _COLUMNS.items()
        if (place := table.find(*headings)) is not None
    }
    moved = any(place != standard.get(name) for name, place in headed.items())
    found = headed if moved else standard
    taxa = (found[name] for name in ("source_taxon", "target_taxon") if name in found)
    has_taxa = any(cell.startswith("taxid:") for place in taxa for cell in table.cells(place))
    lacking = [name for name in _COLUMNS if name not in (*found, *_OPTIONAL)]
    if not lacking:
        return found if has_taxa or options.format == "mitab" else {}
    if options.format == "mitab" or (has_taxa and width >= 12 and options.source is None):
        raise table.error(
            f"The columns are not in the order of PSI-MITAB, and none is headed "
            f"{_COLUMNS[lacking[0]][1][0]!r}. Restore that column, or read the file as a plain "
            "table with --source and --target and no --input-format."
        )
    return {}


def _score(table: Table, column: int, options: Options) -> str | None:
    """The type of confidence value that gives the weights, if any does."""
    cells = table.cells(column)
    if not options.needs_weights:
        return None
    if options.weight is None:
        return "intact-miscore" if any("miscore:" in cell for cell in cells) else None
    if not any(f"{options.weight}:" in cell for cell in cells):
        kinds = {kind for cell in cells for kind in re.findall(r"([^|:]+):", cell)}
        raise table.error(
            "In PSI-MITAB, --weight names a type of confidence value. "
            f"The first rows have {', '.join(sorted(kinds)) or 'none'}."
        )
    return str(options.weight)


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
