"""Reading networks and annotations; saving, loading and exporting pyramids.

Names load on first use, so a command imports only the readers and writers that it needs.
"""

from typing import TYPE_CHECKING

from netpyramid._lazy import from_its_home

if TYPE_CHECKING:
    from netpyramid.io.annotations.read import read_annotations as read_annotations
    from netpyramid.io.annotations.read import read_go as read_go
    from netpyramid.io.archive import load as load
    from netpyramid.io.archive import save as save
    from netpyramid.io.exports import export as export
    from netpyramid.io.methods_paragraph import methods_text as methods_text
    from netpyramid.io.read import read_network as read_network
    from netpyramid.io.series.expression import read_expression as read_expression
    from netpyramid.io.series.snapshots import read_snapshots as read_snapshots
    from netpyramid.io.series.timed import read_timed as read_timed
    from netpyramid.io.tables import write_tables as write_tables

_HOMES = {
    "export": "exports",
    "load": "archive",
    "methods_text": "methods_paragraph",
    "read_annotations": "annotations.read",
    "read_expression": "series.expression",
    "read_go": "annotations.read",
    "read_network": "read",
    "read_snapshots": "series.snapshots",
    "read_timed": "series.timed",
    "save": "archive",
    "write_tables": "tables",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    return from_its_home(__name__, _HOMES, name)


def __dir__() -> list[str]:
    return __all__
