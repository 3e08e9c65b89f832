import subprocess
import sys

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from netpyramid import InputError, Network, read_network

ROWS = [(0, 1, 0.5), (1, 2, 2.0), (2, 3, 1.0), (3, 4, 1.0)]
COLUMNS = dict(zip(("source", "target", "weight"), zip(*ROWS, strict=True), strict=True))
EXPECTED = Network.from_links(*COLUMNS.values())
GRAPH = nx.Graph((a, b, {"weight": w}) for a, b, w in ROWS)
MATRIX = nx.to_numpy_array(GRAPH)

OBJECTS = {
    "rows": ROWS,
    "rows with attributes": list(GRAPH.edges(data=True)),
    "Network": EXPECTED,
    "NetworkX": GRAPH,
    "NetworkX multigraph": nx.MultiGraph(GRAPH),
    "igraph": igraph.Graph.TupleList([(str(a), str(b), w) for a, b, w in ROWS[::-1]], weights=True),
    "SciPy": sparse.csr_array(MATRIX),
    "NumPy matrix": MATRIX,
    "NumPy rows": np.array(ROWS),
    "pandas": pd.DataFrame(COLUMNS),
    "pandas, square": pd.DataFrame({**COLUMNS, "time": range(4)}),
    "pandas, no header": pd.DataFrame(ROWS),
    "pandas, categories": pd.DataFrame(COLUMNS).astype({"source": "category", "target": "string"}),
    "pandas matrix": nx.to_pandas_adjacency(GRAPH),
    "Polars": pl.DataFrame(COLUMNS),
    "Polars, lazy": pl.LazyFrame(COLUMNS),
    "Polars matrix": pl.DataFrame(MATRIX, list("01234")),
}


@pytest.mark.parametrize("kind", OBJECTS)
def test_each_kind_of_object_gives_the_same_network(kind):
    assert read_network(OBJECTS[kind]) == EXPECTED


def test_graphs_keep_direction_and_isolated_nodes():
    graph = nx.DiGraph([("b", "a")])
    graph.add_node("z")
    assert read_network(graph) == Network.from_links("b", "a", nodes="z", directed=True)
    assert not read_network(graph, directed=False).directed
    assert read_network(igraph.Graph(3, [(1, 0)], directed=True)).links().rows() == [("1", "0", 1)]


def test_an_attribute_can_be_the_weight():
    graph = nx.Graph([(0, 1, {"strength": 2, "flow": 3})])
    assert read_network(graph, weight="flow").links().rows() == [("0", "1", 3)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"from": ["a", None], "to": ["b", "c"]}), "row 2: A link needs two names"),
        ([("a", "b", 1), ("b", "c", float("nan"))], "row 2: The weight"),
        (np.ones((2, 5)), "--two-mode"),
        (sparse.eye(2, dtype=complex), "real numbers"),
        (pl.DataFrame(), "no rows"),
        ([], "nothing to read"),
        (7, "Cannot read a network from this int"),
    ],
)
def test_unusable_objects(data, message):
    with pytest.raises(InputError, match=message):
        read_network(data)


def test_reading_a_file_loads_no_heavy_library(write):
    code = (
        "import sys, netpyramid; netpyramid.read_network(sys.argv[1]);"
        "print({'numba', 'pandas', 'networkx', 'igraph'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code, write("A B")], capture_output=True, text=True)
    assert run.stdout == "set()\n"
