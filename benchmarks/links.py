"""Link prediction: quality on hidden links, the published comparison, and speed.

python -m benchmarks.links [yeast] [others] [baselines] [speed]
"""

import sys
import tempfile
from collections import deque
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mean

import numpy as np

import netpyramid
from benchmarks import inputs, link_baselines
from benchmarks.peers import timed
from benchmarks.timing import NETPYRAMID, print_table, process, side_by_side
from netpyramid import Network, read_network
from netpyramid.evaluation import held_out_links

SIMPLE = {
    "common neighbours": "common-neighbours",
    "resource allocation": "resource-allocation",
    "the same by degree": link_baselines.allocation_by_degree,
    "Adamic–Adar": link_baselines.adamic_adar,
    "L3": "l3",
    "degree product": link_baselines.degree_product,
}
PUBLISHED = {
    "learned": "learned",
    **{name: name for name in ("strata", "hac", "hac-e", "hac-es", "hac-q", "diffusion")},
    "CNM": link_baselines.cnm,
    "VBM": link_baselines.vbm,
    "degree product": link_baselines.degree_product,
    "CMN": link_baselines.cmn,
}
LARGEST_FOR_CMN = 150


def yeast() -> None:
    _against_simple_scores({name: inputs.yeast(name) for name in inputs.YEAST})
    print("\nMust: no ratio under 1, and a mean of 1.08. Goal: 1.25.")


def others() -> None:
    """Networks that had no part in the design of the learned scorer."""
    _against_simple_scores(
        {
            "two-hybrid union": _read(inputs.TWO_HYBRID),
            "literature-curated": _read("yeast/lc_multiple.txt"),
            "Costanzo 2009": inputs.costanzo(),
            "email-Eu-core": inputs.email()[0],
            "primary school": inputs.primary_school()[0],
            "football": inputs.football()[0],
            "polbooks": inputs.polbooks()[0],
            "dolphins": inputs.dolphins()[0],
            "karate": inputs.karate()[0],
        }
    )


def baselines() -> None:
    networks = {
        "karate": inputs.karate()[0],
        "football": inputs.football()[0],
        "two-hybrid union": _read(inputs.TWO_HYBRID),
        "Collins": inputs.yeast("Collins"),
        "Krogan core": inputs.yeast("Krogan core"),
    }

    def row(title: str, network: Network) -> list[object]:
        small = network.n_nodes <= LARGEST_FOR_CMN
        methods = {name: method for name, method in PUBLISHED.items() if small or name != "CMN"}
        summary = held_out_links(network, methods).summary
        figures = summary.select("balanced_auc", "average_precision").rows()
        return [
            title,
            *(f"{auc:.2f} / {ap:.3f}" for auc, ap in figures),
            *["not run"] * (not small),
        ]

    header = ["balanced AUC / average precision", *PUBLISHED]
    print_table(header, (row(*item) for item in networks.items()))


def speed() -> None:
    import networkx

    biogrid = inputs.yeast("BioGRID")
    graph = networkx.Graph(biogrid.links().select("source", "target").rows())
    _, theirs = timed(lambda: deque(networkx.resource_allocation_index(graph), maxlen=0))
    files = {
        "BioGRID": inputs.data_file(inputs.YEAST["BioGRID"]),
        "com-dblp": inputs.data_file(inputs.DBLP),
        "4,000 cliques and a hub of 10,000": inputs.edge_list(_cliques_and_hub(), "hub"),
    }

    def rows(output: Path) -> Iterator[list[object]]:
        yield ["BioGRID", "NetworkX's resource allocation, all pairs", theirs, None, None]
        netpyramid.links.predict(biogrid, netpyramid.build(biogrid))  # Compiles the kernels.
        for title, file in files.items():
            peer, repeats = (theirs, 3) if title == "BioGRID" else (None, 1)
            call = _call_seconds(read_network(file), repeats)
            yield [title, "links.predict", call, peer and call / peer, None]
            for threads in (1, 2):
                options = "--top", 1000, "--threads", threads, "-o", output
                run = process(NETPYRAMID, "predict", file, *options, repeats=repeats)
                job = f"whole command, --threads {threads}"
                yield [title, job, run.seconds, peer and run.seconds / peer, run.megabytes]

    with tempfile.TemporaryDirectory() as folder:
        header = ["top 1,000", "job", "seconds", "share of NetworkX's (must: 0.1)", "peak MB"]
        print_table(header, rows(Path(folder, "pairs.tsv")))


def _against_simple_scores(networks: Mapping[str, Network]) -> None:
    ratios = []

    def rows() -> Iterator[list[object]]:
        for title, network in networks.items():
            summary = held_out_links(network, {**SIMPLE, "learned": "learned"}).summary
            *simple, learned = summary["average_precision"]
            ratios.append(learned / max(simple))
            top = summary.select("top_precision", "stated_precision").row(-1)
            yield [title, *simple, learned, ratios[-1], *top]

    header = ["average precision", *SIMPLE, "learned", "ratio to best", "top 100", "as stated"]
    print_table(header, rows())
    print(f"\nMean ratio: {mean(ratios):.2f}.")


def _call_seconds(network: Network, repeats: int) -> float:
    job = {"call": lambda: netpyramid.links.predict(network, top=1000, threads=1)}
    return side_by_side(job, repeats)["call"]


def _cliques_and_hub() -> Network:
    firsts = np.arange(0, 20_000, 5)
    inside = (firsts[:, None] + np.array(np.triu_indices(5, 1))[:, None]).reshape(2, -1)
    ring, spokes = [firsts, np.roll(firsts, -1) + 1], [[20_000] * 10_000, range(0, 20_000, 2)]
    return Network.from_indices(20_001, *np.hstack([inside, ring, spokes]))


def _read(name: str) -> Network:
    return read_network(inputs.data_file(name))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (yeast, others, baselines, speed)}
    if not parts.keys() >= set(sys.argv[1:]):
        raise SystemExit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
