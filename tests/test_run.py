import threading
import time

import pytest

from netpyramid._files import staged_file, staged_folder
from netpyramid._run import (
    checkpoint,
    in_parallel,
    on_spare_threads,
    random_stream,
    sharing,
    spare_threads,
)


def test_nested_work_keeps_its_order():
    def row(i):
        return in_parallel(lambda j: (i, j), range(5), 3)

    assert in_parallel(row, range(7), 4) == [[(i, j) for j in range(5)] for i in range(7)]


def test_an_error_stops_the_other_threads_and_is_raised():
    started = threading.Event()

    def work(item):
        if item == 0:
            started.wait()
            raise KeyboardInterrupt
        started.set()
        while True:
            checkpoint()

    with pytest.raises(KeyboardInterrupt):
        in_parallel(work, range(2), 2)


def test_a_task_that_ends_leaves_its_thread_to_the_other():
    both = threading.Barrier(2)

    def work(item):
        both.wait()
        at_first = spare_threads()
        both.wait()
        while item and spare_threads() == at_first:
            time.sleep(0.001)
        return at_first, item and spare_threads()

    with sharing(4):
        assert in_parallel(work, range(2), 4) == [(2, 0), (2, 4)]
    assert spare_threads() == 1


def test_work_that_began_on_one_thread_takes_up_a_freed_one():
    began, pair = threading.Event(), threading.Barrier(2, timeout=30)

    def piece(number):
        began.set()
        while not number and spare_threads() == 1:
            time.sleep(0.001)
        if number:
            pair.wait()
        return number

    def work(item):
        return on_spare_threads(piece, range(3)) if item else began.wait()

    with sharing(2):
        assert in_parallel(work, range(2), 2) == [True, [0, 1, 2]]


def test_neighbouring_seeds_share_no_stream():
    assert len({random_stream(seed, task).random() for seed in range(4) for task in range(4)}) == 16


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    def fail_midway():
        with staged_file(tmp_path / "result") as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    (tmp_path / "result").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"result": "old"}


def test_only_outdated_files_are_removed(tmp_path):
    for name in ("stale", "mine"):
        (tmp_path / name).touch()
    with staged_folder(tmp_path, outdated=["stale", "new"]) as scratch:
        (scratch / "new").touch()
    assert {path.name for path in tmp_path.iterdir()} == {"mine", "new"}
