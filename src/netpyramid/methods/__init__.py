"""One module per method, each a function from a `Network` to a `Pyramid`."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from netpyramid.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from netpyramid.network import Network
    from netpyramid.pyramid import Pyramid

# Method name -> module and function. They load on use, which keeps `--help` instant.
METHODS = {
    "strata": ("strata", "strata"),
    "pyramabs": ("pyramabs", "pyramabs"),
    "hac": ("hac", "hac"),
    "hac-e": ("hac", "hac_e"),
    "hac-es": ("hac", "hac_es"),
    "hac-q": ("hac", "hac_q"),
    "ivd": ("ivd", "ivd"),
    "p-cliques": ("p_cliques", "p_cliques"),
}
DEFAULT_METHOD = "strata"


def build(
    network: "Network",
    method: str = DEFAULT_METHOD,
    *,
    seed: int = 0,
    threads: int | None = None,
    executor: "Executor | None" = None,
    **options: Any,
) -> "Pyramid":
    """Find the pyramid of modules in a network.

    The same network and seed give the same pyramid on any number of `threads` (default: all
    cores), and with any `executor` for the decoys of a method that has them. `options`
    go to the method, and are recorded in the pyramid's provenance.
    """
    from netpyramid._run import random_stream, thread_count
    from netpyramid.network import Network

    if not isinstance(network, Network):
        raise InputError(
            f"build needs a Network, not a {type(network).__name__}. Pass it to read_network first."
        )
    random_stream(seed)  # A bad seed is refused even by a method that draws nothing.
    parameters = options_of(method)
    if unknown := sorted(options.keys() - parameters.keys()):
        known = ", ".join(parameters) or "none"
        raise InputError(f"{method} has no option {unknown[0]!r}. Its options: {known}.")
    function = _function(method)
    spread = {"executor": executor} if "executor" in inspect.signature(function).parameters else {}
    pyramid = function(network, seed=seed, threads=thread_count(threads), **spread, **options)
    record = pyramid.provenance.updated(
        method=method,
        parameters=parameters | options,
        seed=seed,
        version=import_module("netpyramid").__version__,
    )
    return replace(pyramid, provenance=record)


def options_of(method: str) -> dict[str, Any]:
    """A method's own options, with their defaults."""
    parameters = inspect.signature(_function(method)).parameters
    shared = ("network", "seed", "threads", "executor")
    return {name: value.default for name, value in parameters.items() if name not in shared}


def _function(method: str) -> Callable[..., "Pyramid"]:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    module, name = METHODS[method]
    function: Callable[..., Pyramid] = getattr(import_module(f"{__name__}.{module}"), name)
    return function
