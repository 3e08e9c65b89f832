"""Enrichment beside goatools, and function prediction beside a vote of neighbours.

python -m benchmarks.enrichment [agreement] [null] [prediction] [names] [speed]
"""

import contextlib
import gzip
import io
import logging
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import netpyramid
from benchmarks.inputs import YEAST, data_file, yeast
from benchmarks.timing import NETPYRAMID, print_table, process, side_by_side
from netpyramid import Pyramid, adjacency
from netpyramid.annotations import COMPONENT, PROCESS, Annotations
from netpyramid.enrichment import annotate, enrich, match, propose_functions
from netpyramid.enrichment.matching import Matched
from netpyramid.io import read_go

OBO, GAF = "yeast/go-basic.obo.gz", "yeast/gene_association.sgd.gz"
SLIM = "yeast/go_slim_mapping.tab.gz"
HIDDEN, SPLITS, PERMUTATIONS = 0.2, 5, 20
PEER_SECONDS = 60


@cache
def pyramid_of(name: str) -> Pyramid:
    return netpyramid.build(yeast(name))


@cache
def go() -> Annotations:
    return read_go(data_file(OBO), data_file(GAF))


@contextlib.contextmanager
def unpacked() -> Iterator[tuple[Path, Path]]:
    """The ontology and the annotations as goatools needs them: plain, with a version line."""
    with tempfile.TemporaryDirectory() as folder:
        obo, gaf = Path(folder, "go.obo"), Path(folder, "sgd.gaf")
        obo.write_bytes(gzip.decompress(data_file(OBO).read_bytes()))
        gaf.write_bytes(b"!gaf-version: 2.0\n" + gzip.decompress(data_file(GAF).read_bytes()))
        yield obo, gaf


def goatools_study(obo: Path, gaf: Path, nodes: tuple[str, ...]) -> Any:
    """goatools set as we are. It matches no names, so symbols and synonyms are joined here."""
    from goatools.anno.gaf_reader import GafReader
    from goatools.go_enrichment import GOEnrichmentStudy
    from goatools.obo_parser import GODag

    with contextlib.redirect_stdout(io.StringIO()):
        dag = GODag(str(obo), optional_attrs={"relationship", "replaced_by"}, prt=None)
        rows = GafReader(str(gaf), prt=None).associations
        terms, by_symbol, by_synonym = defaultdict(set), defaultdict(set), defaultdict(set)
        for row in rows:
            by_symbol[row.DB_Symbol.upper()].add(row.DB_ID)
            for synonym in row.DB_Synonym:
                by_synonym[synonym.upper()].add(row.DB_ID)
            counts = "NOT" not in row.Qualifier and row.GO_ID in dag
            if counts and row.Evidence_Code not in ("ND", "IPI", "IGI", "HGI"):
                terms[row.DB_ID].add(dag[row.GO_ID].item_id)
        genes = by_synonym | by_symbol
        found = {node: genes.get(node.upper(), ()) for node in nodes}
        known = {node: set(terms[min(ids)]) for node, ids in found.items() if len(ids) == 1}
        settings = {"relationships": {"part_of"}, "alternative": "greater", "log": None}
        return GOEnrichmentStudy(nodes, known, dag, methods=["fdr_bh"], **settings)


