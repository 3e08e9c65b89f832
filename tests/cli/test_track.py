import numpy as np
import polars as pl
import pytest

from netpyramid import load
from netpyramid.generators import scripted

APART = np.arange(36) // 9
SNAPSHOTS = scripted([APART, APART, APART.clip(1)], 0.9, 0.02)


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / f"day{day}.tsv" for day in (1, 2, 10)]
    for path, snapshot in zip(paths, SNAPSHOTS, strict=True):
        snapshot.links().drop("weight").write_csv(path, separator="\t")
    return paths


def table(path):
    return pl.read_csv(path, separator="\t", infer_schema=False)


def test_files_as_a_shell_lists_them_give_named_tracks_and_a_pyramid_each(cli, files, tmp_path):
    out, terms = tmp_path / "out", tmp_path / "terms.gmt"
    terms.write_text("last nine\t\t" + "\t".join(map(str, range(27, 36))))
    status, _, said = cli("track", *sorted(files), "-o", out, "--annotations", terms)
    assert status == 0
    assert "Found 4 tracks, with 1 merge." in said
    assert table(out / "tracks.tsv").rows()[::36] == [(str(t), "0", "T1") for t in range(3)]
    assert table(out / "events.tsv").rows() == [("2", "merge", "T2", "T1", None, "9")]
    assert table(out / "summary.tsv")["name"].to_list() == [None, None, None, "last nine"]
    assert table(out / "times.tsv")["label"].to_list() == [path.name for path in files]
    assert "T4 last nine" in load(out / table(out / "times.tsv")["pyramid"][2]).names
    assert "day10.tsv" in (out / "methods.md").read_text()
    assert "T4 last nine" in (out / "alluvial.svg").read_text()

    (out / "notes.txt").write_text("mine")
    assert cli("track", *files[:2], "-o", out, "--no-report", "--times", "0,2.5")[0] == 0
    assert {path.name for path in out.iterdir()} == {
        *(f"{name}.tsv" for name in ("tracks", "events", "summary", "times")),
        *("pyramid-0.zip", "pyramid-1.zip", "methods.md", "history.json", "notes.txt"),
    }
    assert table(out / "times.tsv")["time"].to_list() == ["0.0", "2.5"]


def test_one_file_with_dates(cli, tmp_path):
    days = ["2024-03-01 09:10", "2024-03-01 10:59", "2024-03-02 09:00"]
    rows = [
        one.links().with_columns(at=pl.lit(at)) for one, at in zip(SNAPSHOTS, days, strict=True)
    ]
    pl.concat(rows).write_csv(tmp_path / "all.csv")
    options = ("--time-column", "at", "--window", "1h", "-o", tmp_path)
    assert cli("track", tmp_path / "all.csv", *options)[0] == 0
    assert table(tmp_path / "events.tsv").row(0)[:2] == ("2024-03-02 09:00:00", "merge")


def test_a_network_with_expression(cli, files, tmp_path):
    rows = [(node, 1, int(node >= 9), 1) for node in range(36)]
    pl.DataFrame(rows, ["gene", "a", "b", "c"], orient="row").write_csv(tmp_path / "genes.csv")
    options = ("--expression", tmp_path / "genes.csv", "-o", tmp_path, "--no-report")
    assert cli("track", files[0], *options)[0] == 0
    assert table(tmp_path / "events.tsv")["event"].to_list() == ["pause", "resume"]


def test_only_empty_snapshots(cli, tmp_path):
    (tmp_path / "empty").touch()
    status, _, said = cli("track", tmp_path / "empty", tmp_path / "empty", "-o", tmp_path)
    assert (status, (tmp_path / "tracks.tsv").read_text()) == (0, "time\tnode\ttrack\n")
    assert "no tracks" in said


@pytest.mark.parametrize("name", ["tracks.tsv", "pyramid-7.zip", "report.html", "history.json"])
def test_a_file_of_the_user_is_never_replaced(cli, files, tmp_path, name):
    (tmp_path / name).write_text("[]")
    status, _, said = cli("track", *files, "-o", tmp_path)
    assert (status, (tmp_path / name).read_text()) == (2, "[]")
    assert "would replace" in said


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (1, [], "One file is one snapshot"),
        (2, ["--window", 3], "need --time-column"),
        (2, ["--time-column", 3], "takes one file"),
        (2, ["--active-z", 1], "needs --expression"),
        (2, ["--times", "1,2,3"], "3 times for 2 snapshots"),
        (3, ["--times", "1,x,3"], "--times, entry 2"),
    ],
)
def test_misuse(cli, files, tmp_path, count, options, message):
    status, _, said = cli("track", *files[:count], *options, "-o", tmp_path / "out")
    assert status == 2
    assert message in said
