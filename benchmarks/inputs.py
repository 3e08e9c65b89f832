"""The networks and gold standards that benchmarks and tests share."""

import csv
import os
from collections import defaultdict
from pathlib import Path

import numpy as np

from netpyramid import Network, Pyramid, load, read_network, save

DATA = Path(os.environ.get("NETPYRAMID_DATA", Path(__file__).parents[2] / "shared" / "data"))
CACHE = Path(os.environ.get("NETPYRAMID_BENCHMARK_CACHE", Path(__file__).parent / ".cache"))

YEAST = {
    "Collins": "yeast/collins2007.txt",
    "Gavin": "yeast/gavin2006_socioaffinities_rescaled.txt",
    "Krogan core": "yeast/krogan2006_core.txt",
    "DIP": "yeast/dip_cleaned.txt",
    "BioGRID": "yeast/biogrid_yeast_physical_unweighted.txt.gz",
}
DBLP = "large/com-dblp.ungraph.txt.gz"


def data_file(name: str) -> Path:
    path = DATA / name
    if not path.exists():
        raise SystemExit(f"Skipped: {path} is missing. Set NETPYRAMID_DATA to the data folder.")
    return path


def yeast(name: str) -> Network:
    return read_network(data_file(YEAST[name]))


def yeast_complexes() -> dict[str, set[str]]:
    """CYC2008 (Pu et al. 2009)."""
    complexes = defaultdict(set)
    with data_file("yeast/cyc2008_complex.tab").open(encoding="latin-1") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            complexes[row["Complex"]].add(row["ORF"].strip())
    return dict(complexes)


def lfr(nodes: int, mixing: float, seed: int = 1) -> Pyramid:
    """NetworKit's LFR benchmark as its planted pyramid: mean degree 20, modules of 20 to 100."""
    path = CACHE / f"lfr-{nodes}-{mixing}-{seed}.zip"
    if not path.exists():
        import networkit

        networkit.setNumberOfThreads(1)
        networkit.setSeed(seed, False)
        generator = networkit.generators.LFRGenerator(nodes)
        generator.generatePowerlawDegreeSequence(20, 50, -2)
        generator.generatePowerlawCommunitySizeSequence(20, 100, -1)
        generator.setMu(mixing)
        ends = np.array(list(generator.generate().iterEdges()))
        network = Network.from_indices(nodes, *ends.T)
        save(Pyramid.from_labels(network, [generator.getPartition().getVector()]), path)
    return load(path)


def edge_list(network: Network, name: str) -> Path:
    """The network as a file of numbered nodes, which every peer's command can read."""
    import polars as pl

    sources, targets, weights = network.pairs()
    columns = {"source": sources, "target": targets} | (
        {"weight": weights} if network.weighted else {}
    )
    CACHE.mkdir(parents=True, exist_ok=True)
    path = CACHE / f"{name}.tsv"
    pl.DataFrame(columns).write_csv(path, separator="\t", include_header=False)
    return path
