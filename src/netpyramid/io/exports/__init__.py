"""A pyramid in the formats of other tools."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from netpyramid._files import PathLike, staged_file
from netpyramid.errors import InputError
from netpyramid.io.exports.cx2 import write_cx2
from netpyramid.io.exports.gmt import write_gmt
from netpyramid.io.exports.graphml import write_graphml
from netpyramid.io.exports.hidef import write_hidef
from netpyramid.io.exports.newick import write_newick
from netpyramid.io.exports.workbook import write_workbook
from netpyramid.pyramid import Pyramid

_WRITERS: dict[str, Callable[[Pyramid, Path], None]] = {
    "cx2": write_cx2,
    "graphml": write_graphml,
    "gmt": write_gmt,
    "newick": write_newick,
    "hidef": write_hidef,
    "xlsx": write_workbook,
}
_OTHER_NAMES = {"hcx": "cx2", "nwk": "newick", "nodes": "hidef", "excel": "xlsx"}


def export(
    pyramid: Pyramid, path: PathLike, format: str | None = None, *, network_uuid: str | None = None
) -> list[Path]:
    """Write `cx2`, `graphml`, `gmt`, `newick`, `hidef` or `xlsx`; by default as `path` ends.

    Returns the files written: `cx2` and `hidef` have two. `network_uuid` is the NDEx id of the
    interaction network, which Cytoscape Web needs in a `cx2` hierarchy.
    """
    target = Path(path)
    name = (format or target.suffix[1:]).lower()
    if (write := _WRITERS.get(_OTHER_NAMES.get(name, name))) is None:
        fault = f"There is no format {format!r}" if format else f"{target.name} names no format"
        raise InputError(f"{fault}. Choose a format from {', '.join(_WRITERS)}.")
    if network_uuid is not None:
        if write is not write_cx2:
            raise InputError("Only the cx2 format takes a network UUID.")
        write = partial(write_cx2, network_uuid=network_uuid)
    with staged_file(target) as scratch:
        write(pyramid, scratch)
        return [target.with_name(file.name) for file in sorted(scratch.parent.iterdir())]
