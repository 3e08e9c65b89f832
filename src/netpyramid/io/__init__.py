"""Reading networks and annotations; saving, loading and exporting pyramids."""

from netpyramid.io.annotations.read import read_annotations, read_go
from netpyramid.io.archive import load, save
from netpyramid.io.exports import export
from netpyramid.io.methods_paragraph import methods_text
from netpyramid.io.read import read_network
from netpyramid.io.series.expression import read_expression
from netpyramid.io.series.snapshots import read_snapshots
from netpyramid.io.series.timed import read_timed
from netpyramid.io.tables import write_tables

__all__ = [
    "export",
    "load",
    "methods_text",
    "read_annotations",
    "read_expression",
    "read_go",
    "read_network",
    "read_snapshots",
    "read_timed",
    "save",
    "write_tables",
]
