"""What the explorer knows of a pyramid. Nodes are numbered so that a module is a range."""

from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Bools, Ints
from netpyramid._lookups import module_numbers, with_attached
from netpyramid.io.methods_paragraph import methods_text
from netpyramid.plot.order import TreeOrder, tree_order
from netpyramid.pyramid import Links, Pyramid

MAX_LINKS = 1_500_000
MAX_MODULE_LINKS = 300_000
MAX_TERM_ROWS = 100_000


def contents(pyramid: Pyramid) -> dict[str, Any]:
    """The data of `explorer.js`. Its `omissions` are sentences on what did not fit."""
    network, order = pyramid.network, tree_order(pyramid)
    omissions: list[str] = []
    nodes = with_attached(network.names.gather(order.nodes).to_frame(), pyramid, "symbols")
    modules = with_attached(pyramid.modules(), pyramid, "stability").fill_nan(None)
    overlaps, backbone = pyramid.overlapping, pyramid.backbone_links
    return {
        "levels": pyramid.n_levels,
        "linkCount": network.n_links,
        "directed": network.directed,
        "methods": methods_text(pyramid),
        "notes": [*network.provenance.get("notes", []), *pyramid.provenance.get("notes", [])],
        "names": nodes["node"].to_list(),
        "symbols": nodes["symbol"].to_list() if "symbol" in nodes else None,
        "modules": {
            "start": order.starts,
            "size": pyramid.sizes,
            "parent": pyramid.parents,
            "level": pyramid.first_levels,
            "q": pyramid.q_values,
            "name": pyramid.names,
            "stability": modules["stability"].to_list() if "stability" in modules else None,
        },
        "overlaps": overlaps and overlaps._replace(node=order.places[overlaps.node])._asdict(),
        "links": _node_links(pyramid, order, omissions),
        "moduleLinks": _module_links(pyramid, omissions),
        "backbone": backbone and _rows(backbone, backbone.level > 0)._asdict(),
        "enrichment": _enrichment(pyramid, omissions),
        "omissions": omissions,
    }


def _node_links(pyramid: Pyramid, order: TreeOrder, omissions: list[str]) -> dict[str, Any]:
    """Each linked pair once, in compressed rows. Weights are shares of `unit`."""
    network = pyramid.network
    sources, targets, weights = adjacency.to_pairs(network.undirected_adjacency, directed=False)
    if len(weights) > MAX_LINKS:
        omissions.append(
            f"This page holds {MAX_LINKS:,} of the {len(weights):,} links between nodes: "
            "those inside the finest modules first, then the strongest."
        )
        apart = np.zeros(len(weights), np.int16)
        for labels in pyramid.labels:
            apart += (labels[sources] != labels[targets]) | (labels[sources] < 0)
        kept = np.argpartition(apart - 0.5 * weights / weights.max(), MAX_LINKS)[:MAX_LINKS]
        sources, targets, weights = sources[kept], targets[kept], weights[kept]
    ends = order.places[sources], order.places[targets]
    rows = sparse.csr_array((weights, ends), (network.n_nodes,) * 2)
    unit = float(weights.max()) if len(weights) else 1.0
    shares = (rows.data / unit).astype(np.float32) if (weights != unit).any() else None
    degrees = np.diff(network.undirected_adjacency.indptr)[order.nodes]
    return {
        "count": np.diff(rows.indptr),
        "target": rows.indices,
        "share": shares,
        "unit": unit,
        "degree": degrees,
    }


def _module_links(pyramid: Pyramid, omissions: list[str]) -> dict[str, Any] | None:
    """The horizontal links, unless the page can add them up from the links between nodes."""
    links = pyramid.own_links
    if links is None:
        if pyramid.network.n_links <= MAX_LINKS:
            return None
        table = pyramid.links()
        ends = module_numbers(table["source"]), module_numbers(table["target"])
        links = Links(table["level"].to_numpy(), *ends, table["weight"].to_numpy())
    links = _rows(links, links.level > 0)
    if len(links.weight) > MAX_MODULE_LINKS:
        omissions.append(
            f"This page holds {MAX_MODULE_LINKS:,} of the {len(links.weight):,} links between "
            "modules: the strongest of each module. links.tsv has them all."
        )
        strongest = np.zeros(pyramid.n_modules)
        np.maximum.at(strongest, links.source, links.weight)
        np.maximum.at(strongest, links.target, links.weight)
        shares = links.weight / np.minimum(strongest[links.source], strongest[links.target])
        links = _rows(links, np.argpartition(-shares, MAX_MODULE_LINKS)[:MAX_MODULE_LINKS])
    return links._asdict()


def _rows(links: Links, chosen: Ints | Bools) -> Links:
    return Links._make(column[chosen] for column in links)


def _enrichment(pyramid: Pyramid, omissions: list[str]) -> dict[str, Any] | None:
    """Rows by module, best first, which point into a list of terms."""
    if (rows := pyramid.tables.get("enrichment")) is None:
        return None
    rows = rows.sort("q_value", "p_value", maintain_order=True)
    if len(rows) > MAX_TERM_ROWS:
        omissions.append(
            f"This page holds {MAX_TERM_ROWS:,} of the {len(rows):,} enrichment results: "
            "the best of each module. enrichment.tsv has them all."
        )
        rank = pl.int_range(pl.len()).over("module")
        rows = rows.sort(rank, "q_value", maintain_order=True).head(MAX_TERM_ROWS)
    terms = rows.unique("term", keep="first", maintain_order=True)
    return {
        "ids": terms["term"].to_list(),
        "names": terms["name"].to_list(),
        "module": module_numbers(rows["module"]),
        "term": rows["term"].cast(pl.Enum(terms["term"])).to_physical().to_numpy(),
        "overlap": rows["overlap"].to_numpy(),
        "termSize": rows["term_size"].to_numpy(),
        "q": rows["q_value"].to_numpy(),
    }
