"""From files of any supported format to `Annotations`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import polars as pl

from netpyramid._files import PathLike
from netpyramid._run import log, stage
from netpyramid.annotations import Annotations, Catalogue, loosely
from netpyramid.errors import InputError
from netpyramid.io.annotations import gaf, obo, pairs, sets
from netpyramid.io.delimited import read_table
from netpyramid.io.source import Source
from netpyramid.network import as_names

Files = PathLike | Iterable[PathLike]


def read_go(
    ontology: PathLike,
    annotations: Files,
    *,
    evidence: str | Iterable[str] = "independent",
    regulates: bool = False,
) -> Annotations:
    """Read the Gene Ontology (OBO) with its annotations (GAF). See `read_annotations`."""
    return read_annotations(annotations, ontology, evidence=evidence, regulates=regulates)


def read_annotations(
    files: Files,
    ontology: PathLike | None = None,
    *,
    evidence: str | Iterable[str] = "independent",
    regulates: bool = False,
    columns: Sequence[str | int] | None = None,
    aliases: PathLike | None = None,
    nodes: Iterable[Any] = (),
) -> Annotations:
    """Read GAF, GMT, CORUM, Complex Portal or plain node-and-term tables, in any mix.

    Terms of the `ontology` (OBO) pass up `is_a` and `part_of`, and with `regulates` up the three
    regulates relations too. `evidence` chooses the rows of a GAF: "independent" (none inferred
    from interactions), "curated" (nor electronic), "experimental", "all", or a list of codes.
    NOT and ND rows never count.

    `columns` are a table's node, term and perhaps name columns, by heading or number from 1.
    Without them, the names of the network's `nodes` help to find the columns. `aliases` is a GAF,
    or a table whose first two columns name the same gene, that only translates names.
    """
    chosen = gaf.choose_evidence(evidence)
    paths = [files] if isinstance(files, str | os.PathLike) else dict.fromkeys(files)
    sources = [Source(path) for path in paths]
    if not sources:
        raise InputError("Give at least one annotation file.")
    extras = [Source(path) for path in (ontology, aliases) if path is not None]
    with stage("Reading annotations"):
        # Files that hold several names per gene go first, to help find the nodes in the others.
        read = {s: _gaf(s, chosen) for s in sources if _is_gaf(s)}
        filtered = f"{chosen}" if read else Annotations.evidence
        translations = [] if aliases is None else [_aliases(extras[-1])]
        names = [as_names(nodes), *(c.aliases["alias"] for c in (*read.values(), *translations))]
        known = pl.select(loosely(pl.lit(pl.concat(names))).unique()).to_series()
        catalogues = [read.get(s) or _table(s, columns, known) for s in sources]
        if ontology is not None:
            catalogues = _propagated(catalogues, extras[0], regulates)
    for catalogue in catalogues if ontology is None else ():
        if catalogue.terms["name"].str.contains(r"^GO:\d+$").all():
            log.warning(
                f"Warning: without --ontology go-basic.obo, the terms of {catalogue.name} have no "
                "names, and a gene does not count for its terms' ancestors."
            )
    inputs = tuple({"name": s.name, "sha256": s.sha256()} for s in (*sources, *extras))
    return Annotations((*catalogues, *translations), inputs, filtered)


def _line_blocks(source: Source) -> Iterator[pl.Series]:
    for block in source.blocks():
        yield pl.Series([block.removesuffix("\n")]).str.split("\n").explode()


def _lines(source: Source) -> pl.Series:
    return pl.concat([pl.Series(dtype=pl.String), *_line_blocks(source)])


def _is_gaf(source: Source) -> bool:
    return not source.is_workbook and gaf.is_gaf(pl.Series(source.head.split("\n")))


def _gaf(source: Source, evidence: gaf.Evidence) -> Catalogue:
    rows = gaf.gaf_rows(_line_blocks(source), source.name, evidence)
    return _catalogue(source, rows, f" with {evidence}. Check the file, and --evidence")


def _table(source: Source, columns: Sequence[str | int] | None, known: pl.Series) -> Catalogue:
    if not source.is_workbook and "\n[Term]" in f"\n{source.head}":
        raise source.error("This is an ontology. Give it with --ontology.")
    table = read_table(source)
    if sets.is_gmt(source, table) and not source.is_workbook:
        remedy = ". A GMT line has a name, a description and the members, separated by tabs"
        return _catalogue(source, sets.gmt_rows(_lines(source)), remedy)
    for reader in (sets.corum_rows, sets.complex_portal_rows):
        if (rows := reader(table)) is not None:
            return _catalogue(source, rows)
    if (header := pairs.has_header(table, known)) != table.has_header:
        table = read_table(source, header=header)
    rows = None if columns else sets.list_rows(table, known)
    return _catalogue(source, pairs.pair_rows(table, columns, known) if rows is None else rows)


def _aliases(source: Source) -> Catalogue:
    if _is_gaf(source):
        rows = gaf.gaf_rows(_line_blocks(source), source.name, gaf.Evidence(frozenset(), only=True))
    else:
        table = read_table(source)
        if len(table.columns) < 2:
            raise source.error("A table of aliases needs two columns that name the same gene.")
        rows = table.read({"gene": 0, "synonyms": 1})
        rows = rows.with_columns(pl.col("synonyms").str.split("|"), term=pl.lit(None, pl.String))
    return Catalogue.from_rows(source.name, rows)


def _catalogue(
    source: Source, rows: pl.DataFrame, remedy: str = ": no row has both a node and a term"
) -> Catalogue:
    if rows.drop_nulls(["gene", "term"]).is_empty():
        raise source.error(f"There are no annotations{remedy}.")
    return Catalogue.from_rows(source.name, rows)


def _propagated(catalogues: list[Catalogue], source: Source, regulates: bool) -> list[Catalogue]:
    """Catalogues that use none of the ontology's terms, such as complexes, stay as they are."""
    ontology = obo.read_obo(_lines(source), source.name, regulates=regulates)
    using = [catalogue for catalogue in catalogues if obo.knows_any(ontology, catalogue)]
    if not using:
        raise source.error(
            f"It has none of the annotations' terms, such as {catalogues[0].terms['term'][0]}. "
            "Give the ontology that they come from, or leave out --ontology."
        )
    return [obo.propagate(c, ontology) if c in using else c for c in catalogues]
