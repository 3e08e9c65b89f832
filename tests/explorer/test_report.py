"""The report as a file, without a browser."""

import subprocess
import sys

import polars as pl
import pytest

from netpyramid import InputError
from netpyramid.explorer import write_html
from tests.pyramids import AWKWARD, annotated


def test_build_writes_the_report_unless_told_not_to(cli, tmp_path):
    assert cli("demo", "-o", tmp_path, "--method", "pyramabs")[0] == 0
    assert "Mike Bostock" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert cli("demo", "-o", tmp_path, "--method", "pyramabs", "--no-report")[0] == 0
    assert not (tmp_path / "report.html").exists()
    assert (tmp_path / "methods.md").exists()


def test_no_name_reaches_the_page_as_markup(tmp_path):
    write_html(annotated(AWKWARD), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "onerror=alert(1)" in page
    assert "<img" not in page
    assert "<!--" not in page


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.drop("q_value"), "no column 'q_value'"),
        (lambda table: table.with_columns(module=pl.lit("M99")), "'M99' that this pyramid lacks"),
    ],
)
def test_a_foreign_enrichment_table_is_refused(change, message, tmp_path):
    with pytest.raises(InputError, match=message):
        write_html(annotated(), tmp_path / "r.html", change(annotated().tables["enrichment"]))


def test_writing_the_report_loads_nothing_heavy(tmp_path):
    script = (
        "import sys, netpyramid as n; n.explorer.write_html(n.generators.nested(), sys.argv[1]);"
        "print(*{'matplotlib', 'numba', 'networkx', 'xlsxwriter'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, tmp_path / "r.html"]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip() == b""
