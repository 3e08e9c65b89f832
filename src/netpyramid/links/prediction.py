"""Tables of scored pairs, with their evidence."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from netpyramid._run import log
from netpyramid.errors import InputError
from netpyramid.links import evidence, pairs
from netpyramid.links.learned import Learned
from netpyramid.links.pairs import Scored
from netpyramid.links.scorers import DEFAULT_SCORER, make_scorer, require_network
from netpyramid.network import Network, as_names
from netpyramid.pyramid import Pyramid


def predict(
    network: Network,
    pyramid: Pyramid | None = None,
    *,
    top: int = 100,
    scorer: str = DEFAULT_SCORER,
    seed: int = 0,
    threads: int | None = None,
) -> pl.DataFrame:
    """The `top` unlinked pairs most worth testing, best first. Pairs that score 0 are left out.

    The columns are `source`, `target`, `score`, `shared_partners` and `partners`; with a pyramid,
    also the smallest common `module` and its `module_size`. Layers are added, and a link in
    either direction counts as known. For weights w and strengths s, the scorers are:

    - "learned": a model of what this network's own links look like when left out. The score is
      the chance of a link, if a tenth of the links are missing at random, and the column
      `expected_precision` is its mean down to each row.
    - "resource-allocation": Σ_a w_ua w_av / s_a (Zhou, Lü & Zhang 2009).
    - "common-neighbours": the number of shared partners.
    - "l3": Σ_ab w_ua w_ab w_bv / √(s_a s_b) (Kovács et al. 2019).
    - "diffusion": (I + D − A)⁻¹, for D the diagonal of the strengths.
    - "blocks", "tree": the link density between the two sides of the pair's smallest common
      group, among the pyramid's modules or in its merge tree (Park & Bader 2011).

    >>> network = Network.from_links("aabbcd", "bccdde")
    >>> predict(network, top=1, scorer="common-neighbours").rows()
    [('a', 'd', 2.0, 2, 'b, c')]
    """
    if not isinstance(top, int | np.integer) or top < 1:
        raise InputError(f"top must be a whole number of 1 or more, not {top!r}.")
    chosen = make_scorer(network, pyramid, scorer, seed=seed, threads=threads)
    table = _with_evidence(network, pyramid, chosen.best(min(int(top), network.n_nodes**2)))
    if isinstance(chosen, Learned):
        running_mean = pl.col("score").cum_sum() / pl.col("score").cum_count()
        table.insert_column(3, running_mean.alias("expected_precision"))
    return table


def score_pairs(
    network: Network,
    sources: Iterable[Any],
    targets: Iterable[Any],
    pyramid: Pyramid | None = None,
    *,
    scorer: str = DEFAULT_SCORER,
    seed: int = 0,
    threads: int | None = None,
) -> pl.DataFrame:
    """Score each source with its target, in the order given, as `predict` would.

    The column `known` marks pairs that are linked already; the default scorer scores those as if
    their link were missing. A self-pair, or a name that is not in the network, gets empty cells.

    >>> network = Network.from_links("aabbcd", "bccdde")
    >>> scored = score_pairs(network, "da", "ab", scorer="common-neighbours")
    >>> scored.select("source", "target", "score", "known").rows()
    [('d', 'a', 2.0, False), ('a', 'b', 1.0, True)]
    """
    require_network(network)
    first, second = as_names(sources), as_names(targets)
    if len(first) != len(second):
        raise InputError("Sources and targets must be equally long.")
    us, vs = network.positions(first), network.positions(second)
    strangers = pl.concat([first.filter(us < 0), second.filter(vs < 0)]).unique(maintain_order=True)
    if len(strangers):
        examples = ", ".join(map(repr, strangers.head(3)))
        if (np.minimum(us, vs) < 0).all():
            raise InputError(
                f"No pair has both ends in the network, which lacks {examples}. "
                f"Use names like its own, such as {network.names[0]!r}."
            )
        log.warning(f"Names not in the network, so not scored: {len(strangers):,} ({examples}).")
    rows = np.flatnonzero((us != vs) & (us >= 0) & (vs >= 0))
    ends = pairs.ends(pairs.keys(us[rows], vs[rows]))
    scores = make_scorer(network, pyramid, scorer, seed=seed, threads=threads).score(*ends)
    scored = _with_evidence(network, pyramid, Scored(*ends, scores)).drop("source", "target")
    scored.insert_column(1, pl.Series("known", pairs.linked(network.undirected_adjacency, *ends)))
    given = pl.DataFrame({"source": first, "target": second, "row": np.arange(len(first))})
    return given.join(scored.with_columns(row=rows), "row", "left", maintain_order="left").drop(
        "row"
    )


def _with_evidence(network: Network, pyramid: Pyramid | None, scored: Scored) -> pl.DataFrame:
    sources, targets, scores = scored
    names = {"source": network.names.gather(sources), "target": network.names.gather(targets)}
    table = pl.DataFrame({**names, "score": scores.astype(np.float64)})
    table = table.hstack(evidence.partners(network, sources, targets))
    return table.hstack(evidence.common_module(pyramid, sources, targets)) if pyramid else table
