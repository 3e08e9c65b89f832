"""Each export, read back by a reader that is not ours."""

import csv
import json

import networkx as nx
import openpyxl
import pytest
from Bio import Phylo
from hypothesis import given, settings
from ndex2.cx2 import RawCX2NetworkFactory

import netpyramid
from netpyramid import InputError, Network, Pyramid
from netpyramid.io import export
from netpyramid.io.exports import network_tables, workbook
from tests.pyramids import AWKWARD, MARKUP, annotated, member_sets, pyramids

FORMATS = ("cx2", "graphml", "gmt", "newick", "hidef", "xlsx")
few = settings(max_examples=12)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("exports")


def read_cx2(path):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    document = json.loads(path.read_text(encoding="utf-8"), parse_constant=refuse)
    aspects = {name: elements for part in document[1:] for name, elements in part.items()}
    assert document[0] == {"CXVersion": "2.0", "hasFragments": False}
    assert document[-1] == {"status": [{"error": "", "success": True}]}
    assert all(len(aspects[m["name"]]) == m["elementCount"] for m in aspects["metaData"])
    types = {"string": str, "integer": int, "double": float, "boolean": bool, "list_of_long": list}
    for aspect in ("nodes", "edges"):
        declared = aspects["attributeDeclarations"][0][aspect]
        for element in aspects[aspect]:
            assert all(type(v) is types[declared[key]["d"]] for key, v in element["v"].items())
    return RawCX2NetworkFactory().get_cx2network(document)


def check_cx2(pyramid, folder):
    export(pyramid, folder / "p.cx2")
    hierarchy = read_cx2(folder / "p.cx2")
    network = read_cx2(folder / hierarchy.get_network_attributes()["HCX::interactionNetworkName"])
    names = {i: node["v"]["name"] for i, node in network.get_nodes().items()}
    links = [(names[e["s"]], names[e["t"]], e["v"]["weight"]) for e in network.get_edges().values()]
    assert links == pyramid.network.links().rows()
    modules = {i: node["v"] for i, node in hierarchy.get_nodes().items()}
    found = {m["module"]: {names[i] for i in m["HCX::members"]} for m in modules.values()}
    assert found == member_sets(pyramid) | {"root": set(pyramid.network.nodes)}
    assert [m["module"] for m in modules.values() if m["HCX::isRoot"]] == ["root"]
    nesting = [(modules[e["t"]], modules[e["s"]]) for e in hierarchy.get_edges().values()]
    parents = pyramid.modules().select("module", "parent").fill_null("root").rows()
    assert [(child["module"], parent["module"]) for child, parent in nesting] == parents


def check_graphml(pyramid, folder):
    graph = nx.read_graphml(*export(pyramid, folder / "p.graphml"))
    graph = nx.relabel_nodes(graph, dict(graph.nodes(data="name")))
    assert graph.is_directed() == pyramid.network.directed
    assert sorted(graph.edges(data="weight")) == sorted(pyramid.network.links().rows())
    levels = pyramid.membership().columns[1:]
    rows = [(node, *map(values.get, levels)) for node, values in graph.nodes(data=True)]
    assert rows == pyramid.membership().rows()


def check_gmt(pyramid, folder):
    with export(pyramid, folder / "p.gmt")[0].open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert {module: set(members) for module, _, *members in rows} == member_sets(pyramid)


def check_newick(pyramid, folder):
    with export(pyramid, folder / "p.nwk")[0].open(encoding="utf-8") as file:
        tree = Phylo.read(file, "newick")
    found = {c.name: {leaf.name for leaf in c.get_terminals()} for c in tree.get_nonterminals()}
    assert found == member_sets(pyramid) | {"root": set(pyramid.network.nodes)}
    assert {tree.distance(leaf) for leaf in tree.get_terminals()} == {pyramid.n_levels + 1}


def check_xlsx(pyramid, folder):
    book = openpyxl.load_workbook(*export(pyramid, folder / "p.xlsx"))
    for name, table in {"modules": pyramid.modules(), "membership": pyramid.membership()}.items():
        assert [row[: table.width] for row in book[name].values] == [
            tuple(table.columns),
            *table.rows(),
        ]
    assert {(c.data_type, c.number_format) for c in book["membership"]["A"][1:]} == {("s", "@")}
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]


