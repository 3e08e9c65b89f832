"""A name for each module, from the significant terms that fit it best."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import polars as pl

from netpyramid import adjacency
from netpyramid._arrays import Ints
from netpyramid.annotations import FUNCTION, PROCESS
from netpyramid.enrichment.matching import Matched
from netpyramid.pyramid import Pyramid

NAMING_FDR = 0.05
"""However many rows the table keeps, only terms this sure give names."""
NEARLY = 0.75
"""To differ from other modules, one may take a term that fits this share as well as its best."""
WEAKEST_FIT = 0.1

# At an equal fit, a thing is a better name than what it does.
_PREFERENCE = {PROCESS: 0.85, FUNCTION: 0.75}


def module_names(
    pyramid: Pyramid, matched: Matched, significant: pl.DataFrame
) -> tuple[str | None, ...]:
    """Name modules from their significant tests.

    A term's fit to a module is their F-measure, 2·overlap / (module size + term size). Each term
    belongs to the module that it fits best. A module takes the best term of its own, or else
    borrows one, and says how it differs: "part of A", "A + B" or "A and others".
    """
    members = pyramid.member_matrix()
    term_nodes = matched.node_terms.T.tocsr()
    titles = matched.terms["name"].to_list()
    names: list[str | None] = [None] * pyramid.n_modules
    for (module,), fits in _fits(significant, matched).group_by("group"):
        own = fits.filter("own", pl.col("fit") >= NEARLY * pl.col("fit").max())
        chosen = (own if len(own) else fits).row(0, named=True)
        name = titles[chosen["term"]]
        if not chosen["own"] and chosen["overlap"] < chosen["owner_overlap"]:
            name = f"part of {name}"
        elif chosen["overlap"] == chosen["size"]:
            pass
        elif not chosen["own"] or 2 * chosen["overlap"] < chosen["size"]:
            rest = np.setdiff1d(_row(members, module), _row(term_nodes, chosen["term"]))
            second = _term_of_rest(rest, fits, matched)
            name += " and others" if second is None else f" + {titles[second]}"
        names[module] = name
    return _distinct(names, pyramid, matched)


def _fits(tests: pl.DataFrame, matched: Matched) -> pl.DataFrame:
    """The terms that could name each module, best first."""
    tests = tests.filter(pl.col("overlap") > 1)
    terms = matched.terms[tests["term"]].select("category", "depth", "grouping", "genes")
    # Genes that the network lacks count a little, so that two nodes are not "all of" a large term.
    reach = pl.col("term_size") + (pl.col("genes") - pl.col("term_size")).clip(0) / 4
    preference = pl.col("category").replace_strict(_PREFERENCE, default=1.0)
    return (
        tests.hstack(terms)
        .filter(~pl.col("grouping"))
        .with_columns(size="module_size", reach=reach, preference=preference)
        .with_columns(fit=2 * pl.col("overlap") / (pl.col("size") + reach) * preference)
        .filter(pl.col("fit") >= WEAKEST_FIT)
        .sort("fit", "depth", "term", "group", descending=[True, True, False, False])
        .with_columns(
            own=pl.col("term").is_first_distinct(),
            owner_overlap=pl.col("overlap").first().over("term"),
        )
    )


def _term_of_rest(rest: Ints, fits: pl.DataFrame, matched: Matched) -> int | None:
    """The term that best fits the nodes that the first left over, if it lies mostly among them."""
    terms = fits["term"].to_numpy()
    shared = matched.node_terms[rest].sum(axis=0)[terms]
    fit = shared / (len(rest) + fits["reach"].to_numpy()) * fits["preference"].to_numpy()
    fit[(shared < 2) | (2 * shared <= fits["overlap"].to_numpy())] = 0
    return int(terms[fit.argmax()]) if 2 * fit.max() >= WEAKEST_FIT else None


def _distinct(
    names: list[str | None], pyramid: Pyramid, matched: Matched
) -> tuple[str | None, ...]:
    """Tell modules of one name apart by their two best-linked nodes, or else by their sizes."""
    members = pyramid.member_matrix()
    links = adjacency.to_matrix(pyramid.network.undirected_adjacency)
    labels = matched.symbols.fill_null(matched.nodes)
    sharing = defaultdict(list)
    for module, name in enumerate(names):
        sharing[name].append(module)
    for name, modules in sharing.items():
        if name is None or len(modules) == 1:
            continue
        hubs = []
        for nodes in (_row(members, module) for module in modules):
            degrees = np.diff(links[nodes][:, nodes].indptr)
            hubs.append(", ".join(sorted(labels[nodes[np.argsort(-degrees, kind="stable")[:2]]])))
        repeats = Counter(hubs)
        for module, pair in zip(modules, hubs, strict=True):
            size = f"; {pyramid.sizes[module]:,} nodes" if repeats[pair] > 1 else ""
            names[module] = f"{name} ({pair}{size})"
    return tuple(names)


def _row(matrix: Any, row: int) -> Ints:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])
