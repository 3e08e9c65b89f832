"""Finding a network's nodes among the genes of annotation files."""

from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import polars as pl
from scipy import sparse

from netpyramid._arrays import Bools
from netpyramid._run import log
from netpyramid.annotations import ID, SYMBOL, SYNONYM, Annotations, Catalogue, incidence, loosely
from netpyramid.errors import InputError
from netpyramid.network import Network

Background = Literal["network", "annotated"]

# How a name may match, surest first: in words, the kinds of alias, and whether loosely.
_WAYS = (
    ("by id", [ID], False),
    ("by symbol", [SYMBOL], False),
    ("apart from case, prefix or version", [ID, SYMBOL], True),
    ("by synonym", [SYNONYM], False),
    ("by synonym", [SYNONYM], True),
)


class Matched(NamedTuple):
    """Annotations laid over the nodes of one network. `match` makes them."""

    annotations: Annotations
    nodes: pl.Series
    terms: pl.DataFrame
    """As in a catalogue, and `genes`: a term's size in its file. Each has at least one node."""
    node_terms: Any
    """Nodes × terms, as a SciPy CSR array of ones."""
    symbols: pl.Series
    """Per node, its gene symbol or null."""
    found: Bools
    """Per node, whether any file of terms knows it."""

    def background(self, choice: Background) -> Bools:
        """Per node, whether the tests count it."""
        if choice not in get_args(Background):
            known = ", ".join(get_args(Background))
            raise InputError(f"There is no background {choice!r}. Choose from {known}.")
        return np.asarray((np.diff(self.node_terms.indptr) > 0) | (choice == "network"))

    def groups(self) -> dict[str, list[str]]:
        """Each term's nodes, under its id and name: a gold standard for `netpyramid.metrics`."""
        by_term = self.node_terms.tocsc()
        members = np.split(self.nodes.to_numpy()[by_term.indices], by_term.indptr[1:-1])
        labels = (
            t if t == name else f"{t} {name}" for t, name in self.terms["term", "name"].rows()
        )
        return {label: list(nodes) for label, nodes in zip(labels, members, strict=True)}


def match(network: Network, annotations: Annotations | Matched) -> Matched:
    """Match each node by id, then by symbol, then by a synonym that names one gene only.

    One file can translate for another: a GAF gives the symbols by which a GMT lists its genes.
    The match rate is logged, and a file that annotates no node is an error.
    """
    if isinstance(annotations, Matched):
        if annotations.nodes.equals(network.names):
            return annotations
        annotations = annotations.annotations
    if not isinstance(annotations, Annotations):
        raise InputError(
            f"Expected annotations, not a {type(annotations).__name__}. Make them with "
            "netpyramid.io.read_annotations, or with Annotations.from_sets."
        )
    nodes = network.names.to_frame("alias").with_row_index("node")
    catalogues = annotations.catalogues
    direct = [_by_own_name(nodes, catalogue) for catalogue in catalogues]
    found = np.zeros(network.n_nodes, bool)
    symbols = pl.Series("symbol", [None] * network.n_nodes, pl.String)
    blocks = []
    for catalogue, own in zip(catalogues, direct, strict=True):
        others = [pair for pair in zip(direct, catalogues, strict=True) if pair[0] is not own]
        hits = _with_translations(own, catalogue, others)
        at, genes = hits["node"].to_numpy(), hits["gene"].to_numpy()
        blocks.append(
            incidence(at, genes, (network.n_nodes, len(catalogue.symbols))) @ catalogue.members.T
        )
        _report(network.names, catalogue, hits, annotated=blocks[-1].nnz > 0)
        found[at] |= len(catalogue.terms) > 0
        named = hits.select("node", symbol=catalogue.symbols[genes]).group_by("node").min()
        symbols = symbols.fill_null(symbols.clear(len(symbols)).scatter(*named))
    terms, node_terms = _pool(catalogues, sparse.hstack(blocks, format="csr"))
    return Matched(annotations, network.names, terms, node_terms, symbols, found)


def _by_own_name(nodes: pl.DataFrame, catalogue: Catalogue) -> pl.DataFrame:
    """`node`, `gene` and `way`. Entries that share a symbol are one gene, so a node gets all."""
    hits = []
    for way, kinds, loose in _WAYS:
        key = loosely(pl.col("alias")) if loose else pl.col("alias")
        aliases = catalogue.aliases.filter(pl.col("kind").is_in(kinds)).with_columns(key)
        if loose or SYNONYM in kinds:
            aliases = _unambiguous(aliases, catalogue)
        hits.append(nodes.with_columns(key).join(aliases, "alias").with_columns(way=pl.lit(way)))
        nodes = nodes.join(hits[-1], "node", "anti")
    return pl.concat(hits).select("node", "gene", "way")


