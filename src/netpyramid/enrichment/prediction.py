"""Function and location for the nodes that have none on record."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Bools, Floats
from netpyramid._run import stage
from netpyramid.annotations import Annotations
from netpyramid.enrichment.matching import Matched, match
from netpyramid.pyramid import Pyramid, module_ids

# Votes are counted in average links.
MODULE_VOTES = 0.5
"""A node's modules together have one vote, and this share of what its neighbours have."""
INSIDE_VOTES = 3
"""A link inside a module of s nodes counts 1 + INSIDE_VOTES / √s times."""
RELAYED = 2
"""A neighbour passes on its own voters' opinion with this many times its own vote."""
DOUBT = 3
"""Votes for each term's share of the network, which keep one neighbour from being proof."""
MOST_NEIGHBOURS = 30
LEAST_FOLD = 1.5
"""An ontology's term is no news unless its confidence is this many times its share."""

_CHUNK = 500
_PROPOSAL = {"node": pl.Int64, "term": pl.Int64, "confidence": pl.Float64}


def propose_functions(
    pyramid: Pyramid, annotations: Annotations | Matched, min_confidence: float = 0.3
) -> pl.DataFrame:
    """Propose a term for each node in each category (process, component, …) in which it has none.

    The members of the node's modules vote, small modules loudest, and so do its neighbours,
    most of all those in its modules. `confidence` is a term's share of the votes. From a flat
    list the most confident term is proposed. In an ontology that would be the root, so it is the
    one with the greatest confidence · ln(confidence / the term's share of the network).

    Columns: `node`, `module` (its smallest), `term`, `name`, `confidence`, `category`, `symbol`.

    >>> from netpyramid import Network
    >>> network = Network.from_links("aabddec", "bccefff")
    >>> pyramid = Pyramid.from_labels(network, [[0, 0, 0, 1, 1, 1]])
    >>> known = Annotations.from_sets({"left": "ab", "right": "def"})
    >>> propose_functions(pyramid, known).select("node", "module", "term").rows()
    [('c', 'M1', 'left')]
    """
    matched = match(pyramid.network, annotations)
    shares = matched.node_terms.sum(axis=0) / pyramid.network.n_nodes
    votes, members = _votes(pyramid), pyramid.member_matrix()
    proposals = [pl.DataFrame(schema=_PROPOSAL)]
    with stage("Proposing functions") as advance:
        for terms in matched.terms.with_row_index("number").partition_by("category"):
            nested = terms["depth"].max() != 0
            # A root alone, such as "biological_process", says that nothing is known.
            terms = terms.filter(pl.col("depth") >= int(nested))
            has = matched.node_terms[:, terms["number"].to_numpy()]
            for scores in _confidences(votes, members, has):
                advance(0)
                scores = scores.filter(pl.col("confidence") >= min_confidence)
                scores = scores.hstack(terms[scores["term"]]["number", "depth", "grouping"])
                proposals.append(_best(scores.with_columns(term="number"), shares, nested))
    return _table(pl.concat(proposals), pyramid, matched)


def _votes(pyramid: Pyramid) -> Any:
    """Nodes × (nodes, then modules): the say that each neighbour, and each member, has."""
    links = adjacency.unit_free(pyramid.network.undirected_adjacency)
    sources, targets = adjacency.row_of_each_link(links), links.indices
    shared = np.full(len(targets), np.inf)
    for labels in pyramid.labels[::-1]:
        inside = (labels[sources] == labels[targets]) & (labels[sources] >= 0)
        shared[inside] = pyramid.sizes[labels[sources[inside]]]
    # A hub touches everything, so it says little about any one neighbour.
    weights = links.weights / np.sqrt(np.diff(links.indptr)[targets])
    weights *= (1 + INSIDE_VOTES / np.sqrt(shared)) * len(weights) / (weights.sum() or 1)
    ranks = np.arange(len(weights)) - links.indptr[sources]
    kept = np.lexsort((-weights, sources))[ranks < MOST_NEIGHBOURS]
    shape = (pyramid.network.n_nodes,) * 2
    neighbours = sparse.csr_array((weights[kept], (sources[kept], targets[kept])), shape)
    others = pyramid.sizes - 1
    modules = pyramid.member_matrix().T.tocsr() * (1 / others)
    totals = modules.sum(axis=1)
    say = MODULE_VOTES * neighbours.sum(axis=1) + 1
    modules = sparse.diags_array(say / np.where(totals > 0, totals, 1)) @ modules
    return sparse.hstack([neighbours, modules * (1 / others)], format="csr")


def _confidences(votes: Any, members: Any, has: Any) -> Iterator[pl.DataFrame]:
    """`node`, `term` (a column of `has`) and `confidence`, for the nodes without any of them."""
    known: Bools = np.diff(has.indptr) > 0
    everyone = sparse.vstack([sparse.eye_array(len(known)), members], format="csr")
    opinions, shares = everyone @ has, has.sum(axis=0) / len(known)
    # Where nearly all nodes have terms, one without is unknown. Where few do, it is a vote against.
    turnout = everyone @ np.where(known, 1, 1 - known.mean())
    relayed = sparse.diags_array(RELAYED / (votes @ everyone.sum(axis=1) + 1)) @ votes
    unknown = np.flatnonzero(~known)
    for nodes in np.split(unknown, range(_CHUNK, len(unknown), _CHUNK)):
        heard = votes[nodes] + votes[nodes][:, : len(known)] @ relayed
        scores = (heard @ opinions).tocoo()
        totals = heard @ turnout + DOUBT
        confidence = (scores.data + DOUBT * shares[scores.col]) / totals[scores.row]
        columns = (nodes[scores.row], scores.col, confidence.round(4))
        yield pl.DataFrame(dict(zip(_PROPOSAL, columns, strict=True)), _PROPOSAL)


def _best(scores: pl.DataFrame, shares: Floats, nested: bool) -> pl.DataFrame:
    confidence = pl.col("confidence")
    fold = confidence / shares[scores["term"].to_numpy()]
    return (
        scores.with_columns(gain=confidence * fold.log() if nested else confidence)
        .filter((fold >= LEAST_FOLD) | (not nested), ~pl.col("grouping"))
        .filter(pl.col("gain") == pl.max("gain").over("node"))
        .sort("depth", "term", descending=[True, False])
        .unique("node", keep="first")
        .select(pl.col(name).cast(kind) for name, kind in _PROPOSAL.items())
    )


def _table(proposals: pl.DataFrame, pyramid: Pyramid, matched: Matched) -> pl.DataFrame:
    proposals = proposals.sort("confidence", "node", "term", descending=[True, False, False])
    nodes, terms = proposals["node"].to_numpy(), matched.terms[proposals["term"]]
    # Smaller modules have higher numbers.
    smallest = pyramid.labels[:, nodes].max(axis=0, initial=-1)
    return pl.DataFrame(
        [
            matched.nodes[nodes],
            module_ids(smallest).alias("module"),
            *terms["term", "name"],
            proposals["confidence"],
            terms["category"],
            matched.symbols[nodes],
        ]
    )
