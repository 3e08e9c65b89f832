import json

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netpyramid import InputError, Network, read_network
from tests.strategies import networks

WRITERS = {
    "gml": nx.write_gml,
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "net": nx.write_pajek,
}
NODES = "<node id='a'/><node id='b'/>"
SAMPLES = [
    'graph [ node [ id 1 label "a" ] node [ id 2 ] edge [ source 1 target 2 value 1 ] ]',
    '*Vertices 2 \n 1 "a" \n *Arcs \n 1 2 0.5 \n *Matrix \n 0 1 \n 1 0',
    f"<graphml> <graph> {NODES} <edge source='a' target='b' /> </graph> </graphml>",
    '[ {"nodes": [ {"@id": 1 } , {"@id": 2 } ] , "edges": [ {"@id": 1 , "s": 1 , "t": 2 } ] } ]',
    '{"metabolites": [ {"id": "a" } ] , "reactions": [ {"id": 1 , "metabolites": {"a": -1 , "b": 1 } } ] }',  # noqa: E501
    "%%MatrixMarket matrix coordinate real general \n 2 2 1 \n 1 2 0.5",
]


@pytest.mark.parametrize("kind", WRITERS)
@given(network=st.booleans().flatmap(lambda directed: networks(6, directed)))
def test_what_networkx_writes_reads_back(write, kind, network):
    graph = nx.DiGraph() if network.directed else nx.Graph()
    name = "β &<{}>".format
    graph.add_nodes_from(map(name, network.nodes))
    graph.add_weighted_edges_from((name(a), name(b), w) for a, b, w in network.links().rows())
    path = write("")
    WRITERS[kind](graph, path)
    sources, targets, weights = network.pairs()
    names = list(map(name, network.nodes))
    expected = Network.from_indices(names, sources, targets, weights, directed=network.directed)
    assert read_network(path, directed=network.directed) == expected


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
@given(data=st.data())
def test_a_damaged_file_gives_a_network_or_a_message(read, sample, data):
    tokens = sample.split(" ")
    at = data.draw(st.integers(1, len(tokens) - 1))
    tokens[at] = data.draw(st.sampled_from(["", "null", "-1", "[]", '"x"', "9" * 30, *tokens]))
    try:
        outcome = read(" ".join(tokens)).provenance["inputs"][0]["name"]
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith("net.txt")


@given(st.dictionaries(st.sampled_from("ABC"), st.lists(st.sampled_from("BCD")), min_size=1))
def test_sif_rows_have_any_number_of_targets(read, rows):
    lines = [" ".join([a, "pp", *ends] if ends else [a]) for a, ends in rows.items()]
    pairs = [(a, b) for a, ends in rows.items() for b in ends]
    expected = Network.from_links([a for a, _ in pairs], [b for _, b in pairs], nodes=rows)
    assert read("; ".join(lines), "net.sif") == expected


def test_sif_with_tabs_types_and_a_lone_node(read):
    network = read("a b\tpp\tc; a b\tpd\tc; Z", "net.sif")
    assert (network.nodes, list(network.layers)) == (("Z", "a b", "c"), ["pd", "pp"])
    with pytest.raises(InputError, match=r"line 2: .*--input-format table"):
        read("A pp B; A B", "net.sif")


def test_gml_as_found(read):
    network = read(
        'Creator "x"\ngraph\n[ # comment\n node [ id 1 label "β-cat" ] node [ id 2 ]\n'
        'node [ id x label "R&regulator" graphics [ id 1 ] ]\n'
        "edge [ source 1 target 2 value 1e-05 ] edge [ source 2 target 1 value 1e-06 ] ]"
    )
    assert network.nodes == ("2", "R&regulator", "β-cat")
    assert network.links().rows() == [("2", "β-cat", 1e-5)]
    assert network.provenance["rows"]["merged"] == 1


