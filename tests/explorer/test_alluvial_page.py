"""The page for modules through time, in a real browser."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

from netpyramid.explorer import show_history, write_history
from tests.histories import history
from tests.pyramids import MARKUP

ROWS = ["aaaabbb", "aaabbbb", "aaa bbb", "aaa.bbb", "aaaaaaa"]


@pytest.fixture
def explore(visit, tmp_path):
    def open_page(made):
        write_history(made, tmp_path / "report.html")
        return visit(tmp_path / "report.html")

    return open_page


def search(page, words):
    page.get_by_role("searchbox").fill(words)
    page.get_by_role("searchbox").press("Enter")


def test_choosing_a_node_shows_its_path(explore):
    page = explore(history(ROWS, symbols=pl.Series([None] * 3 + ["CDC28"] + [None] * 3)))
    search(page, "cdc28")
    expect(page.locator("#panel li")).to_have_text(["T10", "T21", "absent2", "in no track3", "T14"])
    stops = page.eval_on_selector_all(".path circle", "all => all.map(c => +c.getAttribute('cy'))")
    lanes = page.eval_on_selector_all(
        "#stage text[y]", "all => all.map(t => [t.textContent, t.getAttribute('y') - 4])"
    )
    assert stops == pytest.approx([dict(lanes)[lane] for lane in ("T1", "T2", "no track", "T1")])
    page.keyboard.press("Escape")
    expect(page.locator(".path")).to_have_count(0)


def test_a_track_leads_to_its_members_and_events(explore):
    page = explore(history(ROWS))
    page.locator(".lane", has_text="T2").click()
    expect(page.locator("#tooltip")).to_contain_text("T2: 3 members at 2")
    expect(page.locator("#panel")).to_contain_text("0 – 3 · 3 to 4 members")
    expect(page.locator("#panel li").last).to_contain_text("T2 merges into T1")
    page.get_by_role("button", name="3", exact=True).click()
    expect(page.locator("#panel h2")).to_have_text("3")


def test_a_minor_track_appears_when_it_is_needed(explore):
    labels = np.tile(np.arange(100) // 2, (2, 1))
    page = explore(replace(history(["." * 100] * 2), labels=labels))
    expect(page.locator(".lane")).to_have_count(40)
    search(page, "99")
    expect(page.locator(".lane")).to_have_count(41)
    expect(page.locator(".path circle").first).to_be_in_viewport()
    page.get_by_role("button", name="All tracks").click()
    expect(page.locator(".lane")).to_have_count(50)


def test_names_stay_text_on_the_page_and_in_the_saved_drawing(explore):
    made = history(["aab", "aab"], [MARKUP, "x", "y"], names=("<b>bold</b>", None))
    page = explore(made)
    search(page, MARKUP)
    expect(page.locator("#panel h2")).to_have_text(MARKUP)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save SVG").click()
    assert "T1 <b>bold</b>" in ElementTree.parse(download.value.path()).getroot().itertext()
    assert "<b>" not in show_history(made)._repr_html_()


def test_no_tracks(explore):
    page = explore(history(["...", "   "]))
    expect(page.locator("#caption")).to_contain_text("no tracks")
    search(page, "1")
    expect(page.locator(".path circle")).to_have_count(1)
