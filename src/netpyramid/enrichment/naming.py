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
LONG = 50
"""A term's fit falls by up to half as its name grows from this many characters to twice that."""
FEW = 2
"""How many nodes a name may list."""

# At an equal fit, a thing is a better name than what it does, unless it is too large to be one.
_LARGEST_THING = 100
_PREFERENCE = {PROCESS: 0.75, FUNCTION: 0.6}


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
    firsts = {module: first for module, fits in options.items() if (first := _first_term(fits))}
    for module, chosen in firsts.items():
        name, nodes = titles[chosen.term], _row(members, module)
        rest = np.setdiff1d(nodes, _row(term_nodes, chosen.term), assume_unique=True)
        taken = firsts.get(chosen.owner, chosen)
        remark = (
            _difference(nodes, _row(members, taken.group), labels)
            if taken.term == chosen.term
            else ""
        )
        minority = 2 * chosen.overlap < chosen.module_size
        if not (remark or minority) and chosen.overlap < chosen.owner_overlap:
            remark = "part"
        if minority or (not remark and chosen.owner != module and len(rest)):
            second, added = _term_of_rest(rest, options[module], matched)
            name += f" + {titles[second]}" if added else ""
            if not added or 2 * (chosen.overlap + added) < chosen.module_size:
                name += " and others"
        names[module] = name, remark
    distinct = _told_apart(names, pyramid, labels)
    return tuple(map(distinct.get, range(pyramid.n_modules)))


def _fits(tests: pl.DataFrame, matched: Matched) -> pl.DataFrame:
    """The terms that could name each module, best first."""
    sure = pl.col("log_p") <= np.log(CHANCE_NAMES / len(matched.terms))
    tests = tests.filter(sure, pl.col("overlap") > 1)
    terms = matched.terms[tests["term"]].select("name", "category", "depth", "grouping", "genes")
    # Genes that the network lacks count a little, so that two nodes are not "all of" a large term.
    reach = pl.col("term_size") + (pl.col("genes") - pl.col("term_size")).clip(0) / 4
    chance = pl.col("module_size") * pl.col("term_size") / pl.col("background")
    kappa = 2 * (pl.col("overlap") - chance) / (pl.col("module_size") + reach - 2 * chance)
    preference = pl.col("category").replace_strict(_PREFERENCE, default=1.0)
    large = (pl.col("module_size") > _LARGEST_THING) & (pl.col("category") == PROCESS)
    preference = pl.when(large).then(1.0).otherwise(preference)
    preference /= (pl.col("name").str.len_chars() / LONG).clip(1, 2)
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


def _first_term(fits: list[_Fit]) -> _Fit | None:
    usable = [fit for fit in fits if _enough(fit.overlap, fit.module_size)]
    own = (fit for fit in usable if fit.owner == fit.group and fit.fit >= NEARLY * usable[0].fit)
    return next(own, usable[0]) if usable else None


def _difference(nodes: Ints, others: Ints, labels: pl.Series) -> str:
    """How a module differs from another, if only by a few nodes. Otherwise nothing."""
    if not 0 < abs(len(nodes) - len(others)) <= FEW:
        return ""
    differing = np.setxor1d(nodes, others, assume_unique=True)
    if len(differing) > FEW:
        return ""
    return f"{'with' if len(nodes) > len(others) else 'without'} {_listed(differing, labels)}"


def _term_of_rest(rest: Ints, fits: list[_Fit], matched: Matched) -> tuple[int, int]:
    """The best term that lies mostly among the nodes left over, and how many of them it has."""
    shared = matched.node_terms[rest].sum(axis=0)
    scores = {
        fit.term: shared[fit.term] / (len(rest) + fit.reach) * fit.preference
        for fit in fits
        if shared[fit.term] > fit.overlap / 2 and _enough(shared[fit.term], len(rest))
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return (-1, 0) if best is None else (best, shared[best])


def _enough(covered: int, nodes: int) -> bool:
    """A pair does not speak for twenty nodes, but a whole complex can for a large module."""
    return covered >= min(max(2, nodes / 6), 6)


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

    def hubs(module: int) -> str:
        nodes = _row(members, module)
        degrees = inner_degrees(pyramid.first_levels[module])[nodes]
        return _listed(nodes[np.argsort(-degrees, kind="stable")[:FEW]], labels)

    def within_parent(module: int) -> str:
        parent = int(pyramid.parents[module])
        if given.get(parent) != given[module]:
            return ""
        return _difference(_row(members, module), _row(members, parent), labels) or hubs(module)

    def hubs_and_size(module: int) -> str:
        return f"{hubs(module)}; {pyramid.sizes[module]:,} nodes"

    for detail in (within_parent, hubs, hubs_and_size):
        uses = Counter(names.values())
        shared = {module: given[module] for module, named in names.items() if uses[named] > 1}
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
