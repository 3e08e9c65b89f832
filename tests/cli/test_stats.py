import json
import zipfile

import pytest

from netpyramid import generators, save
from netpyramid.metrics import structure

TWO_TRIANGLES = "A B\nB C\nA C\nD E\nE F\nD F\nC D\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "links.txt").write_text(TWO_TRIANGLES)
    return tmp_path / "links.txt"


def test_table(cli, file):
    status, table, _ = cli("stats", file)
    rows = [" ".join(line.split()) for line in table.splitlines()]
    assert status == 0
    assert rows[:4] == [
        "Network observed random",
        "nodes 6 6",
        "links 7 7",
        "links per node 1.17 1.17",
    ]
    assert rows[-1].startswith("clustering coefficient 0.778 ")


def test_json_is_alone_on_standard_output_and_has_the_provenance(cli, file):
    found = json.loads(cli("stats", file, "--json")[1])
    assert (found["nodes"], found["links"], found["diameter"]) == (6, 7, 3)
    assert found["mean_path_length"] == pytest.approx(1.8)
    assert found["random"]["links"] == 7
    assert {"rows", "inputs"} <= found.keys()


def test_a_zipped_network_is_not_taken_for_a_result(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        archive.writestr("links.txt", TWO_TRIANGLES)
    assert json.loads(cli("stats", tmp_path / "download.zip", "--json")[1])["links"] == 7


@pytest.mark.parametrize("name", ["", "pyramid.zip"])
def test_a_result_gets_a_table_for_each_level(cli, tmp_path, name):
    save(generators.nested(), tmp_path / "pyramid.zip")
    levels = json.loads(cli("stats", tmp_path / name, "--json")[1])["levels"]
    assert [(level["level"], level["nodes"]) for level in levels] == [(1, 64), (2, 16), (3, 4)]
    assert (levels[-1]["links"], levels[-1]["diameter"]) == (6, 1)
    assert "Level 3" in cli("stats", tmp_path / name)[1]


def test_sampling_is_announced(cli, tmp_path, monkeypatch):
    for limit in ("EXACT_PATHS", "SAMPLED_PATHS"):
        monkeypatch.setattr(structure, limit, 0)
    (tmp_path / "path.txt").write_text("".join(f"n{i} n{i + 1}\n" for i in range(200)))
    table = cli("stats", tmp_path / "path.txt")[1]
    assert ">= 200" in table
    assert "sampled from 64 nodes" in table


@pytest.mark.parametrize("name", ["", "missing.txt"])
def test_nothing_to_read(cli, tmp_path, name):
    status, printed, message = cli("stats", tmp_path / name)
    assert (status, printed) == (2, "")
    assert message.startswith("Error: ")
