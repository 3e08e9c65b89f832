"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import netpyramid
from netpyramid.cli.main import run
from tests.example_files import write_example_files

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    """Python blocks, and the `netpyramid` lines of other blocks, in the order of the page."""
    text = page.read_text(encoding="utf-8")
    for block in re.finditer(r"(?ms)^```(\w*)\n(.*?)^```|(?<=\n\n)(?:^    [^\n]*\n)+", text):
        if block[1] == "python":
            yield "python", block[2]
            continue
        for line in re.split(r"\n|&&", (block[2] or block[0]).replace("\\\n", " ")):
            if command := re.match(r" *(?:\.venv/bin/)?netpyramid (.*)", line):
                yield "command", command[1]


def anchors(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """What the pages take for granted: the input files, and results in `out` and `other_out`."""
    folder = tmp_path_factory.mktemp("examples")
    write_example_files(folder)
    assert run(["build", str(folder / "network.tsv"), "-o", str(folder / "out")]) == 0
    shutil.copytree(folder / "out", folder / "other_out")
    return folder


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_examples_run(page, files, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    # The addresses on the pages are made up. tests/test_cluster.py has real workers.
    for name in ("netpyramid.Cluster", "netpyramid.cli.options.Cluster"):
        monkeypatch.setattr(name, lambda address: ThreadPoolExecutor(2))
    pyramid = netpyramid.load("out")
    names = {"netpyramid": netpyramid, "network": pyramid.network, "pyramid": pyramid}
    for kind, code in examples(page):
        if kind == "python":
            exec(compile(code, f"<example in {page.name}>", "exec"), names)
        else:
            words = shlex.split(code, comments=True)
            expanded = [one for word in words for one in _expanded(word)]
            status, _, said = cli(*expanded)
            assert status == 0, f"netpyramid {code}\n{said}"


def _expanded(word):
    return sorted(Path().glob(word)) if "*" in word else [word]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}) |" not in readme
    ] == []
