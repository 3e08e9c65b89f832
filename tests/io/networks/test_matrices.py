import numpy as np
import pytest
from hypothesis import given

from netpyramid import InputError, Network, adjacency, read_network
from tests.strategies import networks

MARKET = "%%MatrixMarket matrix coordinate real"


@given(networks(7, directed=True))
def test_a_labelled_matrix_reads_back(read, network):
    matrix = adjacency.to_matrix(network.adjacency).toarray()
    lines = [
        ",".join([name, *map(repr, row.tolist())])
        for name, row in zip(network.nodes, matrix, strict=True)
    ]
    text = "\n".join([",".join(["", *network.nodes]), *reversed(lines)])
    assert read(text, directed=True) == network


@pytest.mark.parametrize(
    "text",
    [
        "gene,A,B,C; A,0,1,0; B,1,0,2.5; C,0,2.5,0",
        "A B C; A 0 1 0; B 1 0 2.5; C 0 2.5 0",
        ";A;B;C\nA\nB;1\nC;0;2,5",
    ],
)
def test_the_halves_of_a_matrix_are_one_set_of_links(read, text):
    assert read(text, repeats="sum") == Network.from_links("AB", "BC", [1, 2.5])


def test_correlations(read):
    text = ",A,B,C; A,1,0.9,-0.8; B,0.9,1,0.1; C,-0.8,0.1,1"
    with pytest.raises(InputError, match=r"line 2: .*negative"):
        read(text)
    assert read(text, min_weight=0.5).links().rows() == [("A", "B", 0.9)]
    assert read(text, min_weight=0.5, negative="absolute").n_links == 2
    with pytest.raises(InputError, match=r"run from -0\.8 to 0\.9"):
        read(text, min_weight=0.95)


def test_a_large_full_matrix_gets_a_cutoff_to_try():
    matrix = np.broadcast_to(np.linspace(0, 1, 3000), (3000, 3000))
    with pytest.raises(InputError, match=r"--min-weight 0\.99 keeps about 1%"):
        read_network(matrix)
    assert 0.009 < read_network(matrix, min_weight=0.99, directed=True).n_links / 3000**2 < 0.011


def test_two_mode_table(read):
    text = "plant,bee,fly,moth; rose,1,0,2; lily,0,1,0"
    with pytest.raises(InputError, match=r"--two-mode.*correlations"):
        read(text)
    links = [("bee", "rose", 1), ("fly", "lily", 1), ("moth", "rose", 2)]
    assert read(text, two_mode=True).links().rows() == links
    numbered = read(",1,2; 1,5,0", two_mode=True, unweighted=True)
    assert numbered.links().rows() == [("1", "1 (row)", 1)]


def test_matrix_market(read):
    network = read(f"{MARKET} symmetric; % note; 4 4 2; 2 1 0.5; 3 2 2", repeats="sum")
    assert network == Network.from_links("12", "23", [0.5, 2], nodes="4")
    two_mode = read(f"{MARKET} general; 1 2 1; 1 2 3", two_mode=True)
    assert two_mode.links().rows() == [("column 2", "row 1", 3)]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("1 2 1; 1 2 3", "1 rows and 2 columns.*--two-mode"),
        ("1000000000 1000000000 1; 1 2 1", "declares 1,000,000,000 nodes"),
        ("9 9 1000000000; 1 2 1", "declares 1,000,000,000 entries"),
        ("2 2 1; 1 3 1", "Line 3"),
        ("2 2 1; 1 2 1,5", "line 3: .*decimal point"),
    ],
)
def test_matrix_market_refusals(read, rest, message):
    with pytest.raises(InputError, match=message):
        read(f"{MARKET} general; {rest}")
