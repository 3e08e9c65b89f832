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
FEWEST_TRIALS = 7  # With fewer, no outcome reaches p = 0.01.


def _by_level(pyramid: Pyramid, known: Matched) -> pl.DataFrame:
    """`check_levels`, beside the same with the annotations dealt to the nodes at random."""
    orders = (np.random.default_rng(seed).permutation(len(known.nodes)) for seed in range(SHUFFLES))
    dealt = (known._replace(node_terms=known.node_terms[order]) for order in orders)
    shuffled = (
        pl.concat(check_levels(pyramid, one) for one in dealt)
        .group_by("level")
        .agg(
            shuffled_log10_p=pl.col("mean_log10_p").mean(),
            shuffled_wins=pl.col("closer_gains_more").sum() / pl.col("trials").sum(),
        )
    )
    return check_levels(pyramid, known).join(shuffled, "level").sort("level").fill_nan(None)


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
        tested = table.filter(pl.col("trials") >= FEWEST_TRIALS)
        counts = [f"{level}\n({trials})" for level, trials in tested["level", "trials"].rows()]
        wins = tested["closer_gains_more"] / tested["trials"]
        grouped_bars(right, counts, {"true": wins, "shuffled": tested["shuffled_wins"]})
        right.set(title="Sign test", xlabel="level (trials)", ylim=(0, 1))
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
