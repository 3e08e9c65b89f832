"""A pyramid with everything that annotations can add to it."""

from dataclasses import replace

import polars as pl

from netpyramid.annotations import Annotations
from netpyramid.enrichment.matching import Background, Matched, match
from netpyramid.enrichment.naming import module_names
from netpyramid.enrichment.prediction import propose_functions
from netpyramid.enrichment.significance import corrected_tests, enrichment_table
from netpyramid.pyramid import Pyramid

_BACKGROUNDS = {"network": "all nodes of the network", "annotated": "the network's annotated nodes"}


def annotate(
    pyramid: Pyramid,
    annotations: Annotations | Matched,
    fdr: float = 0.05,
    *,
    background: Background = "network",
) -> Pyramid:
    """A copy with named modules, and the tables `enrichment`, `functions` and `symbols`.

    The arguments are those of `enrich`. `provenance["enrichment"]` records what was done.

    >>> from netpyramid import Network
    >>> network = Network.from_links(range(19), range(1, 20))
    >>> pyramid = Pyramid.from_labels(network, [dict.fromkeys(range(5), "a")])
    >>> named = annotate(pyramid, Annotations.from_sets({"kitchen": [0, 1, 3, 4]}))
    >>> named.names, named.tables["functions"].select("node", "name").row(0)
    (('kitchen',), ('2', 'kitchen'))
    """
    matched = match(pyramid.network, annotations)
    counted = matched.background(background)
    tests = corrected_tests(pyramid, matched, counted)
    enrichment = enrichment_table(tests, matched, fdr)
    names = module_names(pyramid, matched, tests.filter(pl.col("q_value") <= fdr))
    record = {
        "inputs": matched.annotations.inputs,
        "background": _BACKGROUNDS[background],
        "background_size": counted.sum(),
        "evidence": matched.annotations.evidence,
        "correction": (
            f"Benjamini–Hochberg over all {pyramid.n_modules:,} modules × {len(matched.terms):,} "
            "terms, including the tests with no overlap"
        ),
        "fdr": fdr,
        "matched": matched.found.sum(),
    }
    named = replace(pyramid, names=names, provenance=pyramid.provenance.updated(enrichment=record))
    return named.with_tables(
        enrichment=enrichment,
        functions=propose_functions(pyramid, matched),
        symbols=pl.DataFrame([matched.nodes, matched.symbols]).drop_nulls(),
    )
