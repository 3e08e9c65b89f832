"""Newick: the hierarchy as a tree whose leaves are the nodes."""

import re
from collections import defaultdict
from pathlib import Path

from netpyramid._lookups import homes
from netpyramid.io.exports.names import refuse_names
from netpyramid.pyramid import Pyramid

_NEEDS_QUOTES = re.compile(r"[\s()\[\]':;,_]")


def write_newick(pyramid: Pyramid, path: Path) -> None:
    """Inner labels are module ids. A branch is as long as the number of levels that it climbs."""
    network = pyramid.network
    refuse_names(network.names, r"[\r\n]", "A name in Newick cannot hold a line break")
    # The last entry, which module -1 reaches, is the root's.
    levels = [*pyramid.first_levels.tolist(), pyramid.n_levels + 1]
    branches = defaultdict(list)
    for name, home in zip(network.nodes, homes(pyramid).tolist(), strict=True):
        branches[home].append(f"{_label(name)}:{levels[home]}")
    for module, parent in reversed(list(enumerate(pyramid.parents.tolist()))):
        length = levels[parent] - levels[module]
        branches[parent].append(f"({','.join(branches.pop(module))})M{module + 1}:{length}")
    path.write_text(f"({','.join(branches[-1])})root;\n", encoding="utf-8")


def _label(name: str) -> str:
    return "'" + name.replace("'", "''") + "'" if _NEEDS_QUOTES.search(name) else name
