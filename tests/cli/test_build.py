import os
import random
import signal
import subprocess
import sys

import pytest

from benchmarks.timing import NETPYRAMID
from netpyramid import generators, load
from netpyramid.methods import METHODS
from tests.strategies import ring_of_cliques

TABLES = ("membership.tsv", "modules.tsv", "links.tsv", "overlaps.tsv")


def write(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    )


@pytest.fixture
def cliques(tmp_path):
    return write(tmp_path / "cliques.tsv", [*ring_of_cliques(5, 6), ("loop", "loop")])


def test_demo_writes_the_documented_files(cli, tmp_path):
    status, out, err = cli("demo", "-o", tmp_path)
    assert (status, out) == (0, "")
    assert "tree F): 1.00" in err
    headers = [(tmp_path / name).read_text().split("\n")[0].split("\t") for name in TABLES]
    assert headers[0] == ["node", "level_1", "level_2", "level_3"]
    assert headers[1][:6] == ["module", "level", "parent", "size", "q_value", "name"]
    assert headers[2][:4] == ["level", "source", "target", "weight"]
    assert headers[3] == ["node", "module", "strength"]
    assert set(contents(tmp_path)) == {*TABLES, "pyramid.zip", "report.html", "methods.md"}


def test_the_thread_limit_reaches_polars(cliques):
    code = "import sys; from netpyramid.cli.main import run; run(sys.argv[1:]); import polars; "
    arguments = "stats", cliques, "--threads", 3
    assert python(code + "print(polars.thread_pool_size())", *arguments).stdout.endswith("3\n")


@pytest.mark.parametrize("method", METHODS)
def test_shuffled_rows_give_identical_tables(cli, tmp_path, method):
    network = generators.planted(4, 12, 0.6, 0.04).network
    rows = [*network.links().rows(), *((f"r{i}", f"r{(i + 1) % 12}", 1.0) for i in range(12))]
    shuffled = [(b, a, w) for a, b, w in random.Random(0).sample(rows, len(rows))]
    results = []
    for threads, listed in enumerate([rows, shuffled], 1):
        path, folder = write(tmp_path / "links.txt", listed), tmp_path / str(threads)
        assert cli("build", path, "-o", folder, "--method", method, "--threads", threads)[0] == 0
        results.append([(folder / name).read_bytes() for name in TABLES])
    assert results[0] == results[1]


def test_a_node_with_only_a_self_link_is_listed_in_no_module(cli, cliques, tmp_path):
    cli("build", cliques, "-o", tmp_path / "out")
    assert (tmp_path / "out/membership.tsv").read_text().endswith("loop\t\n")


@pytest.mark.parametrize(
    "text", ["", "A\tB\t1\nC\n", "A\tB\t1\nB\tC\t-2\n", "A\tB\t1\nB\tC\tnan\n"]
)
def test_bad_input_leaves_the_earlier_result_whole(cli, cliques, tmp_path, text):
    folder, bad = tmp_path / "out", tmp_path / "bad.tsv"
    cli("build", cliques, "-o", folder)
    before = contents(folder)
    bad.write_text(text)
    status, _, err = cli("build", bad, "-o", folder)
    assert status == 2
    assert "bad.tsv" in err
    assert contents(folder) == before


def test_an_unwritable_folder_is_refused(cli, cliques):
    status, _, err = cli("build", cliques, "-o", cliques / "out")
    assert status == 2
    assert "Cannot write to" in err


def test_the_users_own_files_are_never_replaced(cli, cliques, tmp_path):
    (tmp_path / "links.tsv").write_text("mine")
    assert cli("build", cliques, "-o", tmp_path)[0] == 2
    assert (tmp_path / "links.tsv").read_text() == "mine"


def test_a_new_result_removes_the_last_ones_files(cli, cliques, tmp_path):
    cli("build", cliques, "-o", tmp_path / "out", "--method", "pyramabs")
    cli("build", cliques, "-o", tmp_path / "out", "--no-report")
    assert set(contents(tmp_path / "out")) == {*TABLES, "pyramid.zip", "methods.md"}
    assert load(tmp_path / "out").provenance["method"] == "strata"


def test_help_and_import_load_nothing_heavy():
    code = "import sys, netpyramid.cli.main as m; m.run(['build', '--help']); print(*sys.modules)"
    loaded = set(python(code).stdout.split())
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "polars", "scipy", "matplotlib", "distributed"}


def test_another_process_and_hash_seed_give_the_same_tables_without_compiling(
    cli, cliques, tmp_path
):
    cli("build", cliques, "-o", tmp_path / "here")
    code = "from netpyramid.cli.main import main; main()"
    run = python(code, "build", cliques, "-o", tmp_path / "there", PYTHONHASHSEED="77")
    assert contents(tmp_path / "here") == contents(tmp_path / "there")
    assert "ompiling" not in run.stderr


def test_the_first_run_says_why_it_is_slow(tmp_path):
    code = "import numpy; from netpyramid._kernels.draws import draw; draw(numpy.array([1]))"
    first, second = (python(code, NETPYRAMID_CACHE=str(tmp_path)).stderr for _ in range(2))
    assert "First run: compiling" in first
    assert second == ""
    (tmp_path / "file").touch()
    assert "writable folder" in python(code, NETPYRAMID_CACHE=str(tmp_path / "file")).stderr


def test_ctrl_c_exits_130_and_leaves_the_earlier_result_whole(cli, cliques, tmp_path):
    folder = tmp_path / "out"
    cli("build", cliques, "-o", folder)
    before = contents(folder)
    large = write(tmp_path / "large.tsv", generators.noise(50_000, 400_000).links().rows())
    command = [NETPYRAMID, "build", large, "-o", folder]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr.readline().startswith("Read")
        child.send_signal(signal.SIGINT)
        assert child.wait() == 130
        assert "Traceback" not in child.stderr.read()
    assert contents(folder) == before


def test_ctrl_c_in_the_library_leaves_no_thread_working():
    code = """
import os, signal, sys, threading, netpyramid
network = netpyramid.generators.noise(50_000, 400_000)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    while True:
        netpyramid.build(network, threads=2)
except KeyboardInterrupt:
    frames = sys._current_frames().values()
    print(sum("netpyramid" + os.sep in frame.f_code.co_filename for frame in frames))
"""
    assert python(code).stdout == "0\n"
