"""Files with a set of genes per row: GMT, CORUM, Complex Portal and bare lists."""

import re
from collections import Counter
from itertools import islice

import polars as pl

from netpyramid._run import log
from netpyramid.annotations import loosely, without_isoform
from netpyramid.io.delimited import TextTable
from netpyramid.io.layout import PADDING
from netpyramid.io.source import Source
from netpyramid.io.tabular import Table

_NO_DESCRIPTION = re.compile(r"|na|https?:.*", re.IGNORECASE)
_PREDICTED = "ECO:0008004|ECO:0007653"
_SET = {"term": pl.String(), "name": pl.String(), "gene": pl.List(pl.String)}


def is_gmt(source: Source, table: Table) -> bool:
    """By its extension, or by distinct names that each have a blank or a link as description."""
    rows = table.sample
    return ".gmt" in source.suffixes or (
        max(map(len, rows), default=0) > 3
        and len({row[0] for row in rows}) == len(rows)
        and all(_NO_DESCRIPTION.fullmatch("".join(row[1:2])) for row in rows)
    )


def gmt_rows(lines: pl.Series) -> pl.DataFrame:
    """A name, a description, then the members. Different sets of one name stay apart."""
    sets: dict[tuple[str, frozenset[str]], str] = {}
    for line in lines.filter(~lines.str.starts_with("#")):
        term, description, *genes = (cell.strip(f'"{PADDING}') for cell in f"{line}\t".split("\t"))
        if term and any(genes):
            sets[term, frozenset(filter(None, genes))] = description
    seen: Counter[str] = Counter()
    rows = []
    for (term, members), description in sorted(sets.items(), key=lambda s: sorted(s[0][1])):
        seen[term] += 1
        described = re.fullmatch(r"\S*\d{3}", term) and not _NO_DESCRIPTION.fullmatch(description)
        label = term if seen[term] == 1 else f"{term} ({seen[term]})"
        rows.append((label, description if described else None, list(members)))
    return pl.DataFrame(rows, _SET, orient="row").explode("gene")


def corum_rows(table: Table) -> pl.DataFrame | None:
    """None if the table is not CORUM's, in any release."""
    term, name = table.find("complex id"), table.find("complex name")
    ids = table.find("subunits(UniProt IDs)", "subunits uniprot id")
    symbols = table.find("subunits(Gene name)", "subunits gene name")
    genes = symbols if ids is None else ids
    if term is None or genes is None:
        return None
    columns = {"term": term, "name": term if name is None else name, "gene": genes}
    rows = table.read(columns | {"symbol": genes if symbols is None else symbols})
    rows = rows.with_columns(
        pl.col("gene", "symbol").str.split(";"), term="CORUM:" + pl.col("term")
    )
    # The two lists run in parallel. Where they do not, a symbol cannot be given to an accession.
    parallel = (pl.col("gene").list.len() == pl.col("symbol").list.len()) & (symbols is not None)
    paired = rows.filter(parallel).explode("gene", "symbol")
    unpaired = rows.filter(~parallel.fill_null(False))
    members = [
        unpaired.select("term", "name", gene=side).explode("gene") for side in ("gene", "symbol")
    ]
    rows = pl.concat([paired, *members], how="diagonal").with_columns(
        pl.col("gene", "symbol").str.strip_chars().replace(["", "None"], None)
    )
    return rows.with_columns(without_isoform(pl.col("gene").fill_null(pl.col("symbol"))))


def complex_portal_rows(table: Table) -> pl.DataFrame | None:
    """None if the table is not a ComplexTab file. Predicted complexes are left out."""
    term, name = table.find("Complex ac"), table.find("Recommended name")
    members = table.find(
        "Expanded participant list", "Identifiers (and stoichiometry) of molecules in complex"
    )
    if term is None or members is None:
        return None
    code = table.find("Evidence Code", "Confidence") or term
    rows = table.read(
        {"term": term, "name": term if name is None else name, "gene": members, "code": code}
    )
    curated = rows.filter(~pl.col("code").str.contains(_PREDICTED).fill_null(False))
    if predicted := len(rows) - len(curated):
        log.info(f"Left out {predicted:,} machine-predicted complexes in {table.name}.")
    gene = pl.col("gene")
    return (
        curated.with_columns(gene.str.replace_all(r"\(\d*\)", "").str.extract_all(r"[^|\[\],\s]+"))
        .explode("gene")
        .filter(~gene.str.contains("^(CHEBI:|CPX-|EBI-|-$)"))
        .with_columns(without_isoform(gene))
    )


def list_rows(table: TextTable, known: pl.Series) -> pl.DataFrame | None:
    """A group per line, as MCL writes: None unless rows of many lengths hold nodes throughout."""
    if table.has_header or len(set(map(len, table.sample))) < 3:
        return None
    top = [cells for _, cells in islice(table.records(), len(table.sample))]
    places = pl.DataFrame([(row[0], row[len(row) // 2], row[-1]) for row in top], orient="row")
    hits = places.select(loosely(pl.all()).is_in(known.implode()).sum()).row(0)
    if 2 * min(hits) <= max(hits):
        return None
    log.info(f"Took each line of {table.name} for a group of nodes.")
    rows = [(f"line {line}", None, cells) for line, cells in table.records()]
    return pl.DataFrame(rows, _SET, orient="row").explode("gene").filter(pl.col("gene") != "")
