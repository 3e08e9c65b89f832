"""Hallinan & Smith: vector diffusion and p-cliques on the Uetz screen."""

import numpy as np
from scipy.sparse import csgraph

from benchmarks import inputs
from benchmarks.diffusion import METHODS, first_level
from benchmarks.enrichment import slim
from benchmarks.papers.figures import panels
from benchmarks.timing import print_table
from netpyramid import Network, Pyramid, adjacency, metrics, read_network
from netpyramid._arrays import Bools, Floats
from netpyramid.enrichment import match

SEEDS = range(10)
STATISTICS = ("nodes", "links", "links_per_node", "diameter", "clustering")
MEASURES = ("modules", "largest", "steps between members", "agreement of locations")


def _agreement(network: Network) -> Floats:
    """The Jaccard index of each two proteins' GO slim locations; NaN where one has none."""
    places = match(network, slim("C")).node_terms.toarray().astype(float)
    shared, counts = places @ places.T, np.where(places.any(axis=1), places.sum(axis=1), np.nan)
    return shared / (counts[:, None] + counts - shared)


def uetz() -> None:
    network = read_network(inputs.data_file("yeast/uetz_screen.txt"), largest_component=True)
    both = {"observed": metrics.statistics(network), "random": metrics.random_statistics(network)}
    print_table(
        ["Uetz, largest component", *STATISTICS],
        ([name, *(getattr(found, one) for one in STATISTICS)] for name, found in both.items()),
    )
    steps = csgraph.shortest_path(adjacency.to_matrix(network.adjacency), unweighted=True)
    agreement = _agreement(network)

    def over(pairs: Bools) -> list[float]:
        return [steps[pairs].mean(), np.nanmean(agreement[pairs])]

    def measures(found: Pyramid) -> list[float]:
        labels = found.labels[0]
        together = (labels[:, None] == labels) & (labels >= 0) & (steps > 0)
        return [found.n_modules, found.sizes.max(), *over(together)]

    means = {
        name: np.mean([measures(first_level(method(network, seed=seed))) for seed in SEEDS], axis=0)
        for name, method in METHODS.items()
    }
    references = {"linked pairs": over(steps == 1), "all pairs": over(steps > 0)}
    rows = [[name, *values] for name, values in means.items()]
    rows += [[name, None, None, *values] for name, values in references.items()]
    print_table([f"mean of {len(SEEDS)} seeds", *MEASURES], rows)
    with panels("uetz", 3, sharey=True) as three:
        for axes, column in zip(three[::-1], (4, 3, 1), strict=True):
            shown = [row for row in rows if row[column] is not None]
            colours = ["C0" if row[0] in means else "0.7" for row in shown]
            bars = axes.barh(
                [row[0] for row in shown], [row[column] for row in shown], color=colours
            )
            axes.bar_label(bars, fmt="%.3g", padding=2)
            axes.set(title=MEASURES[column - 1], xmargin=0.2)
        three[0].invert_yaxis()
