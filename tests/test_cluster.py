import os
import sys
from functools import partial

import pytest
from distributed import Client, LocalCluster, get_task_stream
from polars.testing import assert_frame_equal

from netpyramid import Cluster, InputError, build, evaluation, generators, save


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def network():
    return generators.planted(6, 15, 0.45, 0.04).network


def test_decoys_on_workers_give_the_local_pyramid(client, network):
    local, spread = build(network), build(network, executor=Cluster(client))
    assert local.n_modules > 0
    assert_frame_equal(spread.modules(), local.modules(), check_exact=True)
    assert_frame_equal(spread.membership(), local.membership())


def test_folds_on_dasks_own_executor_give_the_local_scores(client, network):
    run = partial(evaluation.held_out_links, network, "resource-allocation", splits=3)
    assert_frame_equal(run(executor=client.get_executor()).summary, run().summary)


def test_the_scheduler_option_gives_the_local_table(client, network, cli, tmp_path):
    for name, extra in {"local": [], "spread": ["--scheduler", client.scheduler.address]}.items():
        save(build(network), tmp_path / name / "pyramid.zip")
        assert cli("stability", tmp_path / name, "--replicates", 4, *extra)[0] == 0
    tables = [(tmp_path / name / "stability.tsv").read_text() for name in ("local", "spread")]
    assert tables[0] == tables[1]


def test_snapshots_on_workers_give_the_local_tracks(client, cli, tmp_path):
    apart = [node // 9 for node in range(36)]
    snapshots = generators.scripted([apart, apart, [max(group, 1) for group in apart]], 0.9, 0.02)
    files = [tmp_path / f"{at}.tsv" for at in range(3)]
    for snapshot, file in zip(snapshots, files, strict=True):
        snapshot.links().write_csv(file, separator="\t")
    assert cli("track", *files, "-o", tmp_path / "local", "--no-report")[0] == 0
    with get_task_stream(client) as ran:
        options = ("--no-report", "--scheduler", client.scheduler.address)
        assert cli("track", *files, "-o", tmp_path / "spread", *options)[0] == 0
    assert len(ran.data) > len(files)
    assert "merge" in (tmp_path / "local" / "events.tsv").read_text()
    for name in ("tracks.tsv", "events.tsv", "times.tsv"):
        assert (tmp_path / "spread" / name).read_text() == (tmp_path / "local" / name).read_text()


def test_what_tasks_share_reaches_each_worker_once(client, tmp_path):
    log = tmp_path / "arrivals"

    def arrive():
        with log.open("a") as file:
            print(os.getpid(), file=file)
        return Shared()

    class Shared:
        def __reduce__(self):
            return arrive, ()

    def work(shared, item):
        import time

        time.sleep(0.05)  # Long enough for both workers to take some.
        return os.getpid()

    workers = set(Cluster(client).map(partial(work, Shared()), range(24)))
    arrivals = log.read_text().split()
    assert len(arrivals) == len(set(arrivals)) <= 2
    assert workers <= set(map(int, arrivals))


def test_losing_a_worker_loses_nothing(client, network, tmp_path):
    marker = tmp_path / "died"

    def dying_once(network):
        if not marker.exists():
            marker.touch()
            os._exit(1)
        return build(network, threads=1)

    pyramid = build(network)
    spread = evaluation.stability(pyramid, dying_once, n=4, executor=Cluster(client))
    assert marker.exists()
    assert_frame_equal(spread, evaluation.stability(pyramid, n=4), check_exact=True)


def test_a_malformed_address_is_a_plain_error():
    with pytest.raises(InputError, match="dask scheduler"):
        Cluster("nonsense://127.0.0.1:1")


def test_without_dask_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="`cluster` extra"):
        Cluster("tcp://127.0.0.1:8786")
