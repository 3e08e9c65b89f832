"""Function and location for the nodes that have none on record."""

from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Floats
from netpyramid._run import stage
from netpyramid.annotations import Annotations
from netpyramid.enrichment.matching import Matched, match
from netpyramid.pyramid import Pyramid, module_ids

LEAST_CONFIDENCE = 0.3
MODULE_VOTES = 3.0
"""All of a node's modules together weigh as much as this many average links."""
DOUBT = 1.0
"""Votes for no term at all, which keep one neighbour from being proof."""
INSIDE = 4.0

_CHUNK = 500
_COLUMNS = {"node": pl.Int64, "term": pl.Int64, "confidence": pl.Float64}


def propose_functions(
    pyramid: Pyramid, annotations: Annotations | Matched, min_confidence: float = LEAST_CONFIDENCE
) -> pl.DataFrame:
    """Propose a term for each node and category (process, component, …) in which it has none."""
    matched = match(pyramid.network, annotations)
    has = matched.node_terms
    shares = np.bincount(has.indices) / pyramid.network.n_nodes
    from_links, from_modules = _votes(pyramid)
    module_terms = pyramid.member_matrix() @ has
    proposals = [pl.DataFrame(schema=_COLUMNS)]
    terms = matched.terms.with_row_index("number")
    with stage("Proposing functions"):
        for _, category in terms.group_by("category"):
            numbers = category["number"].to_numpy()
            # A root alone, such as "biological_process", says that nothing is known.
            telling = category.filter((pl.col("depth") > 0) | (pl.max("depth") == 0))
            unknown = np.flatnonzero(has[:, telling["number"].to_numpy()].sum(axis=1) == 0)
            numbers = telling.filter(~pl.col("grouping"))["number"].to_numpy()
            voters = sparse.vstack([has[:, numbers], module_terms[:, numbers]], format="csr")
            for start in range(0, len(unknown), _CHUNK):
                nodes = unknown[start : start + _CHUNK]
                votes = sparse.hstack([from_links[nodes], from_modules[nodes]], format="csr")
                scores = (votes @ voters).tocoo()
                found = (nodes[scores.row], numbers[scores.col], scores.data.round(6))
                table = pl.DataFrame(dict(zip(_COLUMNS, found, strict=True)), _COLUMNS)
                table = table.filter(pl.col("confidence") >= min_confidence)
                proposals.append(_most_telling(table, shares, matched))
    return _table(pl.concat(proposals), pyramid, matched)


def _votes(pyramid: Pyramid) -> tuple[Any, Any]:
    links = adjacency.unit_free(pyramid.network.undirected_adjacency)
    weights = links.weights / (links.weights.mean() if len(links.weights) else 1)
    sources = adjacency.row_of_each_link(links)
    smallest = np.full(len(weights), np.inf)
    for labels in pyramid.labels[::-1]:
        inside = (labels[sources] == labels[links.indices]) & (labels[sources] >= 0)
        smallest[inside] = pyramid.sizes[labels[sources[inside]]]
    from_links = adjacency.to_matrix(
        links._replace(weights=weights * (1 + INSIDE / np.sqrt(smallest)))
    )
    others = pyramid.sizes - 1
    belongs = pyramid.member_matrix().T.tocsr() * (1 / others)
    totals = belongs.sum(axis=1)
    belongs = sparse.diags_array(MODULE_VOTES / np.where(totals > 0, totals, 1)) @ belongs
    scale = sparse.diags_array(1 / (from_links.sum(axis=1) + belongs.sum(axis=1) + DOUBT))
    return (scale @ from_links).tocsr(), (scale @ (belongs * (1 / others))).tocsr()


def _most_telling(scores: pl.DataFrame, shares: Floats, matched: Matched) -> pl.DataFrame:
    terms, confidence = scores["term"].to_numpy(), scores["confidence"].to_numpy()
    return (
        scores.with_columns(
            gain=confidence * np.log(confidence / shares[terms]),
            depth=matched.terms["depth"][terms],
        )
        .filter(pl.col("gain") > 0)
        .sort("gain", "depth", "term", descending=[True, True, False])
        .unique("node", keep="first")
        .select(*_COLUMNS)
    )


def _table(proposals: pl.DataFrame, pyramid: Pyramid, matched: Matched) -> pl.DataFrame:
    proposals = proposals.sort("confidence", "node", "term", descending=[True, False, False])
    nodes = proposals["node"].to_numpy()
    finest = np.full(len(nodes), -1)
    for labels in pyramid.labels[::-1]:
        finest = np.where(labels[nodes] >= 0, labels[nodes], finest)
    return pl.DataFrame(
        [
            matched.nodes[nodes],
            module_ids(finest).alias("module"),
            *matched.terms[proposals["term"]].select("term", "name"),
            proposals["confidence"],
            matched.terms["category"][proposals["term"]],
            matched.symbols[nodes],
        ]
    )