def check_hidef(pyramid, folder):
    edges, nodes = export(pyramid, folder / "p", "hidef")
    rows = [line.split("\t") for line in nodes.read_text(encoding="utf-8").splitlines()]
    members = {name: set(listed.split(" ")) for name, _, listed, _ in rows}
    assert list(members.values()) == [set(pyramid.network.nodes), *member_sets(pyramid).values()]
    assert [int(row[1]) for row in rows] == [len(names) for names in members.values()]
    tree = nx.read_edgelist(edges, create_using=nx.DiGraph, data=[("type", str)])
    tree.add_node("Cluster0-0")
    assert nx.is_arborescence(tree)
    assert set(tree) == set(members)
    assert all(members[child] < members[parent] for parent, child in tree.edges)


ANY_NAME = [check_cx2, check_graphml, check_gmt, check_newick, check_xlsx]


@pytest.mark.parametrize("check", [*ANY_NAME, check_hidef])
@few
@given(pyramid=pyramids())
def test_any_pyramid_reads_back(check, folder, pyramid):
    check(pyramid, folder)


@pytest.mark.parametrize("check", ANY_NAME)
def test_awkward_names_stay_text(check, tmp_path, monkeypatch):
    monkeypatch.setattr(network_tables, "ROWS_AT_ONCE", 4)
    check(annotated([*AWKWARD, "{=A1}", '"q"', "<r>x</r>", "http://example.org"]), tmp_path)


def test_graphml_carries_symbols_module_names_and_layers(tmp_path):
    graph = nx.read_graphml(*export(annotated(), tmp_path / "p.graphml"))
    assert graph.nodes["n12"] == {
        **{"name": "G12", "symbol": "Rpn1", "label": "Rpn1"},
        **{"level_1": "M5", "level_1_name": "proteasome", "level_2": "M2"},
    }
    layers = {"<a>": Network.from_links("x", "y", [2]), "b": Network.from_links("x", "y", [3])}
    flat = Pyramid.from_labels(Network.from_layers(layers), [])
    graph = nx.read_graphml(*export(flat, tmp_path / "p.graphml"))
    assert [(v["layer"], v["weight"]) for *_, v in graph.edges(data=True)] == [("<a>", 2), ("b", 3)]


def test_cx2_links_to_the_network_by_uuid_when_given_one(tmp_path):
    export(annotated(), tmp_path / "p.cx2", network_uuid="0f3a")
    about = read_cx2(tmp_path / "p.cx2").get_network_attributes()
    assert about["HCX::interactionNetworkUUID"] == "0f3a"
    assert about["ndexSchema"] == "hierarchy_v0.1"
    assert "HCX::interactionNetworkName" not in about


@pytest.mark.parametrize(
    ("format", "name"),
    [("hidef", MARKUP), ("gmt", "a\tb"), ("newick", "a\nb"), ("graphml", "a\x01b")],
)
def test_a_name_that_the_format_cannot_hold_is_refused(format, name, tmp_path):
    with pytest.raises(InputError, match="cannot hold") as refusal:
        export(annotated([name]), tmp_path / "p", format)
    assert repr(name) in str(refusal.value)
    assert not list(tmp_path.iterdir())


def test_the_workbook_says_which_tables_do_not_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 21)
    book = openpyxl.load_workbook(*export(annotated(), tmp_path / "p.xlsx"))
    assert "membership" not in book
    assert "leaves out membership" in book["methods"]["A3"].value
    assert book["enrichment"]["C2"].value == "translation"


@pytest.mark.parametrize("format", FORMATS)
def test_the_command_writes_and_names_its_files(format, cli, tmp_path):
    netpyramid.save(annotated(), tmp_path / "pyramid.zip")
    status, _, said = cli("export", tmp_path, "--format", format, "-o", tmp_path / "out" / "p")
    written = list((tmp_path / "out").iterdir())
    assert status == 0
    assert len(written) == (2 if format in ("cx2", "hidef") else 1)
    assert all(str(path) in said for path in written)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--format", "pdf", "-o", "x"], "no format 'pdf'. Choose a format from cx2"),
        (["-o", "x.txt"], "x.txt names no format"),
        (["--format", "gmt", "-o", "pyramid.zip"], "belongs to the result"),
        (["-o", "x.gmt", "--network-uuid", "1"], "Only the cx2"),
    ],
)
def test_the_command_refuses_with_a_reason(options, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    netpyramid.save(annotated(), "pyramid.zip")
    status, _, said = cli("export", ".", *options)
    assert status == 2
    assert message in said
    assert netpyramid.load(".").n_modules == 6
