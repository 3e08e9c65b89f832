"""Side-by-side timing, and the tables that report it."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

NETPYRAMID = str(Path(sys.executable).with_name("netpyramid"))

# A child's peak memory starts from its parent's, so a small process in between measures it.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Process(NamedTuple):
    seconds: float
    megabytes: float


def side_by_side(jobs: Mapping[str, Callable[[], object]], repeats: int = 3) -> dict[str, float]:
    """The best seconds of each job. They take turns, so a busy spell hits them alike."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(repeats):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def process(*command: object, repeats: int = 1) -> Process:
    """The best wall time of a whole command, with that run's peak memory."""
    runs = []
    for _ in range(repeats):
        run = subprocess.run(
            [sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True
        )
        if run.returncode:
            raise RuntimeError(run.stderr)
        seconds, kilobytes = map(float, run.stdout.split())
        runs.append(Process(seconds, kilobytes / 1024))
    return min(runs)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)
