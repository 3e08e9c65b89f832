"""Repeats on a Dask cluster. Needs the `cluster` extra."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from operator import call
from typing import Any, TypeVar

from netpyramid.errors import InputError

_Result = TypeVar("_Result")
_CONNECT_SECONDS = 10


class Cluster(Executor):
    """An `executor=` that sends the network once to each worker, rather than with every task.

    `scheduler` is a Dask scheduler's address, or a `distributed.Client`.
    """

    def __init__(self, scheduler: Any) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError(
                "Running on a cluster needs Dask. Install netpyramid with its `cluster` extra."
            ) from error
        self._owned = isinstance(scheduler, str)
        try:
            self._client = (
                Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
                if self._owned
                else scheduler
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {scheduler} ({error}). "
                "Give the address that `dask scheduler` prints."
            ) from error

    def map(
        self, fn: Callable[..., _Result], *iterables: Iterable[Any], **_: Any
    ) -> Iterator[_Result]:
        """`map(fn, *iterables)` on the workers."""
        import cloudpickle

        # Scattered data would die with its workers. A task's result is made again from the
        # scheduler's copy, so the large task that Dask warns of is intended.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            work = self._client.submit(pickle.loads, cloudpickle.dumps(fn), pure=False)
        rows = zip(*iterables, strict=False)
        futures = [self._client.submit(call, work, *row, pure=False) for row in rows]
        results: list[_Result] = self._client.gather(futures)
        return iter(results)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Disconnect, unless the client is the caller's. The cluster keeps running."""
        if self._owned:
            self._client.close()
