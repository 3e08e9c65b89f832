import shutil

import polars as pl
import pytest

import netpyramid
from tests.annotated import OBO, gaf_row, write
from tests.strategies import ring_of_cliques

BUILD = ("build", "net.tsv", "--method", "pyramabs")
COLUMNS = "module term name overlap module_size term_size background fold p_value q_value"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Six cliques, as a network and as a result in `out`, and annotations for three of them."""
    monkeypatch.chdir(tmp_path)
    path = write(tmp_path, "net.tsv", *(f"n{a}\tn{b}" for a, b in ring_of_cliques(6, 6)))
    labels = {f"n{i}": i // 6 for i in range(36)}
    pyramid = netpyramid.Pyramid.from_labels(netpyramid.read_network(path), [labels])
    netpyramid.save(pyramid, "out/pyramid.zip")
    write(tmp_path, "go.obo", OBO)
    write(tmp_path, "a.gaf", *(gaf_row(f"n{i}", 5 if i < 6 else 4) for i in range(1, 12)))
    write(tmp_path, "b.gmt", "\t".join(["third", "", *(f"n{i}" for i in range(12, 18))]))


def table(path):
    return pl.read_csv(path, separator="\t")


@pytest.mark.parametrize(
    "words",
    [
        "--annotations a.gaf b.gmt --ontology go.obo",
        "--annotations=a.gaf b.gmt --ontology go.obo",
        "--annotations a.gaf --ontology go.obo --annotations b.gmt",
    ],
)
def test_build_takes_several_annotation_files(cli, words):
    status, _, notes = cli(*BUILD, *words.split(), "-o", "new", "--no-report")
    assert status == 0
    assert netpyramid.load("new").network.links().equals(netpyramid.load("out").network.links())
    assert set(table("new/modules.tsv")["name"]) >= {"piece", "regulated", "third"}
    assert "Background: all nodes of the network (36)" in notes
    assert "  regulated\n" in notes


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("build --annotations a.gaf net.tsv -o new", "Put the network first"),
        ("build net.tsv --annotations a.gaf net.tsv -o new", "looks like a network"),
        ("build net.tsv --annotations absent.gaf -o new", "absent.gaf"),
        ("build net.tsv --ontology go.obo -o new", "--annotations"),
        ("enrich out", "--annotations"),
        ("enrich nowhere --annotations a.gaf", "nowhere"),
        ("compare out b.gmt -o b.gmt", "would replace"),
        ("check out --annotations b.gmt -o out/pyramid.zip", "would replace"),
    ],
)
def test_mistakes_stop_before_the_work(cli, tmp_path, words, message):
    status, _, notes = cli(*words.split())
    assert (status, message in notes) == (2, True)
    assert not list(tmp_path.glob("*/*.tsv"))


def test_enrich_rewrites_the_result(cli, tmp_path):
    assert cli("enrich", "--annotations", "a.gaf", "out", "--ontology", "go.obo")[0] == 0
    assert table("out/enrichment.tsv").columns[:10] == COLUMNS.split()
    assert table("out/functions.tsv")["node", "name"].row(0) == ("n0", "piece")
    assert table("out/symbols.tsv").row(0) == ("n1", "n1sym")
    assert not (tmp_path / "out/report.html").exists()
    record = netpyramid.load("out").provenance["enrichment"]
    assert [file["name"] for file in record["inputs"]] == ["a.gaf", "go.obo"]
    assert (record["background_size"], record["matched"], record["fdr"]) == (36, 11, 0.05)
    assert "IPI" in record["evidence"]
    assert "6 modules × 2 terms" in record["correction"]

    assert cli("enrich", "out/pyramid.zip", "--annotations", "b.gmt")[0] == 0
    assert set(netpyramid.load("out").names) == {"third", None}


def test_enrich_leaves_the_neighbours_of_a_renamed_archive_alone(cli):
    shutil.copy("out/pyramid.zip", "out/old.zip")
    status, _, notes = cli("enrich", "out/old.zip", "--annotations", "b.gmt")
    assert (status, "folder of its own" in notes) == (2, True)


def test_check_prints_levels_and_writes_links(cli):
    status, printed, _ = cli("check", "out", "--annotations", "a.gaf", "b.gmt", "-o", "links.tsv")
    assert status == 0
    assert table(printed.encode())["level", "modules"].rows() == [(1, 6)]
    assert len(table("links.tsv")["p_decrease_ratio"]) == 6


@pytest.mark.parametrize(("other", "groups"), [("out", 6), ("out/pyramid.zip", 6), ("b.gmt", 1)])
def test_compare_takes_a_result_or_known_groups(cli, other, groups):
    status, printed, _ = cli("compare", "out", other, "-o", "matches.tsv")
    assert status == 0
    assert table(printed.encode())["groups", "recovery"].row(0) == (groups, 1)
    assert table("matches.tsv")["jaccard"].sum() == groups
