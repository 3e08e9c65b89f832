"""Options that several commands share, declared once."""

import dataclasses
import functools
import inspect
import os
import sys
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from netpyramid.cluster import Cluster


def _limit_polars(threads: int | None) -> int | None:
    """Polars sizes its own pool when it is imported, which a command does after this."""
    if threads and "polars" not in sys.modules:
        os.environ["POLARS_MAX_THREADS"] = str(threads)
    return threads


Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Threads = Annotated[
    int | None,
    typer.Option(min=1, help="Threads to use.", show_default="all", callback=_limit_polars),
]
NoReport = Annotated[bool, typer.Option("--no-report", help="Do not write report.html.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run the repeats on this Dask scheduler's workers."),
]
OutputFolder = Annotated[Path, typer.Option("--output", "-o", help="Folder for the results.")]
ResultFolder = Annotated[
    Path, typer.Argument(metavar="DIR", help="A folder that `build` wrote, or its pyramid.zip.")
]


def connected(scheduler: str | None) -> AbstractContextManager[Executor | None]:
    return Cluster(scheduler) if scheduler else nullcontext()


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take dataclasses, whose annotated fields Typer then sees as its options."""
    parameters: list[inspect.Parameter] = []
    groups: dict[str, Any] = {}
    for parameter in inspect.signature(command).parameters.values():
        if dataclasses.is_dataclass(group := parameter.annotation) and isinstance(group, type):
            groups[parameter.name] = group
            parameters += inspect.signature(group).parameters.values()
        else:
            parameters.append(parameter)

    @functools.wraps(command)
    def flattened(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{f.name: values.pop(f.name) for f in dataclasses.fields(group)})
        command(**values)

    signature = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])
    flattened.__signature__ = signature  # type: ignore[attr-defined]
    flattened.__annotations__ = {p.name: p.annotation for p in parameters}
    return flattened
