"""Park & Bader (2011): link prediction, and physical with genetic interactions."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from benchmarks import inputs
from benchmarks.hac import against_complexes
from benchmarks.links import PUBLISHED
from benchmarks.papers.figures import grouped_bars, panels
from benchmarks.timing import print_table
from netpyramid import Network, build, read_network
from netpyramid.evaluation import held_out_links
from netpyramid.evaluation.links import Score
from netpyramid.links.scorers import make_scorer

SPLITS = 3
COMPARED = ("hac", "hac-e", "hac-es", "hac-q", "CNM", "VBM", "diffusion")
SCORES = {
    "balanced_auc": "AUC",
    "balanced_best_f": "best F",
    "average_precision": "average precision among all pairs",
}


def _genetic() -> Network:
    """Costanzo et al. (2010), with both signs in one layer and alleles counted as their gene."""
    path = inputs.data_file("yeast/costanzo2009_stringent.csv.gz")
    alleles = read_network(path, source=1, target=3, weight=5, negative="absolute").links()
    return Network.from_links(
        *(alleles[end].str.replace("_.*", "") for end in ("source", "target"))
    )


def links() -> None:
    networks = {"physical (BioGRID)": inputs.yeast("BioGRID"), "genetic (Costanzo)": _genetic()}
    methods = {name: PUBLISHED[name] for name in COMPARED}
    with panels("hac-links", 2, sharey=True) as both:
        for axes, (title, network) in zip(both, networks.items(), strict=True):
            result = held_out_links(network, methods, splits=SPLITS)
            header = f"{title}: {network.n_nodes:,} nodes, {network.n_links:,} links"
            print_table([header, *SCORES.values()], result.summary["method", *SCORES].rows())
            for name in methods:
                curve = result.curves.filter(method=name, protocol="balanced")
                axes.plot(curve["recall"], curve["precision"], label=name)
            axes.set(title=title, xlabel="recall")
        both[0].set_ylabel("precision against as many holes")


def _joint_tree(genetic: Network, physical: Network) -> Score:
    """The densities of physical links in the tree of both layers."""
    joint = Network.from_layers({"physical": physical, "genetic": genetic})
    return make_scorer(physical, build(joint, "hac"), "tree").score


def _layered() -> Iterator[tuple[str, Network, Network]]:
    everywhere = _genetic()
    for name in ("Collins", "Krogan core", "BioGRID"):
        physical = inputs.yeast(name)
        yield name, physical, everywhere.on_nodes(physical.names)


def genetic() -> None:
    complexes, summaries = [], []
    for name, physical, layer in _layered():
        joint = Network.from_layers({"physical": physical, "genetic": layer})
        scores = (against_complexes(build(one, "hac")) for one in (physical, layer, joint))
        complexes.append([name, f"{layer.n_links:,}", *scores])
        methods = {"physical": "hac", "jointly": partial(_joint_tree, layer)}
        summary = held_out_links(physical, methods, splits=SPLITS).summary
        summaries.append(summary.select(pl.lit(name).alias("network"), "method", *SCORES))
    header = ["recovery / complex F", "genetic links", "physical", "genetic", "jointly"]
    print_table(header, complexes)
    table = pl.concat(summaries)
    print_table(["hidden physical links", "tree", *SCORES.values()], table.rows())
    with panels("hac-genetic", 2) as both:
        for axes, score in zip(both, ("balanced_auc", "average_precision"), strict=True):
            series = {tree: table.filter(method=tree)[score].to_list() for tree in methods}
            grouped_bars(axes, [row[0] for row in complexes], series)
            axes.set_title(SCORES[score])
        both[0].set_ylabel("on hidden physical links")
