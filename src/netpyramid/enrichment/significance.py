"""Which terms each module holds more often than chance would give."""

from typing import Any

import numpy as np
import polars as pl

from netpyramid._arrays import Bools
from netpyramid._run import stage
from netpyramid.annotations import Annotations
from netpyramid.enrichment.hypergeometric import log_p_values, log_q_values
from netpyramid.enrichment.matching import Background, Matched, match
from netpyramid.errors import InputError
from netpyramid.pyramid import Pyramid, module_ids


def enrich(
    pyramid: Pyramid,
    annotations: Annotations | Matched,
    fdr: float = 0.05,
    *,
    background: Background = "network",
) -> pl.DataFrame:
    """Test every module of every level for every term. Returns the rows with q ≤ `fdr`.

    The test is one-sided and hypergeometric. The `background` is all nodes of the "network", or
    its "annotated" nodes. Benjamini–Hochberg q-values are over all modules × all terms that have
    a node; a pair that shares no node counts in that family, with p = 1, and has no row.

    Columns: `module`, `term`, `name`, `overlap`, `module_size`, `term_size`, `background`, `fold`,
    `p_value`, `q_value`, `log10_p` (exact where `p_value` underflows) and `category`.

    >>> from netpyramid import Network
    >>> network = Network.from_links(range(19), range(1, 20))
    >>> pyramid = Pyramid.from_labels(network, [dict.fromkeys(range(4), "a")])
    >>> table = enrich(pyramid, Annotations.from_sets({"T": [0, 1, 2, 8, 9]}))
    >>> table.select("module", "term", "overlap", "fold", "p_value").row(0)
    ('M1', 'T', 3, 3.0, 0.03199...)
    """
    matched = match(pyramid.network, annotations)
    tests = corrected_tests(pyramid, matched, matched.background(background))
    return enrichment_table(tests, matched, fdr)


def overlap_tests(groups: Any, matched: Matched, counted: Bools) -> pl.DataFrame:
    """A row per `group` (a row of a groups × nodes array) and `term` number that share a node."""
    shared = (groups @ matched.node_terms).tocoo()
    sizes = (groups @ counted.astype(np.int64))[shared.row]
    term_sizes = np.bincount(matched.node_terms.indices)[shared.col]
    total = int(counted.sum())
    return pl.DataFrame(
        {
            "group": shared.row,
            "term": shared.col,
            "overlap": shared.data.astype(np.int64),
            "module_size": sizes,
            "term_size": term_sizes,
            "background": np.full(shared.nnz, total),
            "log_p": log_p_values(shared.data, sizes, term_sizes, total),
        }
    )


def corrected_tests(pyramid: Pyramid, matched: Matched, counted: Bools) -> pl.DataFrame:
    """`overlap_tests` of all modules, with a `q_value`."""
    with stage("Testing modules for enrichment"):
        tests = overlap_tests(pyramid.member_matrix(), matched, counted)
        log_q = log_q_values(tests["log_p"].to_numpy(), pyramid.n_modules * len(matched.terms))
    return tests.with_columns(q_value=np.exp(log_q))


def enrichment_table(tests: pl.DataFrame, matched: Matched, fdr: float) -> pl.DataFrame:
    """The significant tests as users see them, each module's best first."""
    if not 0 <= fdr <= 1:
        raise InputError(f"fdr must be between 0 and 1, not {fdr}.")
    kept = tests.filter(pl.col("q_value") <= fdr).sort("group", "log_p", "term")
    terms = matched.terms[kept["term"]]
    return kept.select(
        module_ids(kept["group"].to_numpy()).alias("module"),
        terms["term"],
        terms["name"],
        "overlap",
        "module_size",
        "term_size",
        "background",
        fold=pl.col("overlap")
        * pl.col("background")
        / (pl.col("module_size") * pl.col("term_size")),
        p_value=pl.col("log_p").exp(),
        q_value="q_value",
        log10_p=pl.col("log_p") / np.log(10),
        category=terms["category"],
    )
