"""Reading a file to a network, beside pandas plus igraph: `python -m benchmarks.reading`."""

import gzip
import shutil
import sys
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.inputs import CACHE
from benchmarks.timing import print_table, process, side_by_side
from netpyramid import read_network

OURS = "import sys, netpyramid; netpyramid.read_network(sys.argv[1])"
# Factorising first spares igraph from looking up each name.
PEER = """
import sys, igraph, pandas
def read(path):
    named = "string" in path
    table = pandas.read_csv(path, sep=" " if named else "\\t", header=0 if named else None)
    codes, names = pandas.factorize(pandas.concat([table.iloc[:, 0], table.iloc[:, 1]]))
    graph = igraph.Graph(len(names), codes.reshape(2, -1).T)
    graph.vs["name"] = names.tolist()
    if table.shape[1] > 2:
        graph.es["weight"] = table.iloc[:, 2].tolist()
    return graph.simplify(combine_edges="max")
"""


def string_file(rows: int) -> Path:
    """Like STRING's human download: 20,000 proteins, each pair both ways, by first protein."""
    path = CACHE / f"string-{rows}.txt"
    if not path.exists():
        random = np.random.default_rng(0)
        ids = pl.Series([f"9606.ENSP{i:011}" for i in random.permutation(20_000)])
        a, b = random.integers(len(ids), size=(2, rows // 2))
        scores = random.integers(150, 1000, rows // 2)
        sources, targets = np.concatenate([a, b]), np.concatenate([b, a])
        order = np.argsort(sources, kind="stable")
        columns = {
            "protein1": ids.gather(sources[order]),
            "protein2": ids.gather(targets[order]),
            "combined_score": np.tile(scores, 2)[order],
        }
        pl.DataFrame(columns).write_csv(path, separator=" ")
    return path


def numbered_file(rows: int, *, weighted: bool = False) -> Path:
    path = CACHE / f"{'weighted' if weighted else 'pairs'}-{rows}.tsv"
    if not path.exists():
        random = np.random.default_rng(0)
        columns = dict(zip("ab", random.integers(rows // 10, size=(2, rows)), strict=True))
        weights = {"w": random.random(rows).round(4) + 0.0001} if weighted else {}
        table = pl.DataFrame(columns | weights)
        table.write_csv(path, separator="\t", include_header=False, float_precision=4)
    return path


def gzipped(plain: Path) -> Path:
    path = plain.with_name(f"{plain.name}.gz")
    if not path.exists():
        with plain.open("rb") as text, gzip.open(path, "wb", compresslevel=1) as packed:
            shutil.copyfileobj(text, packed)
    return path


def in_process(path: Path) -> list[object]:
    peer = {}
    exec(PEER, peer)
    jobs = {"ours": lambda: read_network(path), "peer": lambda: peer["read"](str(path))}
    seconds = side_by_side(jobs)
    return [path.name, seconds["ours"], seconds["peer"], seconds["peer"] / seconds["ours"]]


def whole_process(path: Path) -> list[object]:
    ours = process(sys.executable, "-c", OURS, path)
    peer = process(sys.executable, "-c", f"{PEER}read(sys.argv[1])", path)
    return [path.name, *ours, *peer, peer.seconds / ours.seconds]


def speed() -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    million, large = numbered_file(10**6), string_file(10**7)
    files = [million, gzipped(million), numbered_file(10**6, weighted=True), string_file(10**6)]
    print("\nA million rows, libraries loaded:")
    print_table(("file", "ours, s", "pandas + igraph, s", "times as fast"), map(in_process, files))
    print("\nTen million rows, the whole process. Must: twice as fast, in under 2,000 MB.")
    print_table(
        ("file", "ours, s", "ours, MB", "pandas + igraph, s", "their MB", "times as fast"),
        map(whole_process, [large, gzipped(large)]),
    )


if __name__ == "__main__":
    speed()
