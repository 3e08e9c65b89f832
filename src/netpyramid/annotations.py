"""What is known about genes, or any other nodes: the terms that each one has."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from netpyramid._arrays import Ints

PROCESS, FUNCTION, COMPONENT = "biological_process", "molecular_function", "cellular_component"

ID, SYMBOL, SYNONYM = 0, 1, 2
"""The kinds of name that a gene has, surest first."""


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The genes and terms of one file. Both are numbered by their sorted ids."""

    name: str
    terms: pl.DataFrame
    """`term`, `name`, `category`, `depth` (its number of ancestors), `grouping` (too abstract)."""
    symbols: pl.Series
    """Per gene, its symbol or null."""
    aliases: pl.DataFrame
    """`gene` (its number), `alias`, `kind`."""
    members: Any
    """Terms × genes, as a SciPy CSR array of booleans."""

    @classmethod
    def from_rows(cls, name: str, rows: pl.DataFrame) -> "Catalogue":
        """Take text columns `gene`, `term` and perhaps `name`, `symbol` and `synonyms` (a list).

        A row without a term only says what its gene is called.
        """
        blanks = {"name": pl.String(), "symbol": pl.String(), "synonyms": pl.List(pl.String)}
        rows = rows.drop_nulls("gene").with_columns(
            *(pl.lit(None, kind).alias(c) for c, kind in blanks.items() if c not in rows.columns),
            number=pl.col("gene").rank("dense").cast(pl.Int32) - 1,
        )
        genes = rows.group_by("number").agg(pl.col("gene").first(), pl.col("symbol").min())
        names = {
            ID: genes.select("number", alias="gene"),
            SYMBOL: rows.select("number", alias="symbol"),
            SYNONYM: rows.select("number", alias="synonyms").explode("alias"),
        }
        aliases = pl.concat(t.with_columns(kind=kind) for kind, t in names.items())
        # Terms become names of modules, which are one line of plain text.
        tidy = pl.col("term", "name").str.replace_all(r"[\s\p{Cc}]+", " ")
        pairs = rows.drop_nulls("term").with_columns(tidy)
        terms = pairs.group_by("term").agg(pl.col("name").min()).sort("term")
        return cls(
            name,
            terms.with_columns(
                pl.col("name").fill_null(pl.col("term")),
                category=pl.lit(name),
                depth=0,
                grouping=False,
            ),
            genes.sort("number")["symbol"],
            aliases.filter(pl.col("alias") != "").unique().rename({"number": "gene"}),
            incidence(
                pairs["term"].rank("dense").to_numpy() - 1,
                pairs["number"].to_numpy(),
                (len(terms), len(genes)),
            ),
        )


@dataclass(frozen=True, eq=False, repr=False)
class Annotations:
    """Terms and their genes, from one file or several. `netpyramid.io` reads them.

    >>> known = Annotations.from_sets({"kitchen": ["ann", "bo"], "garden": ["bo"]})
    >>> known.table().rows()
    [('bo', 'garden'), ('ann', 'kitchen'), ('bo', 'kitchen')]
    """

    catalogues: tuple[Catalogue, ...]
    inputs: tuple[Mapping[str, str], ...] = ()
    """The `name` and `sha256` of each file."""
    evidence: str = "all annotations"
    """Which annotations were used, in words."""

    @classmethod
    def from_sets(cls, sets: Mapping[Any, Iterable[Any]], name: str = "sets") -> "Annotations":
        """Take a mapping from each term to its members."""
        pairs = [(str(gene), str(term)) for term, genes in sets.items() for gene in genes]
        rows = pl.DataFrame(pairs, {"gene": pl.String, "term": pl.String}, orient="row")
        return cls((Catalogue.from_rows(name, rows),))

    def table(self) -> pl.DataFrame:
        """A row per `gene` and `term`, with the terms that an ontology implies."""
        tables = []
        for catalogue in self.catalogues:
            ids = catalogue.aliases.filter(kind=ID).sort("gene")["alias"]
            terms, genes = catalogue.members.nonzero()
            tables.append(
                pl.DataFrame({"gene": ids[genes], "term": catalogue.terms["term"][terms]})
            )
        return pl.concat(tables).unique().sort("term", "gene")

    def __repr__(self) -> str:
        parts = [
            f"{len(c.terms):,} terms of {len(c.symbols):,} genes in {c.name}"
            for c in self.catalogues
        ]
        return f"<Annotations: {'; '.join(parts)}>"


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Any:
    """A SciPy CSR array that is true at these places, which may repeat."""
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def without_isoform(name: pl.Expr) -> pl.Expr:
    """`P04637-2` and `P04637-PRO_0000185703` as `P04637`. Other names stay as they are."""
    return name.str.replace(r"^([A-Z]\d(?:[A-Z\d]{3}\d){1,2})-(?:\d+|PRO_\d+)$", "${1}")


def loosely(name: pl.Expr) -> pl.Expr:
    """A gene's name in capitals, without a taxon or database before it or a version after it.

    >>> names = ["9606.ENSP00000275493.2", "uniprotkb:P04637-2", "hsa:7157", "MGI:97490", "Nkx2-1"]
    >>> pl.select(loosely(pl.lit(pl.Series(names)))).to_series().to_list()
    ['ENSP00000275493', 'P04637', '7157', 'MGI:97490', 'NKX2-1']
    """
    # A bare number is an Entrez id, as in KEGG's names; other databases' numbers keep the prefix.
    name = name.str.strip_chars().str.replace(r"^[a-z]{3,4}:(\d+)$", "${1}").str.to_uppercase()
    name = name.str.replace(r"^(?:\d+\.|[A-Z][A-Z /_-]+:)([A-Z].*)$", "${1}")
    return without_isoform(name.str.replace(r"^(ENS[A-Z]+\d+|AT\wG\d+|[NX][MP]_\d+)\.\d+$", "${1}"))
