"""Naming tracks by the function of their usual members."""

from dataclasses import replace

import numpy as np
import polars as pl

from netpyramid._arrays import Ints, groups
from netpyramid._nesting import nest
from netpyramid.annotations import Annotations
from netpyramid.dynamics.history import History, track_ids
from netpyramid.enrichment.matching import Background, Matched, match
from netpyramid.enrichment.naming import module_names
from netpyramid.enrichment.significance import corrected_tests, enrichment_table
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid, module_ids


def name_tracks(
    history: History,
    annotations: Annotations | Matched,
    fdr: float = 0.05,
    *,
    background: Background = "network",
) -> History:
    """A copy with `names`, `enrichment` and `symbols`.

    A track is tested once, by its usual members: those that it has at least half as often as its
    most faithful one. The arguments are those of `netpyramid.enrichment.enrich`, and the network
    is that of all snapshots together.
    """
    network = all_links([pyramid.network for pyramid in history.pyramids])
    matched = match(network, annotations)
    names: list[str | None] = [None] * history.n_tracks
    tables = []
    for sheet in _disjoint_sheets(history):
        nesting = nest([sheet], network.n_nodes)
        pyramid, module_of = Pyramid(network, nesting.labels), nesting.module_of[0]
        tracks = np.flatnonzero(module_of >= 0)
        tests = corrected_tests(pyramid, matched, matched.background(background))
        titles = module_names(pyramid, matched, tests.filter(pl.col("q_value") <= fdr))
        for track in tracks:
            names[track] = titles[module_of[track]]
        ids = pl.DataFrame({"track": track_ids(tracks), "module": module_ids(module_of[tracks])})
        table = ids.join(enrichment_table(tests, matched, fdr), "module", maintain_order="right")
        tables.append(table.drop("module").rename({"module_size": "track_size"}))
    number = pl.col("track").str.slice(1).cast(pl.Int64)
    record = {"inputs": matched.annotations.inputs, "fdr": fdr, "background": background}
    return replace(
        history,
        names=tuple(names),
        enrichment=pl.concat(tables).sort(number, maintain_order=True),
        symbols=matched.symbols,
        provenance=history.provenance.updated(enrichment=record),
    )


def all_links(snapshots: list[Network]) -> Network:
    """Every node and link that any snapshot has."""
    links = pl.concat([snapshot.links().select("source", "target") for snapshot in snapshots])
    nodes = pl.concat([snapshot.names for snapshot in snapshots])
    return Network.from_links(links["source"], links["target"], nodes=nodes)


def _disjoint_sheets(history: History) -> list[Ints]:
    """The tracks' usual members as a few labellings, since one node can be usual in several."""
    tracks, nodes, counts = history.stays
    starts, _ = groups(tracks, history.n_tracks)
    sheets = [np.full(len(history.nodes), -1)]
    for track in np.argsort(-history.sizes.sum(axis=0), kind="stable"):
        own = slice(starts[track], starts[track + 1])
        usual = nodes[own][2 * counts[own] >= counts[own].max()]
        if (sheet := next((one for one in sheets if one[usual].max() < 0), None)) is None:
            sheets.append(sheet := np.full(len(history.nodes), -1))
        sheet[usual] = track
    return list(sheets)
