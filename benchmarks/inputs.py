"""The networks and gold standards that benchmarks and tests share."""

import csv
import gzip
import os
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl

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
TWO_HYBRID = "yeast/y2h_union.txt"
DBLP = "large/com-dblp.ungraph.txt.gz"

Labelled = tuple[Network, dict[str, str]]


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


def karate() -> Labelled:
    """Zachary (1977), by faction."""
    return _labelled_gml("social/karate.gml", "gt")


def football() -> Labelled:
    """Girvan & Newman (2002), by conference."""
    return _labelled_gml("social/football.gml", "value")


def polbooks() -> Labelled:
    """Krebs's co-purchased books, by the leaning that Newman gave them."""
    return _labelled_gml("social/polbooks.gml", "value")


def dolphins() -> Labelled:
    """Lusseau et al. (2003), in two groups."""
    return _labelled_gml("social/dolphins_labelled.gml", "gt")


def email() -> Labelled:
    """SNAP's email-Eu-core (Yin et al. 2017) without direction, by department."""
    network = Network.from_links(*zip(*_rows("social/email-eu-core.txt.gz"), strict=True))
    return network, dict(_rows("social/email-eu-core-department-labels.txt.gz"))


def primary_school() -> Labelled:
    """Two days of contacts (Stehlé et al. 2011), summed per pair, by class."""
    _, sources, targets, *_ = zip(*_rows("temporal/primaryschool.csv.gz"), strict=True)
    classes = {person: group for person, group, _ in _rows("temporal/primaryschool_metadata.txt")}
    return Network.from_links(sources, targets, repeats="sum"), classes


def dblp_groups() -> list[list[str]]:
    """The 5,000 best communities of com-dblp (Yang & Leskovec 2012)."""
    return _rows("large/com-dblp.top5000.cmty.txt.gz")


def costanzo() -> Network:
    """Negative genetic interactions (Costanzo et al. 2010) by strength; alleles count as genes."""
    text = gzip.decompress(data_file("yeast/costanzo2009_stringent.csv.gz").read_bytes()).decode()
    rows = [row for row in csv.reader(text.splitlines()) if float(row[4]) < 0]
    sources, targets = ([row[end].partition("_")[0] for row in rows] for end in (0, 2))
    return Network.from_links(sources, targets, [-float(row[4]) for row in rows])


def costanzo_hierarchy() -> list[list[str]]:
    """The compartments, bioprocesses and pathways of Costanzo et al. (2016, data file S6)."""
    path = data_file("yeast/costanzo2016_data_file_s6.xlsx")
    sheet = pl.read_excel(path, has_header=False).slice(2)
    gene, _, _, *levels = sheet.columns[:6]
    return [
        genes
        for level in levels
        for genes in sheet.drop_nulls(level).group_by(level).agg(gene)[gene].to_list()
    ]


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
    sources, targets, weights = network.pairs()
    columns = {"source": sources, "target": targets} | (
        {"weight": weights} if network.weighted else {}
    )
    CACHE.mkdir(parents=True, exist_ok=True)
    path = CACHE / f"{name}.tsv"
    pl.DataFrame(columns).write_csv(path, separator="\t", include_header=False)
    return path


def _rows(name: str) -> list[list[str]]:
    with (gzip.open if name.endswith(".gz") else open)(data_file(name), "rt") as lines:
        return [line.split() for line in lines]


def _labelled_gml(name: str, attribute: str) -> Labelled:
    import networkx

    graph = networkx.read_gml(data_file(name), label="id")
    labels = {str(node): str(label) for node, label in graph.nodes(data=attribute)}
    return Network.from_links(*zip(*graph.edges(), strict=True), nodes=graph), labels
