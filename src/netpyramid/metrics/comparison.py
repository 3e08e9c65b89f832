"""A pyramid beside another, or beside known groups: the scores, and what matches what."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from netpyramid.errors import InputError
from netpyramid.metrics.agreement import complex_f, tree_f
from netpyramid.metrics.intersections import Groups, Intersections, intersections, member_matrix
from netpyramid.pyramid import Pyramid, module_ids


def compare(pyramid: Pyramid, other: Groups) -> pl.DataFrame:
    """One row of scores against another pyramid, or against known groups such as complexes.

    `modules` and `groups` count the distinct sets of at least three of the pyramid's nodes on each
    side. `recovery` is the mean over groups of the best Jaccard index with a module, and `support`
    the same over modules. See `tree_f` and `complex_f` for the other two.

    >>> from netpyramid.generators import nested
    >>> truth = nested()
    >>> finest = Pyramid.from_labels(truth.network, truth.labels[:1])
    >>> compare(finest, truth).row(0, named=True)
    {'modules': 64, 'groups': 84, 'tree_f': 0.86..., 'recovery': 0.81..., 'support': 1.0, ...}
    """
    other = other if isinstance(other, Pyramid | Mapping) else list(other)
    _require_shared_nodes(pyramid, other)
    shared = intersections(pyramid, other, None)
    found, gold, counts, found_sizes, gold_sizes = shared
    sides = {
        "recovery": shared.best_for_gold(),
        "support": Intersections(gold, found, counts, gold_sizes, found_sizes).best_for_gold(),
    }
    return pl.DataFrame(
        {
            "modules": len(found_sizes),
            "groups": len(gold_sizes),
            "tree_f": tree_f(pyramid, other),
            **{name: best.mean() if len(best) else 0.0 for name, best in sides.items()},
            "complex_f": complex_f(pyramid, other),
        }
    )


def best_matches(pyramid: Pyramid, other: Groups) -> pl.DataFrame:
    """For each module, the most similar group: `module`, `name`, `size`, `match`, `match_size`,
    `overlap` and `jaccard`. The last four are null for a module that shares no node with any.

    >>> from netpyramid import Network
    >>> pyramid = Pyramid.from_labels(Network.from_links("abc", "bcd"), [[0, 0, 0, 1]])
    >>> best_matches(pyramid, {"first": "ab", "last": "cd"}).row(0)
    ('M1', None, 3, 'first', 2, 2, 0.66...)
    """
    if isinstance(other, Pyramid):
        labels = module_ids(np.arange(other.n_modules))
    else:
        other = other if isinstance(other, Mapping) else dict(enumerate(other, 1))
        labels = pl.Series([str(label) for label in other], dtype=pl.String)
    shared = Intersections.of(pyramid.member_matrix(), member_matrix(pyramid.network, other))
    pairs = pl.DataFrame(
        {
            "module": module_ids(shared.found),
            "match": labels[shared.gold],
            "match_size": shared.gold_sizes[shared.gold],
            "overlap": shared.counts,
            "jaccard": shared.jaccard(),
        }
    )
    best = pairs.sort("jaccard", "match", descending=[True, False]).unique("module", keep="first")
    modules = pyramid.modules().select("module", "name", "size")
    return modules.join(best, "module", "left", maintain_order="left")


def _require_shared_nodes(pyramid: Pyramid, other: Groups) -> None:
    if isinstance(other, Pyramid):
        names = other.network.names.to_list()
    else:
        groups = other.values() if isinstance(other, Mapping) else other
        names = [str(name) for group in groups for name in group]
    if names and (pyramid.network.positions(names) < 0).all():
        raise InputError(
            f"The two sides share no node: one has {', '.join(pyramid.network.nodes[:3])}, and "
            f"the other {', '.join(names[:3])}. Name the nodes alike."
        )
