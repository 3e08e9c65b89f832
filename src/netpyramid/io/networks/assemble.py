"""From a listing to a network, counting each row that does not become a link."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from netpyramid._wording import counted, listed
from netpyramid.io.networks import organisms
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.names import Numbering, check_spelling, renamed
from netpyramid.io.networks.options import Options
from netpyramid.io.networks.weights import with_usable_weights
from netpyramid.io.tabular import LINE
from netpyramid.network import Network

MAX_LAYERS = 32
_ENDS = ("source", "target")
_FACTS = (LINE, "weight", "source_taxon", "target_taxon", "negated", "mutual")


class Part(NamedTuple):
    """One input's network, its rows that became links, and the options that had an effect."""

    network: Network
    linking_rows: int
    applied: set[str]


def assemble(listing: Listing, options: Options, new_names: pl.DataFrame | None) -> Part:
    rows, names, declared = collect(listing)
    check_spelling(rows, names, listing)
    applied = set()

    # These filters choose a part of the data, so nodes outside that part go too.
    whole = len(rows)
    rows = organisms.with_taxa(rows, names, listing, options.organism is not None)
    if options.organism is not None and "source_taxon" in rows:
        rows = organisms.of_organism(rows, listing, options.organism)
        applied.add("organism")
    if options.interaction is not None and "type" in rows:
        rows = _of_type(rows, listing, options.interaction)
        applied.add("interaction")
    narrowed = len(rows) < whole
    if "source_taxon" in rows:
        rows, names = organisms.kept_apart(rows, names, listing)
    if narrowed:
        rows, names = _only_named(rows, names, declared)
    if new_names is not None:
        new, found = renamed(names, new_names, listing)
        names = new.unique()
        rows = _renumbered(rows, new.cast(pl.Enum(names)).to_physical().cast(pl.UInt32))
        applied |= {"names"} if found else set()

    if "negated" in rows:
        rows = listing.drop(rows, rows["negated"], "marked as no interaction")
    weighed = "weight" in rows
    rows = with_usable_weights(rows, listing, options)
    if weighed and ("weight" in rows or options.unweighted):
        applied |= {"min_weight", "weight"}
    rows = listing.drop(rows, rows["source"] == rows["target"], "self-link")
    rows = _with_direction(rows, listing, options)
    layers = {
        name: Network.from_indices(
            names,
            part["source"].to_numpy(),
            part["target"].to_numpy(),
            part["weight"].to_numpy() if "weight" in part else None,
            directed=bool(options.directed),
            repeats=options.repeats,
        )
        for name, part in _layers(rows, listing).items()
    }
    first = next(iter(layers.values()))
    links = {name: layer.adjacency for name, layer in layers.items()}
    return Part(Network(first.names, links, directed=first.directed), len(rows), applied)


def collect(listing: Listing) -> tuple[pl.DataFrame, pl.Series, pl.Series]:
    """All rows with their ends as positions, the names, and the positions of declared nodes."""
    numbering = Numbering()
    empty = pl.Series(dtype=pl.UInt32)
    declared = [numbering.compact(listing.nodes)]
    ends: dict[str, list[pl.Series]] = {side: [empty] for side in _ENDS}
    facts = []
    for rows in listing.batches:
        for side in _ENDS:
            if rows[side].has_nulls():
                raise listing.error(
                    "A link needs two names, and this row lacks one. Complete it, or remove it if "
                    "it holds totals or a note. Use the same separator on every row.",
                    rows.filter(rows[side].is_null())[LINE][0],
                )
            ends[side].append(numbering.compact(rows[side]))
        kept = [rows[name] for name in _FACTS if name in rows]
        if "type" in rows:
            kinds = rows["type"].cast(pl.String).str.to_lowercase().fill_null("untyped")
            kept.append(kinds.cast(pl.Categorical))
        facts.append(pl.DataFrame(kept))
    names, (sources, targets, nodes) = numbering.finish([*ends.values(), declared])
    if names.is_empty():
        raise listing.error("It holds no nodes or links. Check that it was saved whole.")
    rows = pl.concat(facts or [empty.alias(LINE).to_frame()])
    return rows.with_columns(source=sources, target=targets), names, nodes


def _of_type(rows: pl.DataFrame, listing: Listing, interaction: str) -> pl.DataFrame:
    present = sorted(rows["type"].unique())
    wanted = {interaction.lower(), *(word.strip() for word in interaction.lower().split(","))}
    chosen = [kind for kind in present if kind in wanted]
    if not chosen:
        raise listing.error(f"No row is of type {interaction!r}. The types are {listed(present)}.")
    return listing.drop(rows, ~rows["type"].is_in(chosen), "another type of interaction")


def _only_named(
    rows: pl.DataFrame, names: pl.Series, declared: pl.Series
) -> tuple[pl.DataFrame, pl.Series]:
    used = np.zeros(len(names), bool)
    for positions in (rows["source"], rows["target"], declared):
        used[positions.to_numpy()] = True
    return _renumbered(rows, pl.Series(np.cumsum(used) - 1).clip(0)), names.filter(used)


def _renumbered(rows: pl.DataFrame, new: pl.Series) -> pl.DataFrame:
    return rows.with_columns(new.gather(rows[side]).alias(side) for side in _ENDS)


def _with_direction(rows: pl.DataFrame, listing: Listing, options: Options) -> pl.DataFrame:
    if options.directed is None and listing.directed:
        listing.warnings.append("Its links have directions, which were ignored; see --directed.")
    if not options.directed or "mutual" not in rows or not rows["mutual"].any():
        return rows
    back = rows.filter("mutual").with_columns(source="target", target="source")
    listing.warnings.append(
        f"Read {counted(len(back), 'undirected row')} twice, once in each direction."
    )
    return pl.concat([rows, back])


def _layers(rows: pl.DataFrame, listing: Listing) -> dict[str, pl.DataFrame]:
    if "type" not in rows or rows.is_empty():
        return {"links": rows}
    sizes = Counter(dict(rows["type"].value_counts().rows()))
    genetic = [kind for kind in sizes if "genetic" in kind]
    if len(sizes) == 1:
        (kind,) = sizes
        return {kind if kind in ("physical", "genetic") else "links": rows}
    if len(sizes) > MAX_LAYERS or not (listing.typed_layers or genetic):
        if genetic and len(genetic) < len(sizes):
            split = pl.when(pl.col("type").is_in(genetic)).then(pl.lit("genetic"))
            return _layers(rows.with_columns(type=split.otherwise(pl.lit("other"))), listing)
        listing.warnings.append(
            f"Its {len(sizes):,} types of link ({listed(sorted(sizes), 4)}) were read as one; "
            "--interaction keeps some only."
        )
        return {"links": rows}
    census = [f"{kind} ({counted(sizes[kind], 'row')})" for kind in sorted(sizes)]
    example = "physical" if "physical" in sizes else max(sorted(sizes), key=sizes.__getitem__)
    listing.warnings.append(
        f"Each type of interaction is a layer: {listed(census, 6)}. "
        f"For one alone, give for example --interaction {example!r}."
    )
    return {kind: rows.filter(pl.col("type") == kind) for kind in sorted(sizes)}
