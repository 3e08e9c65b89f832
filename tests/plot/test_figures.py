from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings

import netpyramid
from netpyramid import Network, Pyramid, plot
from netpyramid.plot import blocks
from netpyramid.plot.order import tree_order
from tests.pyramids import annotated, member_sets, pyramids, slow_start

KINDS = ("pyramid", "matrix", "network")


def marks(figure, kind):
    return [c for c in figure.axes[0].collections if type(c).__name__ == f"{kind}Collection"]


@given(pyramids())
def test_each_module_is_one_run_of_the_tree_order(pyramid):
    order, nodes = tree_order(pyramid), np.array(pyramid.network.nodes)
    runs = [order.nodes[at:][:size] for at, size in zip(order.starts, pyramid.sizes, strict=True)]
    assert [set(nodes[run]) for run in runs] == list(member_sets(pyramid).values())
    assert order.nodes[order.places].tolist() == list(range(len(nodes)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["pyramid", "network"])
@settings(max_examples=10)
@given(pyramid=pyramids())
def test_every_spot_of_any_pyramid_is_on_the_sheet(kind, pyramid):
    figure = getattr(plot, kind)(pyramid)
    spots = np.vstack([discs.get_offsets().filled(np.nan) for discs in marks(figure, "Path")])
    assert len(spots) >= pyramid.network.n_nodes
    assert ((spots > 0) & (spots < figure.get_size_inches() * 72)).all()


def test_module_area_follows_members_and_the_backbone_keeps_the_strongest_links():
    backbone, every = (plot.pyramid(annotated(), all_links=choice) for choice in (False, True))
    halves, cliques, _ = (discs.get_sizes() for discs in marks(backbone, "Path")[-3:])
    assert halves / cliques[0] == pytest.approx([2, 2])
    kept, widths = (marks(figure, "Line")[1].get_linewidths() for figure in (backbone, every))
    assert len(widths) == 4
    assert sorted(kept) == pytest.approx(sorted(widths)[1:])


def test_levels_that_barely_differ_are_not_all_drawn():
    headings = [text.get_text() for text in plot.network(slow_start()).axes[0].texts]
    assert [heading.split(": ")[1] for heading in headings] == [
        f"{count} modules" for count in (2, 4, 8, 16)
    ]


def test_the_matrix_holds_the_weights_in_tree_order(monkeypatch):
    network = Network.from_links("abd", "cda", [1, 2, 3], directed=True)
    pyramid = Pyramid.from_labels(network, [[0, 1, 0, 1]])
    cells = plot.matrix(pyramid).axes[0].images[0].get_array()
    assert cells.tolist() == [[0, 1, 0, 0], [0, 0, 0, 0], [3, 0, 0, 0], [0, 0, 2, 0]]
    monkeypatch.setattr(blocks, "MOST_CELLS", 2)
    assert plot.matrix(pyramid).axes[0].images[0].get_array().tolist() == [[1, 0], [3, 2]]


def test_the_network_is_coloured_by_the_modules_of_each_level():
    panels = marks(plot.network(annotated()), "Path")
    colours = [[tuple(colour) for colour in panel.get_facecolors()] for panel in panels]
    runs = [[panel.count(colour) for colour in dict.fromkeys(panel)] for panel in colours]
    assert runs == [[10, 10, 1], [5, 5, 5, 5, 1]]


@pytest.mark.parametrize("kind", ["pyramid", "matrix"])
def test_names_stay_text_in_svg_and_the_bytes_repeat(kind, tmp_path):
    name = "<img src=x> $\\bad{$ =1+1"
    for file in ("a.svg", "b.svg"):
        plot.save(getattr(plot, kind)(annotated([name])), tmp_path / file)
    assert name in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


@pytest.mark.parametrize(
    ("kind", "file", "start"),
    [
        ("pyramid", "f.PDF", b"%PDF"),
        ("matrix", "f.png", b"\x89PNG"),
        ("network", "f.svg", b"<?xml"),
    ],
)
def test_the_command_writes_each_kind_and_format(kind, file, start, cli, tmp_path):
    netpyramid.save(annotated(), tmp_path / "pyramid.zip")
    assert cli("figure", tmp_path, "--kind", kind, "--level", 1, "-o", tmp_path / file)[0] == 0
    assert (tmp_path / file).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "f.jpg"], "must end in .svg, .pdf or .png"),
        (["-o", "f.svg", "--level", 3], "no level 3: this pyramid has 2"),
        (["-o", "f.svg", "--kind", "matrix", "--all-links"], "only for --kind pyramid"),
    ],
)
def test_the_command_refuses_with_a_reason(options, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    netpyramid.save(annotated(), "pyramid.zip")
    status, _, said = cli("figure", ".", *options)
    assert (status, message in said) == (2, True)
