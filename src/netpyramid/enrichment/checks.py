"""The checks of Cheng & Hu (2010): do a pyramid's levels and links follow function?"""

from typing import Any

import numpy as np
import polars as pl

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid._lookups import module_numbers
from netpyramid._run import stage
from netpyramid.annotations import Annotations
from netpyramid.enrichment.matching import Background, Matched, match
from netpyramid.enrichment.significance import overlap_tests
from netpyramid.pyramid import Pyramid

_CHUNK = 500
_BY_LEVEL = {
    **dict.fromkeys(("level", "modules"), pl.Int64),
    **dict.fromkeys(("mean_size", "mean_p", "mean_log10_p", "median_log10_p"), pl.Float64),
    **dict.fromkeys(("trials", "closer_gains_more"), pl.Int64),
    "sign_test_p": pl.Float64,
}


def check_levels(
    pyramid: Pyramid, annotations: Annotations | Matched, *, background: Background = "network"
) -> pl.DataFrame:
    """A row per level: its modules' best p-values, and the sign test on its horizontal links.

    A trial takes a close and a distant pair of linked modules, and asks which gains more by
    merging (see `check_links`). No module is in two trials, so they are independent. Ties are
    left out, and `sign_test_p` is one-sided: the chance of so many wins for the closer pair.

    Columns: `level`, `modules`, `mean_size`, `mean_p`, `mean_log10_p`, `median_log10_p`, `trials`,
    `closer_gains_more`, `sign_test_p`. Cheng & Hu (2010), BMC Bioinformatics 11:411.

    >>> from netpyramid.generators import nested
    >>> truth = nested()
    >>> known = Annotations.from_sets({m: truth.members(m) for m in truth.modules()["module"]})
    >>> check_levels(truth, known).select("level", "modules", "trials").row(0)
    (1, 64, ...)
    """
    from scipy.special import bdtrc

    matched = match(pyramid.network, annotations)
    counted, members = matched.background(background), pyramid.member_matrix()
    best = _best_log_p(members, matched, counted)
    rows = []
    for level, labels in enumerate(pyramid.labels, 1):
        modules = np.unique(labels[labels >= 0])
        log10_p = best[modules] / np.log(10)
        sources, targets, closeness = _ends(_linked_modules(pyramid, level))
        trials = _disjoint_trials(sources, targets, closeness)
        a, b = sources[trials.ravel()], targets[trials.ravel()]
        gains = np.minimum(best[a], best[b]) - _best_log_p(
            members[a] + members[b], matched, counted
        )
        signs = np.sign((gains[::2] - gains[1::2]).round(9))
        wins, decided = int((signs > 0).sum()), np.count_nonzero(signs)
        rows.append(
            (
                *(level, len(modules), pyramid.sizes[modules].mean()),
                *(np.mean(10**log10_p), log10_p.mean(), np.median(log10_p)),
                *(decided, wins, bdtrc(wins - 1, decided, 0.5) if decided else None),
            )
        )
    return pl.DataFrame(rows, _BY_LEVEL, orient="row")


def check_links(
    pyramid: Pyramid, annotations: Annotations | Matched, *, background: Background = "network"
) -> pl.DataFrame:
    """A row per horizontal link: what merging its two modules does to their best p-value.

    p-DecreaseRatio = (min(p_a, p_b) − p_ab) / min(p_a, p_b). It saturates at 1, so `log10_gain`
    is log10 min(p_a, p_b) − log10 p_ab. `closeness` is the method's own weight of the link, or
    else the mean weight over all pairs of nodes across it.

    Columns: `level`, `source`, `target`, `closeness`, `log10_p_source`, `log10_p_target`,
    `log10_p_merged`, `log10_gain`, `p_decrease_ratio`.
    """
    matched = match(pyramid.network, annotations)
    counted, members = matched.background(background), pyramid.member_matrix()
    links = _linked_modules(pyramid, None)
    a, b, _ = _ends(links)
    best = _best_log_p(members, matched, counted)
    merged = _best_log_p(members[a] + members[b], matched, counted)
    gain = np.minimum(best[a], best[b]) - merged
    logs = {"p_source": best[a], "p_target": best[b], "p_merged": merged, "gain": gain}
    return links.with_columns(
        **{f"log10_{name}": values / np.log(10) for name, values in logs.items()},
        p_decrease_ratio=1 - pl.Series(-gain).exp(),
    )


def _linked_modules(pyramid: Pyramid, level: int | None) -> pl.DataFrame:
    links = pyramid.links(level).select("level", "source", "target", closeness="weight")
    if pyramid.own_links is not None:
        return links
    a, b, weights = _ends(links)
    return links.with_columns(closeness=weights / pyramid.sizes[a] / pyramid.sizes[b])


def _ends(links: pl.DataFrame) -> tuple[Ints, Ints, Floats]:
    return (
        module_numbers(links["source"]),
        module_numbers(links["target"]),
        links["closeness"].to_numpy(),
    )


def _best_log_p(groups: Any, matched: Matched, counted: Bools) -> Floats:
    """Per row of a groups × nodes array, ln of its smallest p-value."""
    best = np.zeros(groups.shape[0])
    with stage("Testing modules for enrichment", len(best)) as advance:
        for start in range(0, len(best), _CHUNK):
            tests = overlap_tests(groups[start : start + _CHUNK], matched, counted)
            np.minimum.at(best, start + tests["group"].to_numpy(), tests["log_p"].to_numpy())
            advance(_CHUNK)
    return best


def _disjoint_trials(sources: Ints, targets: Ints, closeness: Floats) -> Ints:
    """Rows of two links: the closest and the most distant whose modules are still unused."""
    order = np.argsort(closeness, kind="stable").tolist()
    ends = list(zip(sources.tolist(), targets.tolist(), strict=True))
    used: set[int] = set()
    trials = []
    closest, furthest = (
        (link for link in links if used.isdisjoint(ends[link])) for links in (order[::-1], order)
    )
    for close in closest:
        used.update(ends[close])
        if (far := next(furthest, None)) is None:
            break
        used.update(ends[far])
        if closeness[close] > closeness[far]:
            trials.append((close, far))
    return np.array(trials, np.int64).reshape(-1, 2)
