"""Cheng & Hu (2010) on real networks: yeast proteins, E. coli metabolism, karate and football."""

import gzip
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import inputs
from benchmarks.enrichment import GAF, OBO
from benchmarks.papers.figures import grouped_bars, panels
from benchmarks.pyramabs import shape
from benchmarks.timing import print_table
from netpyramid import Network, Pyramid, build, io, metrics, read_network
from netpyramid.annotations import PROCESS
from netpyramid.enrichment import Annotations, check_levels, match
from netpyramid.enrichment.matching import Matched

SHUFFLES = 10


def _by_level(pyramid: Pyramid, known: Matched) -> pl.DataFrame:
    """`check_levels`, beside the same with the annotations dealt to the nodes at random."""
    orders = (np.random.default_rng(seed).permutation(len(known.nodes)) for seed in range(SHUFFLES))
    shuffled = [
        check_levels(pyramid, known._replace(node_terms=known.node_terms[order]))["mean_log10_p"]
        for order in orders
    ]
    return check_levels(pyramid, known).with_columns(shuffled_log10_p=np.mean(shuffled, axis=0))


def _against_function(name: str, title: str, network: Network, known: Matched) -> None:
    annotated = known.background("annotated").sum()
    print(f"\n{title}: {network.n_nodes} nodes, {annotated} annotated; {network.n_links} links")
    table = _by_level(build(network, "pyramabs"), known)
    print_table(table.columns, table.rows())
    levels = [f"{level}\n({count})" for level, count in table["level", "modules"].rows()]
    with panels(name, 2) as (left, right):
        left.plot(levels, -table["mean_log10_p"], "o-", label="true annotations")
        left.plot(levels, -table["shuffled_log10_p"], "o-", label="shuffled")
        left.set(title=title, xlabel="level (modules)", ylabel="mean of −log₁₀ best p")
        trials, wins = table["trials"], table["closer_gains_more"]
        shares = right.bar(levels, (wins / trials).fill_nan(0))
        right.bar_label(shares, [f"{a} of {b}" for a, b in zip(wins, trials, strict=True)])
        right.axhline(0.5, color="0.4", linestyle=":")
        right.set(title="Sign test", xlabel="level (modules)", ylim=(0, 1.1))
        right.set_ylabel("share won by the closer pair")


def dip() -> None:
    path = inputs.data_file("yeast/dip_core_20170205.mitab25.txt.gz")
    network = read_network(path, organism="yeast", interaction="physical", largest_component=True)
    aliases = inputs.data_file("yeast/dip_uniprot_to_orf.tsv")
    go = io.read_annotations(inputs.data_file(GAF), inputs.data_file(OBO), aliases=aliases)
    known = match(network, go)
    processes = np.flatnonzero(known.terms["category"] == PROCESS)
    known = known._replace(terms=known.terms[processes], node_terms=known.node_terms[:, processes])
    _against_function("dip", "DIP core, GO processes", network, known)


def _subsystems(model: Path) -> Annotations:
    """A metabolite belongs to the subsystem of each reaction that it takes part in."""
    members = defaultdict(set)
    for reaction in json.loads(gzip.decompress(model.read_bytes()))["reactions"]:
        if subsystem := reaction.get("subsystem"):
            members[subsystem].update(reaction["metabolites"])
    return Annotations.from_sets(members)


def metabolism() -> None:
    model = inputs.data_file("metabolic/ijr904.json.gz")
    network = read_network(model, largest_component=True)
    known = match(network, _subsystems(model))
    _against_function("metabolism", "E. coli iJR904, subsystems", network, known)


def social() -> None:
    cases = {"karate": inputs.karate(), "football": inputs.football()}
    rows, amis = [], defaultdict(list)
    for name, (network, groups) in cases.items():
        for method in ("Pyramabs", "Strata"):
            found = build(network, method.lower())
            amis[method].append(metrics.ami(found, groups))
            rows.append([name, len(set(groups.values())), method, shape(found), amis[method][-1]])
    print_table(["network", "known groups", "method", "modules by level", "AMI"], rows)
    with panels("social") as (axes,):
        grouped_bars(axes, list(cases), amis)
        axes.set(ylabel="AMI at the best level", title="Against the factions and the conferences")