def test_nodes_with_one_label_stay_apart(read):
    network = read('graph [ node [ id 1 label "ATP" ] node [ id 2 label "ATP" ] ]')
    assert network.nodes == ("ATP (1)", "ATP (2)")


def test_pajek_sections(read):
    text = '*vertices 5; 1 "a b" 0.1 0.2; *Arcs; 2 1 3 c Red; *Edgeslist; 3 1 4'
    expected = [("2", "a b", 3), ("3", "4", 1), ("3", "a b", 1), ("4", "3", 1), ("a b", "3", 1)]
    network = read(text, directed=True)
    assert (network.n_nodes, network.links().rows()) == (5, expected)
    assert read("*Vertices 3 1; *Matrix; 0 2").links().rows() == [("1", "3", 2)]


def test_graphml_defaults_and_declared_encoding(read):
    text = (
        "<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><edge source='a' target='é'/>"
        "<node id='a'><graph><node id='é'/></graph></node></graph>"
        "<key id='w' for='edge' attr.name='weight'><default>2.5</default></key></graphml>"
    )
    assert read(text.encode("latin-1")).links().rows() == [("a", "é", 2.5)]


def test_cx_and_cx2(read):
    first = [
        {"nodes": [{"@id": 0, "n": "A"}]},
        {"nodes": [{"@id": 5, "n": "B"}]},
        {"edges": [{"@id": 7, "s": 0, "t": 5, "i": "pp"}]},
        {"edgeAttributes": [{"po": 7, "n": "weight", "v": "0.5"}]},
    ]
    declared = {"nodes": {"name": {"a": "n"}}, "edges": {"weight": {"v": 0.5}}}
    second = [
        {"CXVersion": "2.0"},
        {"attributeDeclarations": [declared]},
        {"nodes": [{"id": 0, "v": {"n": "A"}}, {"id": 5, "v": {"n": "B"}}]},
        {"edges": [{"id": 7, "s": 0, "t": 5}]},
    ]
    expected = Network.from_links("A", "B", [0.5])
    assert read(json.dumps(first)) == read(json.dumps(second)) == expected


def test_cobra_leaves_out_currency_and_biomass(read):
    model = {
        "metabolites": [
            {"id": "glc_c"},
            {"id": "g6p_c"},
            {"id": "atp_c"},
            {"id": "s1", "name": "ADP"},
        ],
        "reactions": [
            {"id": "HEX", "metabolites": {"glc_c": -1, "atp_c": -1, "g6p_c": 1, "s1": 1}},
            {"id": "BIOMASS_x", "metabolites": {"g6p_c": -1, "glc_c": 1}},
        ],
    }
    network = read(json.dumps(model), directed=True)
    assert network == Network.from_links(["glc_c"], ["g6p_c"], directed=True)
    assert network.provenance["rows"]["dropped"] == {
        "biomass reaction": 1,
        "currency metabolite": 3,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph [ node [ id 1 ]; edge [ source 1 target 9 ] ]", "line 2: The edge names node '9'"),
        ("graph [ node [ id 1 ]; edge [ source 1 target 1 value -1 ] ]", "line 2: .*negative"),
        ("graph [; node [ id 1", "line 2: .*never closed"),
        ("graph [" + " a [" * 200, "nest deeper than the limit of 100"),
        ("<graphml>" + "<a>" * 200, "nest deeper than the limit of 100"),
        ("[" * 5000, "nests deeper"),
        ('<!DOCTYPE g [<!ENTITY a "aaaa">]><graphml>&a;</graphml>', "declares an XML entity"),
        ("<graphml>; <graph>", "line 2: The XML is damaged"),
        ("<graphml><graph><hyperedge/></graph></graphml>", "hyperedge"),
        ("*Vertices 1000000000", "declares 1,000,000,000 nodes"),
        ("*Vertices 2; *Edges; 1 3", "line 3: '3' is not a vertex from 1 to 2"),
        ('[{"edges": [{"@id": 1}]}]', "An entry is missing"),
    ],
    ids=range(12),
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
