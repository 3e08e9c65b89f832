"""GMT: each module as a gene set."""

from pathlib import Path

from netpyramid._lookups import homes, member_numbers
from netpyramid.io.exports.names import refuse_names
from netpyramid.pyramid import Pyramid


def write_gmt(pyramid: Pyramid, path: Path) -> None:
    """A line per module: its id, its name or `na`, and its members."""
    network = pyramid.network
    in_modules = network.names.filter(homes(pyramid) >= 0)
    refuse_names(in_modules, r"[\t\r\n]", "A name in GMT cannot hold a tab or a line break")
    modules = pyramid.modules().select("module", "name").iter_rows()
    with path.open("w", encoding="utf-8", newline="") as file:
        for (module, name), members in zip(modules, member_numbers(pyramid), strict=True):
            description = " ".join((name or "na").split())
            print(module, description, *(network.nodes[i] for i in members), sep="\t", file=file)
