"""The report in a real browser. `visit` also fails a test on any error or network request."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.stats import hypergeom

from netpyramid import Network, Pyramid
from netpyramid.explorer import contents, show, write_html
from netpyramid.generators import noise, planted
from netpyramid.pyramid import Links, Overlaps
from tests.pyramids import AWKWARD, MARKUP, annotated, slow_start


@pytest.fixture
def explore(visit, tmp_path):
    def open_report(pyramid, **options):
        write_html(pyramid, tmp_path / "report.html", **options)
        return settled(visit(tmp_path / "report.html"))

    return open_report


def settled(page):
    page.wait_for_selector('#stage[aria-busy="false"]')
    return page


def search(page, words):
    page.get_by_role("combobox").fill(words)
    page.get_by_role("combobox").press("Enter")
    return settled(page)


def shapes(page, key_start):
    """The shapes on the stage whose key starts so, with their attributes."""
    found = settled(page).eval_on_selector_all(
        "#stage > g > *", "all => all.map(({painted: p}) => ({key: p.key, ...p.attributes}))"
    )
    return [shape for shape in found if shape["key"].startswith(key_start)]


def click(page, key):
    (spot,) = [shape for shape in shapes(page, key) if shape["key"] == key]
    page.locator("#stage").click(position={"x": spot["cx"], "y": spot["cy"]})


def link_count(page, level):
    return sum(path["d"].count("M") for path in shapes(page, f"links {level} "))


def listed(page, title):
    section = page.locator("section", has=page.get_by_role("heading", name=title))
    return [text.split("\n")[:2] for text in section.locator(".row, .chip").all_inner_texts()]


def trail(page):
    return page.locator(".crumb").all_inner_texts()


def test_the_pyramid_stacks_levels_and_switches_between_backbone_and_all_links(explore):
    page = explore(annotated())
    halves, cliques, nodes = (shapes(page, start) for start in ("2 M", "1 M", "0 node"))
    assert (len(halves), len(cliques), len(nodes)) == (2, 4, 21)
    assert halves[0]["cy"] < cliques[0]["cy"] < nodes[0]["cy"]
    assert (halves[0]["r"] / cliques[0]["r"]) ** 2 == pytest.approx(2, rel=0.03)
    assert sum(path["d"].count("M") for path in shapes(page, "up 1")) == 4
    assert link_count(page, 1) == 3
    page.get_by_role("button", name="All links").click()
    assert link_count(page, 1) == 4
    page.get_by_role("button", name="1", exact=True).click()
    assert not shapes(page, "1 M")


def test_a_module_shows_its_details_and_copies_its_members(explore):
    pyramid = annotated()
    guest = Overlaps(np.array([12]), np.array([2]), np.array([0.4]))
    page = explore(replace(pyramid, overlapping=guest))
    click(page, "1 M3")
    expect(page.locator("h2")).to_have_text("ribosome")
    assert page.locator(".figures b").all_inner_texts() == ["5", "4.1e-4", "0.85"]
    assert listed(page, "Top terms") == [["ribosome", "q 2.5e-8"], ["translation", "q 0.012"]]
    assert listed(page, "Closest modules") == [["M6", "3.5"], ["M4", "0.5"]]
    assert listed(page, "Also belong here") == [["Rpn1"]]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy members").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert sorted(copied.split("\n")) == pyramid.members("M3")


def test_a_methods_own_links_and_backbone_are_the_ones_shown(explore):
    own = Links(np.array([1, 1]), np.array([2, 2]), np.array([4, 5]), np.array([0.25, 0.125]))
    tree = Links(*(column[:1] for column in own))
    page = explore(replace(annotated(), own_links=own, backbone_links=tree))
    assert link_count(page, 1) == 1
    assert listed(search(page, "M3"), "Closest") == [["proteasome", "0.25"], ["M6", "0.125"]]


def test_search_finds_nodes_symbols_modules_and_terms(explore):
    page = explore(annotated())
    titles = {"g07": "G07", "rpn": "Rpn1", "G12": "Rpn1", "m4": "M4", "GO:0000002": "translation"}
    for words, title in titles.items():
        expect(search(page, words).locator("h2")).to_have_text(title)
    assert listed(page, "Enriched in") == [["ribosome", "q 0.012"]]
    expect(search(page, "zzz").locator("#results")).to_have_text("Nothing matches.")


def test_the_map_zooms_to_the_nodes_and_the_trail_leads_back(explore):
    page = explore(annotated())
    page.get_by_role("button", name="Map").click()
    before = shapes(page, "M5")[0]["r"]
    for _ in range(2):
        click(page, "M5")
    assert trail(page) == ["Whole network", "M2", "proteasome"]
    assert shapes(page, "M5")[0]["r"] > 2 * before
    assert link_count(page, "M5") == 10
    assert {"G10", "Rpn1"} <= set(page.locator("#stage text").all_text_contents())
    page.locator(".crumb").first.click()
    assert shapes(page, "M5")[0]["r"] == before
    half = shapes(page, "M2")[0]
    page.locator("#stage").hover(position={"x": half["cx"], "y": half["cy"]})
    page.mouse.wheel(0, -700)
    expect(page.locator(".crumb").nth(1)).to_have_text("M2")


def test_the_keyboard_reaches_a_node_and_returns(explore):
    page = explore(annotated())
    for key in ("m", "ArrowRight", "ArrowRight", "Enter", "ArrowLeft", "Enter", "ArrowRight"):
        page.keyboard.press(key)
    assert trail(page) == ["Whole network", "M2", "M6"]
    expect(page.locator("h2")).to_have_text("G15")
    for _ in range(3):
        page.keyboard.press("Escape")
    assert trail(page) == ["Whole network"]


def test_a_pasted_list_is_tested_in_every_module(explore):
    page = explore(annotated(["D-glucose 6, phosphate"]))
    page.get_by_role("button", name="Gene list").click()
    page.locator("#gene-list").fill('g10, "G11" rpn1;G12\r\nG13\tTP53\nD-glucose 6, phosphate')
    page.get_by_role("button", name="Locate").click()
    expect(page.get_by_role("status")).to_contain_text("Found 5 nodes")
    expect(page.locator("section", has_text="Not found")).to_contain_text("TP53")
    name, q = listed(page, "Where they gather")[0]
    assert name == "proteasome"
    assert float(q[2:]) == pytest.approx(6 * hypergeom.sf(3, 21, 5, 5), rel=0.01)
    assert len(shapes(page, "mark 0 node")) == 5


def test_names_stay_text_in_the_page_and_the_saved_svg(explore):
    pyramid = annotated([*AWKWARD, "a\x01b"])
    network = pyramid.network.with_provenance({"inputs": [{"name": f"</title>{MARKUP}"}]})
    page = explore(replace(pyramid, network=network))
    assert page.title() == f"</title>{MARKUP}"
    with page.expect_download() as download:
        page.get_by_role("button", name="Save SVG").click()
    saved = ElementTree.parse(download.value.path()).getroot()
    tags = {element.tag.split("}")[1] for element in saved.iter()}
    assert tags == {"svg", "g", "rect", "ellipse", "path", "circle", "text"}
    assert {"=1+1", "<!--<script>", "a\ufffdb"} <= set(saved.itertext())
    fills = {element.get("fill", "none") for element in saved.iter()}
    assert "#0072b2" in fills
    assert all(fill == "none" or fill.startswith(("#", "rgb(")) for fill in fills)
    for name in AWKWARD[:3]:
        expect(search(page, name).locator("h2")).to_have_text(name)
    assert page.locator("img").count() == 0


def test_dark_follows_the_system_until_the_button_is_pressed(explore):
    page = explore(annotated())
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 22, 29)")
    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_results_with_no_modules_or_one_level_look_intended(explore):
    page = explore(Pyramid.from_labels(noise(30, 60), []))
    expect(page.locator("h2")).to_have_text("No modules found")
    expect(page.get_by_role("button", name="Pyramid")).to_be_hidden()
    assert len(shapes(page, "node")) == 30
    page = explore(planted(3, 5, 1, 0))
    assert len(shapes(page, "plane")) == 2
    expect(page.locator("#panel")).to_contain_text("give annotations")


def test_a_tall_pyramid_opens_on_levels_that_differ(explore):
    page = explore(slow_start())
    assert page.locator('.level[aria-pressed="true"]').all_inner_texts() == ["1", "5", "7"]
    expect(page.locator("#caption")).to_contain_text("leaves out 4 levels")


def test_a_large_result_says_what_it_leaves_out_and_every_node_can_be_reached(explore, monkeypatch):
    monkeypatch.setattr(contents, "MAX_LINKS", 1000)
    monkeypatch.setattr(contents, "MAX_MODULE_LINKS", 100)
    chain = Network.from_indices(2000, np.arange(1999), np.arange(1, 2000))
    page = explore(Pyramid.from_labels(chain, [np.arange(2000) // 2]))
    expect(page.locator("#caption")).to_contain_text("This view leaves out smaller modules")
    expect(page.locator("#panel")).to_contain_text("1,000 of the 1,999 links between nodes")
    expect(page.locator("#panel")).to_contain_text("100 of the 999 links between modules")
    page.keyboard.press("m")
    assert listed(search(page, "1999"), "Linked to") == [["1998"]]
    assert trail(page)[1:] == ["850 smaller modules", "142 modules", "M1000"]


def test_the_notebook_view_runs_in_its_frame(visit, tmp_path):
    cell = show(annotated(AWKWARD))._repr_html_()
    (tmp_path / "cell.html").write_text(f'<meta charset="utf-8">{cell}', encoding="utf-8")
    frame = visit(tmp_path / "cell.html").frames[1]
    expect(search(settled(frame), "=1+1").locator("h2")).to_have_text("=1+1")
