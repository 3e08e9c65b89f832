"""HiDeF's pair of files: `.nodes` lists the modules and `.edges` how they nest."""

from collections import Counter
from pathlib import Path

from netpyramid._lookups import member_numbers
from netpyramid.io.exports.names import refuse_names
from netpyramid.pyramid import Pyramid


def write_hidef(pyramid: Pyramid, path: Path) -> None:
    """Write `PATH.nodes` and `PATH.edges`. Persistence is the number of levels a module spans."""
    network = pyramid.network
    refuse_names(network.names, r"\s", "A name in HiDeF's files cannot hold a blank")
    clusters, depths = {-1: "Cluster0-0"}, {-1: 0}
    at_depth: Counter[int] = Counter()
    nodes = [f"{clusters[-1]}\t{network.n_nodes}\t{' '.join(sorted(network.nodes))}\t0\n"]
    edges = []
    spans = pyramid.last_levels - pyramid.first_levels + 1
    # Modules come largest first, so a parent is named before its children.
    for module, members in enumerate(member_numbers(pyramid)):
        parent = int(pyramid.parents[module])
        depth = depths[module] = depths[parent] + 1
        clusters[module] = f"Cluster{depth}-{at_depth[depth]}"
        at_depth[depth] += 1
        names = " ".join(sorted(network.nodes[i] for i in members))
        nodes.append(f"{clusters[module]}\t{len(members)}\t{names}\t{spans[module]}\n")
        edges.append(f"{clusters[parent]}\t{clusters[module]}\tdefault\n")
    stem = path.stem if path.suffix in (".nodes", ".edges") else path.name
    for suffix, lines in (("nodes", nodes), ("edges", edges)):
        path.with_name(f"{stem}.{suffix}").write_text("".join(lines), "utf-8", newline="")