def agreement() -> None:
    from scipy.stats import hypergeom

    rows = []
    for name in ("Collins", "BioGRID"):
        pyramid = pyramid_of(name)
        table = enrich(pyramid, go(), fdr=1)
        counts = ["overlap", "background", "term_size", "module_size"]
        distinct = table.unique(counts).filter(pl.col("p_value") > 1e-300)
        k, *sizes = (distinct[column].to_numpy() for column in counts)
        scipy_error = np.abs(distinct["p_value"].to_numpy() / hypergeom.sf(k - 1, *sizes) - 1).max()
        with unpacked() as files:
            study = goatools_study(*files, pyramid.network.nodes)
        errors, one_sided = [], 0
        for module in pyramid.modules()["module"].gather_every(max(pyramid.n_modules // 25, 1)):
            results = study.run_study(pyramid.members(module), prt=None)
            theirs = {r.GO: r.p_uncorrected for r in results if r.study_count}
            ours = dict(table.filter(module=module).select("term", "p_value").rows())
            one_sided += len(ours.keys() ^ theirs.keys())
            errors += [abs(ours[t] / theirs[t] - 1) for t in ours if theirs.get(t, 0) > 1e-300]
        rows.append((name, len(distinct), scipy_error, len(errors), max(errors), one_sided))
    header = ("network", "distinct tests", "largest relative error, SciPy (must: 1e-9)")
    print_table((*header, "tests run in goatools", "largest relative error", "in one only"), rows)


def null() -> None:
    rows = []
    for name in YEAST:
        pyramid = pyramid_of(name)
        matched = match(pyramid.network, go())
        enriched = []
        for seed in range(PERMUTATIONS):
            order = np.random.default_rng(seed).permutation(pyramid.network.n_nodes)
            shuffled = matched._replace(node_terms=matched.node_terms[order])
            enriched.append(enrich(pyramid, shuffled)["module"].n_unique())
        real = enrich(pyramid, matched)["module"].n_unique()
        rows.append((name, pyramid.n_modules, real, np.mean(enriched), np.count_nonzero(enriched)))
    permuted = ("enriched with names permuted, mean", f"permutations of {PERMUTATIONS} with any")
    print_table(("network", "modules", "enriched", *permuted), rows)


def slim(aspect: str) -> Annotations:
    """SGD's GO slim terms of one aspect, as a flat vocabulary."""
    sets = defaultdict(set)
    with gzip.open(data_file(SLIM), "rt") as lines:
        for orf, _, _, its_aspect, term, *_ in (line.split("\t") for line in lines):
            if its_aspect == aspect and term not in (
                PROCESS,
                COMPONENT,
                "other",
                "not_yet_annotated",
            ):
                sets[term].add(orf)
    return Annotations.from_sets(sets)


def hide(matched: Matched, seed: int) -> tuple[np.ndarray, Matched]:
    """A fifth of the annotated nodes, and the annotations without theirs."""
    annotated = np.flatnonzero(matched.background("annotated"))
    hidden = np.random.default_rng(seed).choice(annotated, int(HIDDEN * len(annotated)), False)
    shown = matched.node_terms.multiply(~np.isin(np.arange(len(matched.nodes)), hidden)[:, None])
    shown = shown.tocsr()
    shown.eliminate_zeros()
    return hidden, matched._replace(node_terms=shown)


def majority(
    pyramid: Pyramid, shown: Matched, hidden: np.ndarray, weighted: bool
) -> dict[int, int]:
    """Each node's commonest term among its neighbours. A tie goes to the commoner overall."""
    links = adjacency.to_matrix(pyramid.network.adjacency)[hidden]
    votes = ((links if weighted else links.sign()) @ shown.node_terms).toarray()
    best = (votes + 1e-9 * shown.node_terms.sum(axis=0)).argmax(axis=1)
    return dict(zip(hidden, best, strict=True))


def proposals(pyramid: Pyramid, shown: Matched, hidden: np.ndarray, least: float) -> pl.DataFrame:
    table = propose_functions(pyramid, shown, least)
    numbers = shown.terms.select("term").with_row_index("number")
    table = table.with_columns(at=pyramid.network.positions(table["node"])).join(numbers, "term")
    return table.filter(pl.col("at").is_in(hidden))


def accuracy(matched: Matched, guesses: Mapping[int, int], hidden: np.ndarray) -> float:
    """The share of hidden nodes that have the term guessed."""
    return float(matched.node_terms[list(guesses), list(guesses.values())].sum() / len(hidden))


def prediction() -> None:
    rows = []
    for title, known in (("process", slim("P")), ("location", slim("C"))):
        for name in YEAST:
            pyramid = pyramid_of(name)
            matched, scores = match(pyramid.network, known), []
            for seed in range(SPLITS):
                hidden, shown = hide(matched, seed)
                ours = dict(proposals(pyramid, shown, hidden, 0).select("at", "number").rows())
                # As in the majority vote, a node without voters gets the commonest term.
                ours = dict.fromkeys(hidden, shown.node_terms.sum(axis=0).argmax()) | ours
                votes = [majority(pyramid, shown, hidden, weighted) for weighted in (False, True)]
                scores.append([accuracy(matched, guess, hidden) for guess in (ours, *votes)])
            rows.append((title, name, *np.mean(scores, axis=0)))
    print_table(("GO slim", "network", "ours", "majority vote", "weighted majority vote"), rows)

    made, right, sizes = Counter(), Counter(), defaultdict(list)
    for name in YEAST:
        pyramid = pyramid_of(name)
        matched = match(pyramid.network, go())
        hidden, shown = hide(matched, 0)
        table = proposals(pyramid, shown, hidden, 0.3)
        hits = matched.node_terms[table["at"].to_list(), table["number"].to_list()]
        for confidence, hit, term in zip(table["confidence"], hits, table["number"], strict=True):
            band = max(edge for edge in (0.3, 0.5, 0.7, 0.9) if edge <= confidence)
            made[band], right[band] = made[band] + 1, right[band] + hit
            sizes[band].append(matched.terms["genes"][term])
    print_table(
        ("all of GO: confidence from", "proposals", "share right", "median genes of the term"),
        ((b, made[b], right[b] / made[b], int(np.median(sizes[b]))) for b in sorted(made)),
    )


def names() -> None:
    modules = annotate(pyramid_of("Collins"), go()).modules().head(30)
    print_table(
        ("module", "parent", "size", "name"), modules["module", "parent", "size", "name"].rows()
    )


def speed() -> None:
    pyramid = pyramid_of("BioGRID")
    modules = pyramid.modules()["module"]
    with unpacked() as (obo, gaf):
        ours = side_by_side({"enrich": lambda: enrich(pyramid, read_go(obo, gaf))})["enrich"]
        netpyramid.save(pyramid, result := obo.parent / "out" / "pyramid.zip")
        options = ("--annotations", gaf, "--ontology", obo)
        command = process(NETPYRAMID, "enrich", result.parent, *options, repeats=2).seconds
        start, done = time.perf_counter(), 0
        study = goatools_study(obo, gaf, pyramid.network.nodes)
        while done < len(modules) and time.perf_counter() - start < PEER_SECONDS:
            study.run_study(pyramid.members(modules[done]), prt=None)
            done += 1
        peer = time.perf_counter() - start
    # goatools is stopped in time, so the ratios are lower bounds unless it did every module.
    print_table(
        (
            "BioGRID against all of GO",
            "modules done",
            "seconds",
            "times as fast, at least (must: 10)",
        ),
        [
            ("goatools", done, peer, None),
            ("library, files to table", len(modules), ours, peer / ours),
            (
                "`netpyramid enrich`, with names and proposals",
                len(modules),
                command,
                peer / command,
            ),
        ],
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    parts = {part.__name__: part for part in (agreement, null, prediction, names, speed)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
