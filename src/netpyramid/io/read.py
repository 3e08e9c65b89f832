"""From a file to a `Network`."""

import gzip
from pathlib import Path

from netpyramid._files import PathLike
from netpyramid.network import Network


def read_network(source: PathLike, *, directed: bool = False) -> Network:
    """Read an edge list of two names and an optional weight per line."""
    raw = Path(source).read_bytes()
    text = (gzip.decompress(raw) if str(source).endswith(".gz") else raw).decode()
    rows = [line.split() for line in text.splitlines() if line and not line.startswith("#")]
    sources, targets, *rest = zip(*rows, strict=True)
    weights = [float(weight) for weight in rest[0]] if rest else None
    return Network.from_links(sources, targets, weights, directed=directed)
