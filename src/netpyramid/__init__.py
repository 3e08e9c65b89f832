"""Turn a network into a pyramid of modules.

Public names load on first use, so importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from netpyramid._lazy import from_its_home

if TYPE_CHECKING:
    from netpyramid import dynamics as dynamics
    from netpyramid import enrichment as enrichment
    from netpyramid import evaluation as evaluation
    from netpyramid import explorer as explorer
    from netpyramid import generators as generators
    from netpyramid import io as io
    from netpyramid import links as links
    from netpyramid import methods as methods
    from netpyramid import metrics as metrics
    from netpyramid import plot as plot
    from netpyramid.cluster import Cluster as Cluster
    from netpyramid.errors import InputError as InputError
    from netpyramid.io.archive import load as load
    from netpyramid.io.archive import save as save
    from netpyramid.io.read import read_network as read_network
    from netpyramid.methods import build as build
    from netpyramid.network import Network as Network
    from netpyramid.pyramid import Pyramid as Pyramid

_HOMES = {
    "Cluster": "cluster",
    "InputError": "errors",
    "Network": "network",
    "Pyramid": "pyramid",
    "build": "methods",
    "load": "io.archive",
    "read_network": "io.read",
    "save": "io.archive",
}
_SUBPACKAGES = (
    "dynamics",
    "enrichment",
    "evaluation",
    "explorer",
    "generators",
    "io",
    "links",
    "methods",
    "metrics",
    "plot",
)
__all__ = sorted([*_HOMES, *_SUBPACKAGES])


def __getattr__(name: str) -> object:
    if name in _SUBPACKAGES:
        return import_module(f"{__name__}.{name}")
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    return from_its_home(__name__, _HOMES, name)


def __dir__() -> list[str]:
    return __all__