def _loose_aliases(catalogue: Catalogue) -> pl.DataFrame:
    aliases = catalogue.aliases.with_columns(loosely(pl.col("alias")))
    return _unambiguous(aliases.filter(pl.col("kind") == pl.min("kind").over("alias")), catalogue)


def _unambiguous(aliases: pl.DataFrame, catalogue: Catalogue, key: str = "alias") -> pl.DataFrame:
    """The rows whose `key` leads to one gene only."""
    symbol = pl.lit(catalogue.symbols).gather(pl.col("gene"))
    gene = symbol.fill_null(pl.col("gene").cast(pl.String))
    one = aliases.with_columns(identity=gene).filter(pl.n_unique("identity").over(key) == 1)
    return one.drop("identity")


def _with_translations(
    hits: pl.DataFrame, catalogue: Catalogue, others: list[tuple[pl.DataFrame, Catalogue]]
) -> pl.DataFrame:
    """Try the remaining nodes under the other names that other files give them."""
    for theirs, other in others:
        more = (
            theirs.join(hits, "node", "anti")
            .join(_loose_aliases(other), "gene")
            .select("node", "alias", their_kind="kind")
            .join(_loose_aliases(catalogue), "alias")
            .with_columns(doubt=pl.col("kind") + pl.col("their_kind"))
            .filter(pl.col("doubt") == pl.min("doubt").over("node"))
            # Two genes of annotation files can have the same old name; a table of aliases is surer.
            .filter((pl.col("doubt") < 2 * SYNONYM) | other.terms.is_empty())
        )
        more = _unambiguous(more, catalogue, "node")
        hits = pl.concat([hits, more.select("node", "gene", way=pl.lit(f"through {other.name}"))])
    return hits


def _pool(catalogues: tuple[Catalogue, ...], node_terms: Any) -> tuple[pl.DataFrame, Any]:
    """Keep the terms that have a node. One that is in several files becomes one column."""
    terms = pl.concat(c.terms.with_columns(genes=np.diff(c.members.indptr)) for c in catalogues)
    used = np.unique(node_terms.indices)
    terms = terms[used].with_columns(number=pl.struct("term", "category").rank("dense") - 1)
    pooled = terms.group_by("number").max().sort("number").drop("number")
    columns = incidence(used, terms["number"].to_numpy(), (node_terms.shape[1], len(pooled)))
    return pooled, (node_terms @ columns).astype(np.int32).sorted_indices()


def _report(nodes: pl.Series, catalogue: Catalogue, hits: pl.DataFrame, *, annotated: bool) -> None:
    hits = hits.unique("node")
    if hits.is_empty():
        kinds = catalogue.aliases.sort("kind", "alias").partition_by("kind")
        raise InputError(
            f"No node of the network is in {catalogue.name}. Nodes have names such as "
            f"{_examples(nodes)}; the file has {'; '.join(_examples(k['alias']) for k in kinds)}. "
            "Check the organism, or give a table that translates the names with --aliases."
        )
    if not annotated and len(catalogue.terms):
        raise InputError(
            f"{catalogue.name} knows {len(hits):,} of the nodes, but gives none of them a term. "
            "Check the file, or allow more kinds of evidence with --evidence."
        )
    ways = hits["way"].value_counts().sort("count", "way", descending=True).rows()
    missed = nodes.filter(~np.isin(np.arange(len(nodes)), hits["node"]))
    log.info(
        f"Matched {len(hits):,} of {len(nodes):,} nodes ({len(hits) / len(nodes):.1%}) in "
        f"{catalogue.name}: {', '.join(f'{count:,} {way}' for way, count in ways)}."
        + (f" Not found, for example: {_examples(missed)}." if len(missed) else "")
    )
    if len(missed) > len(hits) and catalogue.terms["depth"].max():
        log.warning(
            f"Warning: most nodes are not in {catalogue.name}. Check the organism, translate the "
            "names with --aliases, or test with --background annotated."
        )


def _examples(names: pl.Series) -> str:
    return ", ".join(names.gather_every(max(len(names) // 3, 1)).head(3).str.slice(0, 60))
