"""A file for each time point."""

import re
from collections.abc import Iterable
from typing import Any

from netpyramid._files import PathLike
from netpyramid.errors import InputError
from netpyramid.io.delimited import read_table
from netpyramid.io.read import read_network
from netpyramid.io.source import Source
from netpyramid.network import Network


def read_snapshots(paths: Iterable[PathLike], **options: Any) -> list[Network]:
    """A network per file, as `read_network` gives it. A file without rows is an empty snapshot."""
    snapshots = []
    for path in paths:
        try:
            network = read_network(path, **options)
        except InputError:
            if not _has_no_rows(source := Source(path), options):
                raise
            inputs = [{"name": source.name, "sha256": source.sha256(), "format": "empty"}]
            network = Network.from_links([], []).with_provenance({"inputs": inputs})
        label = network.provenance["inputs"][0]["name"]
        snapshots.append(network.with_provenance(network.provenance.updated(label=label)))
    return snapshots


def by_number(path: PathLike) -> list[str | int]:
    """A key that sorts names by the numbers in them.

    >>> sorted(["day10.tsv", "day9.tsv"], key=by_number)
    ['day9.tsv', 'day10.tsv']
    """
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", str(path)))]


def _has_no_rows(source: Source, options: dict[str, Any]) -> bool:
    if not source.is_workbook and not any(block.strip() for block in source.blocks()):
        return True
    return not read_table(source, header=options.get("header"), sheet=options.get("sheet")).sample
