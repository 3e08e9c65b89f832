"""Small pyramids for tests of what is drawn and exported."""

from dataclasses import replace

import numpy as np
import polars as pl
from hypothesis import strategies as st

from netpyramid import Network, Pyramid
from tests.strategies import networks, ring_of_cliques

MARKUP = "</script><img src=x onerror=alert(1)>"
AWKWARD = [MARKUP, "=1+1", "<!--<script>", "007", "1-Mar", "β-cat's_(a,b)", "$x^$ & {y}", "NA"]


def annotated(names=()):
    """Four cliques of five in two halves (M1, M2), and one node in no module.

    The cliques M3 to M6 hold G00 to G19 in order, unless `names` replaces the first few.
    """
    nodes = [*names, *(f"G{i:02}" for i in range(len(names), 21))]
    sources, targets = np.array([*ring_of_cliques(4, 5), (20, 0)]).T
    weights = np.where(sources // 5 == targets // 5, 4.0, sources // 5 + 0.5)
    network = Network.from_indices(nodes, sources, targets, weights)
    levels = [{node: i // span for i, node in enumerate(nodes[:20])} for span in (5, 10)]
    first = names[0] if names else "ribosome"
    enrichment = pl.DataFrame(
        {
            "module": ["M3", "M3", "M5"],
            "term": ["GO:0000002", "GO:0000001", "GO:0000003"],
            "name": ["translation", first, "proteasome"],
            "overlap": [3, 5, 4],
            "term_size": [4, 5, 4],
            "p_value": [1e-3, 1e-9, 1e-5],
            "q_value": [0.012, 2.5e-8, 1e-4],
        }
    )
    return replace(
        Pyramid.from_labels(network, levels),
        names=(first, None, first, None, "proteasome", None),
        q_values=np.array([0.02, 0.03, 0.00041, 0.002, 0.003, np.nan]),
    ).with_tables(
        enrichment=enrichment,
        symbols=pl.DataFrame({"node": ["G12"], "symbol": ["Rpn1"]}),
        stability=pl.DataFrame({"module": ["M3"], "stability": [0.85]}),
    )


def slow_start():
    """Seven levels, of 16, 15, 14, 13, 8, 4 and 2 modules."""
    nodes = np.arange(32)
    first = [np.where(nodes < 4 * joined, nodes // 4 * 2, nodes // 2) for joined in range(4)]
    chain = Network.from_indices(32, nodes[:-1], nodes[1:])
    return Pyramid.from_labels(chain, [*first, nodes // 4, nodes // 8, nodes // 16])


@st.composite
def pyramids(draw):
    """Up to three levels of uneven depth, with nodes in no module."""
    network = draw(networks(directed=draw(st.booleans())))
    n = network.n_nodes
    leaves = np.array(draw(st.lists(st.integers(0, 7), min_size=n, max_size=n)))
    joins_at = np.array(draw(st.lists(st.integers(0, 3), min_size=n, max_size=n)))
    depth = draw(st.integers(0, 3))
    levels = [np.where(joins_at <= level, leaves >> level, -1) for level in range(depth)]
    return Pyramid.from_labels(network, levels)


def member_sets(pyramid):
    return {module: set(pyramid.members(module)) for module in pyramid.modules()["module"]}
