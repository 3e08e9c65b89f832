import hashlib

from markdown_it import MarkdownIt

import netpyramid
from netpyramid import Pyramid
from netpyramid.io import methods_text
from tests.strategies import ring_of_cliques


def test_methods_md_records_how_the_result_was_made(cli, tmp_path):
    network, sets = tmp_path / "links.tsv", tmp_path / "sets.gmt"
    rows = [f"g{a}\tg{b}\t0.9\n" for a, b in ring_of_cliques(4, 5)]
    network.write_text("".join([*rows, rows[0], "g0\tg7\t0.1\n"]))
    sets.write_text("first\tna\tg0\tg1\tg2\tg3\tg4\n")
    options = ["--method", "pyramabs", "--seed", 7, "--min-weight", 0.5, "--annotations", sets]
    assert cli("build", network, "-o", tmp_path / "out", "--no-report", *options)[0] == 0
    text = (tmp_path / "out" / "methods.md").read_text(encoding="utf-8")
    facts = [
        *(hashlib.sha256(path.read_bytes()).hexdigest() for path in (network, sets)),
        f"netpyramid {netpyramid.__version__}",
        "min_weight = 0.5",
        "Of 46 rows, 44 gave links, 1 repeated",
        "20 nodes and 44 undirected",
        "threshold = 0",
        "seed 7",
        "(20) as the background",
        "Benjamini–Hochberg",
        "q ≤ 0.05",
    ]
    assert [fact for fact in facts if fact not in text] == []
    assert not (tmp_path / "out" / "report.html").exists()


def test_a_file_name_stays_text_in_markdown():
    name = "<img src=x> *a* _b_ [c](d) `e` &amp; f_g.tsv"
    network = netpyramid.Network.from_links("a", "b").with_provenance({"inputs": [{"name": name}]})
    pyramid = Pyramid.from_labels(network, [])
    parsed = MarkdownIt().parseInline(methods_text(pyramid, markdown=True))[0].children
    assert [(token.type, token.content) for token in parsed] == [("text", methods_text(pyramid))]
    assert name in methods_text(pyramid)
    assert "No module was found" in methods_text(pyramid)
