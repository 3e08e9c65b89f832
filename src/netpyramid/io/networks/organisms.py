"""Rows of several organisms: choose one, or say so and keep their genes apart."""

import polars as pl

from netpyramid._wording import counted, listed
from netpyramid.errors import InputError
from netpyramid.io.networks.listing import Listing

# NCBI taxa. Databases file the same organism under its species or under a reference strain.
ORGANISMS = {
    "human": (9606,),
    "mouse": (10090,),
    "rat": (10116,),
    "zebrafish": (7955,),
    "fly": (7227,),
    "worm": (6239,),
    "arabidopsis": (3702,),
    "yeast": (559292, 4932),
    "pombe": (284812, 4896),
    "ecoli": (511145, 83333, 316407, 562),
}
_USUAL = {taxon: taxa[0] for taxa in ORGANISMS.values() for taxon in taxa}
_NAMES = {taxa[0]: name for name, taxa in ORGANISMS.items()}
_TAXA = ("source_taxon", "target_taxon")


def with_taxa(rows: pl.DataFrame, names: pl.Series, listing: Listing, chosen: bool) -> pl.DataFrame:
    """The rows with one taxon per organism. Columns that would tell nothing are not added."""
    if listing.taxon_prefix:
        taxa = names.cast(pl.String).str.extract(r"^(\d+)\.").cast(pl.UInt32, strict=False)
        if taxa.null_count() == len(taxa) or (taxa.n_unique() == 1 and not chosen):
            return rows
        rows = rows.with_columns(
            source_taxon=taxa.gather(rows["source"]), target_taxon=taxa.gather(rows["target"])
        )
    return rows.with_columns(pl.col(_TAXA).replace(_USUAL)) if _TAXA[0] in rows else rows


def of_organism(rows: pl.DataFrame, listing: Listing, organism: str | int) -> pl.DataFrame:
    """The rows in which both interactors belong to the organism."""
    taxon = _taxon(organism)
    within = ((rows[_TAXA[0]] == taxon) & (rows[_TAXA[1]] == taxon)).fill_null(False)
    if not within.any():
        raise listing.error(
            f"No row has both interactors in organism {organism}. "
            f"It has {_census(_ranked(rows))}. Give one of these to --organism."
        )
    return listing.drop(rows, ~within, "another organism")


def kept_apart(
    rows: pl.DataFrame, names: pl.Series, listing: Listing
) -> tuple[pl.DataFrame, pl.Series]:
    """Warn of a mixture. Where organisms share a symbol, the commonest keeps it as it is."""
    ranked = _ranked(rows)
    if len(ranked) < 2:
        return rows, names
    commonest = ranked["taxon"][0]
    listing.warnings.append(
        f"It mixes {len(ranked)} organisms, and all were kept: {_census(ranked)}. "
        f"For one alone, give for example --organism {_NAMES.get(commonest, commonest)}."
    )
    if not listing.symbols:
        return rows, names
    ends = [rows.select(node=side, taxon=f"{side}_taxon") for side in ("source", "target")]
    later = (
        pl.concat(ends)
        .unique()
        .join(ranked.with_row_index("rank"), on="taxon")
        .sort("node", "rank")
        .filter(~pl.col("node").is_first_distinct())
        .with_row_index("new", len(names))
    )
    if later.is_empty():
        return rows, names
    for side in ("source", "target"):
        new = later.select(
            "new", pl.col("node").alias(side), pl.col("taxon").alias(f"{side}_taxon")
        )
        rows = rows.join(new, [side, f"{side}_taxon"], "left", maintain_order="left")
        rows = rows.with_columns(pl.coalesce("new", side).alias(side)).drop("new")
    names = names.cast(pl.String)
    added = names.gather(later["node"]) + " (taxon " + later["taxon"].cast(pl.String) + ")"
    listing.warnings.append(
        f"To keep organisms apart, {counted(len(added), 'name')} gained a taxon: {added[0]}."
    )
    return rows, pl.concat([names, added])


def _taxon(organism: str | int) -> int:
    text = str(organism).lower().removeprefix("taxid:")
    if text.isdecimal() and len(text) < 10:
        return _USUAL.get(int(text), int(text))
    if text not in ORGANISMS:
        raise InputError(
            f"--organism {organism} is not known. Give an NCBI taxon number, such as 9606, "
            f"or one of {', '.join(ORGANISMS)}."
        )
    return ORGANISMS[text][0]


def _ranked(rows: pl.DataFrame) -> pl.DataFrame:
    """Each taxon and the number of rows that it occurs in, commonest first."""
    first, second = (rows[name].alias("taxon") for name in _TAXA)
    taxa = pl.concat([first, second.filter(second.ne_missing(first))]).drop_nulls()
    return taxa.value_counts().sort("count", "taxon", descending=[True, False])


def _census(ranked: pl.DataFrame) -> str:
    entries = [f"{_NAMES.get(t, f'taxon {t}')} in {counted(n, 'row')}" for t, n in ranked.rows()]
    return listed(entries, 5) or "no organisms"
