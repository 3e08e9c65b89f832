"""A name for each module, from the significant terms that fit it best."""

from collections import Counter, defaultdict
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from netpyramid._arrays import Ints
from netpyramid.annotations import FUNCTION, PROCESS
from netpyramid.enrichment.matching import Matched
from netpyramid.pyramid import Pyramid

CHANCE_NAMES = 0.05
"""The most that a random module's chance of a name may be, however many rows the table keeps."""
NEARLY = 0.75
"""To differ from other modules, one may take a term that fits this share as well as its best."""
WEAKEST_FIT = 0.1
FEW = 2
"""How many nodes a name may list."""

# At an equal fit, a thing is a better name than what it does.
_PREFERENCE = {PROCESS: 0.85, FUNCTION: 0.75}


class _Fit(NamedTuple):
    """How well a term fits a module. `owner` is the module that the term fits best."""

    group: int
    term: int
    fit: float
    overlap: int
    module_size: int
    reach: float
    preference: float
    owner: int
    owner_overlap: int


def module_names(
    pyramid: Pyramid, matched: Matched, significant: pl.DataFrame
) -> tuple[str | None, ...]:
    """Name modules from their significant tests.

    A term's fit to a module is Cohen's kappa, 2(k − e) / (module size + term size − 2e), for an
    overlap of k where chance gives e. Each term belongs to the module that it fits best. A module
    takes the best term of its own, or else borrows one and says how it differs: "A (without X)",
    "A (part)", "A + B" or "A and others".
    """
    members, term_nodes = pyramid.member_matrix(), matched.node_terms.T.tocsr()
    titles, labels = matched.terms["name"].to_list(), matched.symbols.fill_null(matched.nodes)
    options = defaultdict(list)
    for fit in map(_Fit._make, _fits(significant, matched).select(_Fit._fields).iter_rows()):
        options[fit.group].append(fit)
    names: dict[int, tuple[str, str]] = {}
    for module, fits in options.items():
        own = (fit for fit in fits if fit.owner == module and fit.fit >= NEARLY * fits[0].fit)
        chosen = next(own, fits[0])
        name, nodes = titles[chosen.term], _row(members, module)
        rest = np.setdiff1d(nodes, _row(term_nodes, chosen.term), assume_unique=True)
        remark = _difference(nodes, _row(members, chosen.owner), labels)
        minority = 2 * chosen.overlap < chosen.module_size
        if not (remark or minority) and chosen.overlap < chosen.owner_overlap:
            remark = "part"
        if minority or (not remark and chosen.owner != module and len(rest)):
            second = _term_of_rest(rest, fits, matched)
            name += " and others" if second is None else f" + {titles[second]}"
        names[module] = name, remark
    distinct = _told_apart(names, pyramid, labels)
    return tuple(map(distinct.get, range(pyramid.n_modules)))


def _fits(tests: pl.DataFrame, matched: Matched) -> pl.DataFrame:
    """The terms that could name each module, best first."""
    sure = pl.col("log_p") <= np.log(CHANCE_NAMES / len(matched.terms))
    tests = tests.filter(sure, pl.col("overlap") > 1)
    terms = matched.terms[tests["term"]].select("category", "depth", "grouping", "genes")
    # Genes that the network lacks count a little, so that two nodes are not "all of" a large term.
    reach = pl.col("term_size") + (pl.col("genes") - pl.col("term_size")).clip(0) / 4
    chance = pl.col("module_size") * pl.col("term_size") / pl.col("background")
    kappa = 2 * (pl.col("overlap") - chance) / (pl.col("module_size") + reach - 2 * chance)
    preference = pl.col("category").replace_strict(_PREFERENCE, default=1.0)
    return (
        tests.hstack(terms)
        .with_columns(reach=reach, preference=preference, fit=kappa * preference)
        .filter(pl.col("fit") >= WEAKEST_FIT, ~pl.col("grouping"))
        .sort("fit", "depth", "term", "group", descending=[True, True, False, False])
        .with_columns(
            owner=pl.col("group").first().over("term"),
            owner_overlap=pl.col("overlap").first().over("term"),
        )
    )


def _difference(nodes: Ints, others: Ints, labels: pl.Series) -> str:
    """How a module differs from another, if only by a few nodes. Otherwise nothing."""
    if not 0 < abs(len(nodes) - len(others)) <= FEW:
        return ""
    differing = np.setxor1d(nodes, others, assume_unique=True)
    if len(differing) > FEW:
        return ""
    return f"{'with' if len(nodes) > len(others) else 'without'} {_listed(differing, labels)}"


def _term_of_rest(rest: Ints, fits: list[_Fit], matched: Matched) -> int | None:
    """The term that best fits the nodes that the first left over, if it lies mostly among them."""
    shared = matched.node_terms[rest].sum(axis=0)
    scores = {
        fit.term: 2 * shared[fit.term] / (len(rest) + fit.reach) * fit.preference
        for fit in fits
        if shared[fit.term] > max(1, fit.overlap / 2)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= WEAKEST_FIT else None


def _told_apart(
    names: dict[int, tuple[str, str]], pyramid: Pyramid, labels: pl.Series
) -> dict[int, str]:
    """Add to a shared name how the module differs from its parent, or its hubs, or its size."""
    members, given = pyramid.member_matrix(), names
    ends = pyramid.network.pairs()[:2]

    @cache
    def inner_degrees(level: int) -> Ints:
        inside = np.equal(*(pyramid.labels[level - 1][end] for end in ends))
        return np.bincount(np.concatenate([end[inside] for end in ends]), minlength=len(labels))

    def within_parent(module: int) -> str:
        parent = int(pyramid.parents[module])
        if given.get(parent) != given[module]:
            return ""
        return _difference(_row(members, module), _row(members, parent), labels) or "part"

    def hubs(module: int) -> str:
        nodes = _row(members, module)
        degrees = inner_degrees(pyramid.first_levels[module])[nodes]
        return _listed(nodes[np.argsort(-degrees, kind="stable")[:FEW]], labels)

    for detail in (within_parent, hubs, lambda module: f"{pyramid.sizes[module]:,} nodes"):
        uses = Counter(names.values())
        shared = {module: named for module, named in names.items() if uses[named] > 1}
        names = names | {
            module: (name, "; ".join(filter(None, (remark, detail(module)))))
            for module, (name, remark) in shared.items()
        }
    return {
        module: f"{name} ({remark})" if remark else name for module, (name, remark) in names.items()
    }


def _listed(nodes: Ints, labels: pl.Series) -> str:
    return ", ".join(sorted(labels[node] for node in nodes.tolist()))


def _row(matrix: Any, row: int) -> Ints:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])
