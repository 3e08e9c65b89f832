"""Notes, tables and progress bars on standard error."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Column, Table

from netpyramid import _run

# Markup is off because users' names must print as they are.
console = Console(stderr=True, markup=False, highlight=False, emoji=False)


def say(text: str) -> None:
    console.print(text, soft_wrap=True)


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 0) -> None:
    """Print a table whose first `left` columns are text and the rest figures."""
    columns = [Column(h, justify="left" if i < left else "right") for i, h in enumerate(header)]
    table = Table(*columns, box=None, header_style="bold")
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row))
    console.print(table)


@contextmanager
def reporting() -> Iterator[None]:
    """Show the library's notes and, on a terminal, its progress."""
    notes, bars = _Notes(), _Bars()
    _run.log.addHandler(notes)
    _run.log.setLevel(logging.INFO)
    token = _run.watcher.set(bars if console.is_terminal else None)
    try:
        yield
    finally:
        _run.watcher.reset(token)
        _run.log.removeHandler(notes)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class _Bars:
    def __init__(self) -> None:
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        self._progress = Progress(*columns, console=console, transient=True, redirect_stdout=False)

    def begin(self, title: str, total: float | None) -> int:
        self._progress.start()
        return self._progress.add_task(title, total=total)

    def advance(self, task: int, amount: float) -> None:
        self._progress.advance(TaskID(task), amount)

    def end(self, task: int) -> None:
        self._progress.remove_task(TaskID(task))
        if not self._progress.tasks:
            self._progress.stop()
