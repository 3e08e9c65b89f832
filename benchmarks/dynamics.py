"""Modules through time: `python -m benchmarks.dynamics [PART...]`.

The parts are quality, events, noise, school, cycle and speed. See --help for the size of speed.
"""

import argparse
import logging
import multiprocessing
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks import inputs
from benchmarks.timing import NETPYRAMID, print_table, process
from netpyramid import Network, build, io
from netpyramid.dynamics import History, name_tracks, track
from netpyramid.enrichment import Annotations
from netpyramid.generators import drifting, lasting_noise, scripted

SEEDS = range(100, 110)
CHANGE_AT = 6


def ami(labels: np.ndarray, truth: np.ndarray) -> float:
    """Over all (node, time) pairs. A pair in no track is a group of its own."""
    alone = -1 - np.arange(labels.size)
    found = np.where(labels.ravel() >= 0, labels.ravel(), alone)
    return adjusted_mutual_info_score(truth.ravel(), found)


def multislice(snapshots: list[Network]) -> np.ndarray:
    """leidenalg's multislice modularity (Mucha et al. 2010), with its defaults."""
    import igraph
    import leidenalg

    graphs = [
        igraph.Graph(one.n_nodes, np.column_stack(one.pairs()[:2]).tolist()) for one in snapshots
    ]
    for graph in graphs:
        graph.vs["id"] = range(graph.vcount())
    kind = leidenalg.ModularityVertexPartition
    return np.array(leidenalg.find_partition_temporal(graphs, kind, seed=0)[0])


def as_edge_lists(snapshots: list[Network]) -> list[Network]:
    """A file of links cannot name a node that has none, so that node is absent."""
    return [Network.from_links(*one.links().select("source", "target")) for one in snapshots]


def quality() -> None:
    methods = {
        "track (Strata, the default)": lambda series: track(series).labels,
        "the same, from edge lists": lambda series: track(as_edge_lists(series)).labels,
        "track, DHAC": lambda series: track(series, "dhac").labels,
        "track, bandwidth 0": lambda series: track(series, bandwidth=0).labels,
        "leidenalg multislice": multislice,
    }
    cases = [drifting(seed=seed) for seed in SEEDS]

    def row(name: str) -> tuple[object, ...]:
        scores = [ami(methods[name](case.snapshots), case.groups) for case in cases]
        return name, float(np.mean(scores)), min(scores)

    print_table(("AMI on drifting groups", "mean (must: 0.95)", "worst seed"), map(row, methods))


def changes(seed: int) -> dict[str, tuple[np.ndarray, list[tuple[int, str]]]]:
    """Groups for 12 times and 200 nodes, with the events that they should give."""
    apart = np.arange(200) // 20
    joined, loose = apart.clip(1), np.where(apart == 0, -1, apart)
    shuffled = np.random.default_rng(seed).permutation(apart)

    def turning(before: np.ndarray, after: np.ndarray, length: int = 12) -> np.ndarray:
        changed = (np.arange(12) >= CHANGE_AT) & (np.arange(12) < CHANGE_AT + length)
        return np.where(changed[:, None], after, before)

    at = CHANGE_AT
    return {
        "no change": (turning(apart, apart), []),
        "merge": (turning(apart, joined), [(at, "merge")]),
        "split": (turning(joined, apart), [(at, "split")]),
        "birth": (turning(loose, apart), [(at, "birth")]),
        "death": (turning(apart, loose), [(at, "death")]),
        "all groups redrawn": (turning(apart, shuffled), [(at, "birth"), (at, "death")] * 10),
        "merge for one step": (turning(apart, joined, 1), [(at, "merge"), (at + 1, "split")]),
        "gap of two steps": (turning(apart, loose, 2), [(at, "pause"), (at + 2, "resume")]),
    }


def track_events(history: History) -> list[tuple[int, str]]:
    return sorted(history.events().filter(pl.col("event") != "move").select("time", "event").rows())


def events() -> None:
    def right(name: str, inside: float, seed: int) -> bool:
        groups, expected = changes(seed)[name]
        return track_events(track(scripted(groups, inside, 0.01, seed=seed))) == sorted(expected)

    print_table(
        ("runs of 5 with just the right events and times", "link chance 0.15", "0.3"),
        (
            (name, *(sum(right(name, p, seed) for seed in SEEDS[:5]) for p in (0.15, 0.3)))
            for name in changes(0)
        ),
    )


def noise() -> None:
    def with_tracks(renewed: float, method: str) -> int:
        series = (lasting_noise(renewed=renewed, seed=seed) for seed in SEEDS)
        return sum(track(one, method).n_tracks > 0 for one in series)

    print_table(
        ("noise: links renewed per step", "runs of 10 with a track, Strata", "DHAC"),
        ((r, with_tracks(r, "strata"), with_tracks(r, "dhac")) for r in (1.0, 0.3, 0.05, 0.0)),
    )


