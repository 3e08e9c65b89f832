"""Progress, notes, cancellation, seeds and threads."""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TYPE_CHECKING, Protocol, TypeVar

from netpyramid.errors import InputError

if TYPE_CHECKING:
    from numpy.random import Generator

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

log = logging.getLogger("netpyramid")


class Watcher(Protocol):
    """Whatever shows progress to the user."""

    def begin(self, title: str, total: float | None) -> int: ...
    def advance(self, task: int, amount: float) -> None: ...
    def end(self, task: int) -> None: ...


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_cancellations: ContextVar[tuple[threading.Event, ...]] = ContextVar("cancellations", default=())
_share: ContextVar[Callable[[], int]] = ContextVar("share", default=lambda: 1)
# Threads start on demand and are reused: starting one costs as much as a small pass.
_helpers = ThreadPoolExecutor(256, "netpyramid")


def checkpoint() -> None:
    """Call between kernel chunks: worker threads never see Ctrl-C, so they stop here."""
    if any(event.is_set() for event in _cancellations.get()):
        raise CancelledError


@contextmanager
def stage(title: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Announce a piece of work. Yields `advance(amount)`, which is also a checkpoint."""
    shown = watcher.get()
    task = shown.begin(title, total) if shown else 0

    def advance(amount: float) -> None:
        checkpoint()
        if shown:
            shown.advance(task, amount)

    try:
        yield advance
    finally:
        if shown:
            shown.end(task)


def thread_count(threads: int | None) -> int:
    """The number asked for, or else every core that this process may use."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}.")
    return threads


@contextmanager
def sharing(threads: int) -> Iterator[None]:
    """Let the work inside spread single passes over this many threads."""
    token = _share.set(lambda: threads)
    try:
        yield
    finally:
        _share.reset(token)


def spare_threads() -> int:
    """How many threads one pass may use now. A task that ends leaves its thread to the others."""
    return _share.get()()


def in_parallel(
    work: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> list[_Result]:
    """`[work(item) for item in items]` on threads. An error or Ctrl-C stops the rest."""

    tasks = list(enumerate(items))
    results: dict[int, _Result] = {}
    errors: list[BaseException] = []
    queue, cancelled = iter(tasks), threading.Event()
    whole, lanes = _share.get(), [None] * min(threads, len(tasks))

    def drain() -> None:
        _cancellations.set((*_cancellations.get(), cancelled))
        _share.set(lambda: max(whole() // len(lanes), 1))
        try:
            for position, item in queue:
                checkpoint()
                results[position] = work(item)
        except BaseException as error:
            errors.append(error)
            cancelled.set()
        del lanes[-1:]

    # The caller works too, and waits only for helpers that began, so nesting cannot deadlock.
    helpers = [_helpers.submit(copy_context().run, drain) for _ in tasks[1:threads]]
    try:
        copy_context().run(drain)
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    finally:
        cancelled.set()
    if errors:
        raise errors[0]
    return [results[position] for position, _ in tasks]


def on_spare_threads(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """As `in_parallel`. Work that starts on one thread spreads once other tasks leave theirs."""
    queue, results = deque(items), []
    while queue and spare_threads() == 1:
        checkpoint()
        results.append(work(queue.popleft()))
    return results + in_parallel(work, queue, spare_threads())


def replicate(
    work: Callable[[_Item], _Result],
    items: Iterable[_Item],
    threads: int,
    executor: Executor | None,
    title: str | None = None,
) -> list[_Result]:
    """Run independent repeats on the caller's executor, or else on threads, in the order given.

    An executor may be in other processes, so `work` must be a top-level function or a partial.
    With a `title`, one progress bar stands for them all.
    """
    tasks = list(items)
    if title is None:
        return list(executor.map(work, tasks)) if executor else in_parallel(work, tasks, threads)
    with stage(title, None if executor else len(tasks)) as advance:

        def quietly(item: _Item) -> _Result:
            context = copy_context()
            context.run(watcher.set, None)
            result = context.run(work, item)
            advance(1)
            return result

        return replicate(work if executor else quietly, tasks, threads, executor)


def random_stream(seed: int, *key: int) -> "Generator":
    """The generator for one task. Streams with different seeds or keys are independent."""
    from numpy.random import SeedSequence, default_rng

    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    return default_rng(SeedSequence(seed, spawn_key=key))
