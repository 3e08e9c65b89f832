"""The one Numba decorator: no GIL, and compiled once per machine."""

import functools
import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from netpyramid._run import log

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_config: Any = numba.config


@functools.cache
def cache_directory() -> Path | None:
    """A writable per-user folder for compiled kernels, or None if there is none.

    Numba does not notice when a callee in another file changes, so the folder is named after
    all the kernel sources.
    """
    here = Path(__file__)
    digest = hashlib.sha256(f"{numba.__version__} {_config.BOUNDSCHECK}".encode())
    for source in [here, *sorted(here.with_name("_kernels").rglob("*.py"))]:
        digest.update(source.read_bytes())
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    root = Path(os.environ.get("NETPYRAMID_CACHE") or user_cache / "netpyramid")
    directory = root / digest.hexdigest()[:16]
    try:
        directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=directory).close()
    except OSError:
        return None
    return directory


def kernel(function: _Function) -> _Function:
    """Compile `function` on its first call. Division by zero gives inf or NaN, as in NumPy."""
    directory = cache_directory()
    before = _config.CACHE_DIR
    _config.CACHE_DIR = str(directory or before)
    try:
        return cast(_Function, numba.njit(function, cache=bool(directory), **_OPTIONS))  # noqa: TID251
    finally:
        _config.CACHE_DIR = before


def inlined(function: _Function) -> _Function:
    """A small kernel that is built into its callers: counting references would outweigh it."""
    compiled = kernel(function)
    cast(Any, compiled).targetoptions["forceinline"] = True
    return compiled


class _FirstRunNotice(event.Listener):
    """Says once why this run is slow. Numba raises the event only when the cache misses."""

    told = False

    def on_start(self, compilation: event.Event) -> None:
        if self.told or not compilation.data["dispatcher"].__module__.startswith("netpyramid."):
            return
        self.told = True
        if cache_directory():
            log.warning("First run: compiling for this machine. Later runs skip this step.")
        else:
            log.warning(
                "Compiling for this machine. Set NETPYRAMID_CACHE to a writable folder "
                "so that later runs can skip this step."
            )

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())