def school() -> None:
    """Contacts in a primary school (Stehlé et al. 2011). Times are seconds from a midnight."""
    history = track(io.read_timed(inputs.data_file("temporal/primaryschool.csv.gz"), 1, "30min"))
    lines = inputs.data_file("temporal/primaryschool_metadata.txt").read_text().splitlines()
    class_of = dict(line.split()[:2] for line in lines)
    classes = np.array([class_of[node] for node in history.nodes])
    pupil = np.char.isdigit(classes.astype("U1"))
    rows = []
    for labels, present, pyramid in zip(
        history.labels, history.present, history.pyramids, strict=True
    ):
        here, known = labels[present & pupil], classes[present & pupil]
        mix = [np.unique(known[here == one], return_counts=True) for one in set(here) - {-1}]
        pure = [(names[n.argmax()], n.max()) for names, n in mix if n.max() >= 0.9 * n.sum()]
        sources, targets, _ = pyramid.network.pairs()
        rows.append(
            {
                "between": np.mean(classes[present][sources] != classes[present][targets]),
                "ami": ami(here, known),
                "classes": (np.unique(known, return_counts=True)[1] > 2).sum(),
                "own": len({name for name, size in pure if size > 2}),
                "mixed": 1 - sum(size for _, size in pure) / len(here),
            }
        )
    # Classes take their breaks at different times, so the contacts tell them, not the clock.
    kind = (
        pl.when(pl.col("between") <= 0.15)
        .then(pl.lit("lessons (up to 15%)"))
        .when(pl.col("between") <= 0.5)
        .then(pl.lit("some classes at break"))
        .otherwise(pl.lit("lunch (over 50%)"))
    )
    parts = pl.DataFrame(rows).sort("between").group_by(kind=kind, maintain_order=True)
    print_table(
        (
            "school, by the share of links between classes",
            "half hours",
            "AMI with classes",
            "classes present",
            "with their own track",
            "pupils in mixed tracks",
        ),
        parts.agg(pl.len(), pl.exclude("between").mean()).rows(),
    )
    usual = {
        np.bincount(history.labels[:, classes == one].ravel() + 1)[1:].argmax()
        for one in set(classes[pupil])
    }
    print(f"\nThe 10 classes have {len(usual)} distinct usual tracks.")


def cycle() -> None:
    """The yeast metabolic cycle (Tu et al. 2005): three cycles of 12 time points."""
    expression = inputs.data_file("temporal/gse3431_yeast_metabolic_cycle.pcl.gz")
    history = track(io.read_expression(expression, inputs.yeast("Collins")))
    history = name_tracks(history, Annotations.from_sets(inputs.yeast_complexes()))
    random = np.random.default_rng(0)

    def periodic(sizes: np.ndarray) -> np.ndarray:
        """The share of each track's variance in size that has the cycle's period."""
        power = np.abs(np.fft.rfft(sizes, axis=0)[1:]) ** 2
        return power[2] / power.sum(axis=0).clip(1e-9)

    share = periodic(history.sizes)
    by_chance = np.array([periodic(random.permutation(history.sizes)) for _ in range(999)])
    cyclic = (by_chance >= share).sum(axis=0) < 10
    named = np.array([name is not None for name in history.names])
    print_table(
        ("cycle: tracks", "named by CYC2008", "cyclic at p ≤ 0.01", "expected by chance", "both"),
        [(len(share), named.sum(), cyclic.sum(), len(share) / 100, (named & cyclic).sum())],
    )
    shown = [one for one in np.argsort(-history.sizes.sum(axis=0)) if (cyclic & named)[one]][:8]
    print_table(
        ("largest cyclic tracks", "present at the 36 times", "variance at the period"),
        (
            (
                history.names[one],
                "`" + "".join(np.where(history.sizes[:, one], "#", ".")) + "`",
                float(share[one]),
            )
            for one in shown
        ),
    )


def _timed_peer(snapshots: list[Network], results: multiprocessing.Queue) -> None:
    results.put("started")
    start = time.perf_counter()
    labels = multislice(snapshots)
    results.put((time.perf_counter() - start, labels))


def speed(nodes: int, times: int, patience: float | None) -> None:
    import queue

    snapshots, groups = drifting(nodes, nodes // 20, times, between=2 / nodes)
    build(snapshots[0])
    track(drifting(times=3).snapshots)
    start = time.perf_counter()
    history = track(snapshots, threads=1)
    ours = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{at}.tsv" for at in range(times)]
        for snapshot, file in zip(snapshots, files, strict=True):
            snapshot.links().drop("weight").write_csv(file, separator="\t")
        command = process(NETPYRAMID, "track", *files, "-o", Path(folder) / "out")

    context = multiprocessing.get_context("spawn")
    results = context.Queue()
    peer = context.Process(target=_timed_peer, args=(snapshots, results), daemon=True)
    peer.start()
    results.get(timeout=300)
    limit = patience and patience * max(ours, command.seconds)
    try:
        seconds, labels = results.get(timeout=limit or None)
        name, score = "leidenalg multislice", _nmi(labels, groups)
    except queue.Empty:
        name, seconds, score = "leidenalg multislice, stopped unfinished", limit, None
    peer.kill()
    print_table(
        (
            f"{times} snapshots of {nodes:,} nodes",
            "seconds",
            "times as fast (must: 2)",
            "NMI",
            "MB",
        ),
        [
            (name, seconds, None, score, None),
            ("library, one thread", ours, seconds / ours, _nmi(history.labels, groups), None),
            ("`netpyramid track`", command.seconds, seconds / command.seconds, None, command[1]),
        ],
    )


def _nmi(labels: np.ndarray, truth: np.ndarray) -> float:
    """The adjustment for chance would take longer than the methods. No track is one group."""
    from sklearn.metrics import normalized_mutual_info_score

    return normalized_mutual_info_score(truth.ravel(), labels.ravel())


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    parts = {part.__name__: part for part in (quality, events, noise, school, cycle)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--nodes", type=int, default=10_000)
    parser.add_argument("--times", type=int, default=50)
    parser.add_argument(
        "--patience",
        type=float,
        default=2.5,
        help="stop leidenalg after this many times our run, which bounds the ratio; 0 waits for it",
    )
    asked = parser.parse_args()
    parts["speed"] = lambda: speed(asked.nodes, asked.times, asked.patience)
    for chosen in asked.parts or parts:
        parts[chosen]()
