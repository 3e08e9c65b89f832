"""Other tools at their defaults, each as a function from a network to its modules.

Infomap, igraph and NetworKit come with `uv sync --group peers`, and `mcl` from Debian. uv gives
HiDeF an environment of its own. For graph-tool, set NETPYRAMID_GRAPH_TOOL_PYTHON to a Python
that has it. HiDeF and graph-tool run without weights. Every peer runs on one thread.
"""

import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from benchmarks.inputs import CACHE
from netpyramid import Network
from netpyramid._files import staged_file

if TYPE_CHECKING:
    import igraph

_Result = TypeVar("_Result")

GRAPH_TOOL_PYTHON = os.environ.get("NETPYRAMID_GRAPH_TOOL_PYTHON", "")
HIDEF_PACKAGES = "hidef==1.1.5,setuptools<80,scipy==1.13.1,numpy<2,pandas<2.3,scikit-learn<1.6"


class Found(NamedTuple):
    levels: list[list[list[str]]]
    """Coarsest first, each a list of member lists. HiDeF's may overlap."""
    seconds: float
    """The search alone; for MCL and HiDeF, their whole process."""

    @property
    def modules(self) -> list[list[str]]:
        return [members for level in self.levels for members in level]


def infomap(network: Network) -> Found:
    from infomap import Infomap, Options

    search = Infomap(options=Options(silent=True, num_threads=1))
    search.add_links(np.column_stack(network.pairs()))
    result, seconds = timed(search.run)
    paths = result.multilevel_modules()
    levels = [zip(paths, labels, strict=True) for labels in zip(*paths.values(), strict=True)]
    return Found([_members(network, level) for level in levels], seconds)


def louvain(network: Network) -> Found:
    graph, weights = to_igraph(network)
    levels, seconds = timed(lambda: graph.community_multilevel(weights, return_levels=True))
    return from_labels(network, [level.membership for level in levels], seconds)


def leiden(network: Network) -> Found:
    graph, weights = to_igraph(network)
    partition, seconds = timed(lambda: graph.community_leiden("modularity", weights))
    return from_labels(network, [partition.membership], seconds)


def plm(network: Network) -> Found:
    import networkit

    networkit.setNumberOfThreads(1)
    networkit.setSeed(0, False)
    sources, targets, weights = network.pairs()
    graph = networkit.Graph(network.n_nodes, weighted=network.weighted)
    graph.addEdges((weights.copy(), (sources.astype(np.uint64), targets.astype(np.uint64))))
    search, seconds = timed(networkit.community.PLM(graph, refine=True).run)
    return from_labels(network, [search.getPartition().getVector()], seconds)


def mcl(network: Network) -> Found:
    with _scratch_with_links(network, weighted=True) as folder:
        _, seconds = timed(lambda: _run(folder, "mcl", "links", "--abc", "-I", "2", "-o", "out"))
        lines = (folder / "out").read_text().splitlines()
    return Found([[_named(network, line) for line in lines]], seconds)


def hidef(network: Network) -> Found:
    python = ("uv", "run", "--no-project", "--python", "3.11", "--with", HIDEF_PACKAGES, "python")
    options = ("--g", "links", "--o", "out", "--numthreads", "1", "--skipgml")
    with _scratch_with_links(network, weighted=False) as folder:
        _, seconds = timed(lambda: _run(folder, *python, "-m", "hidef.hidef_finder", *options))
        rows = [line.split("\t") for line in (folder / "out.nodes").read_text().splitlines()]
    by_depth = defaultdict(list)
    for name, _, members, *_ in rows:
        by_depth[int(name.removeprefix("Cluster").split("-")[0])].append(_named(network, members))
    return Found([by_depth[depth] for depth in sorted(by_depth) if depth], seconds)


_GRAPH_TOOL = """
import json, sys, time, numpy
import graph_tool.all as graph_tool
graph_tool.openmp_set_num_threads(1)
graph_tool.seed_rng(1)
numpy.random.seed(1)
graph = graph_tool.Graph(int(sys.argv[1]), directed=False)
graph.add_edge_list(numpy.loadtxt("links", int, ndmin=2))
start = time.perf_counter()
state = graph_tool.minimize_nested_blockmodel_dl(graph)
seconds = time.perf_counter() - start
levels = [state.project_partition(level, 0).a.tolist() for level in range(len(state.levels))]
json.dump([levels, seconds], sys.stdout)
"""


def graph_tool(network: Network) -> Found:
    with _scratch_with_links(network, weighted=False) as folder:
        output = _run(folder, GRAPH_TOOL_PYTHON, "-c", _GRAPH_TOOL, str(network.n_nodes))
    return from_labels(network, *json.loads(output))


class Peer(NamedTuple):
    title: str
    find: Callable[[Network], Found]
    present: bool
    slow: bool = False
    """Takes minutes on a million links."""


PEERS = {
    "infomap": Peer("Infomap", infomap, bool(find_spec("infomap"))),
    "louvain": Peer("igraph Louvain", louvain, bool(find_spec("igraph"))),
    "leiden": Peer("igraph Leiden", leiden, bool(find_spec("igraph"))),
    "plm": Peer("NetworKit PLM", plm, bool(find_spec("networkit"))),
    "hidef": Peer("HiDeF", hidef, bool(shutil.which("uv")), slow=True),
    "mcl": Peer("MCL", mcl, bool(shutil.which("mcl")), slow=True),
    "graph-tool": Peer("graph-tool", graph_tool, bool(shutil.which(GRAPH_TOOL_PYTHON)), slow=True),
}

# A peer loads these if they happen to be installed, at a cost that is not its own.
_WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "networkx", "pandas", "sklearn"]))
"""
_IGRAPH_PROCESS = """
import igraph
graph = igraph.Graph.Read_Edgelist(sys.argv[1], directed=False)
with open(sys.argv[2], "w") as out:
    for level in {}:
        print(*level.membership, file=out)
"""
_PROCESSES = {
    "louvain": _IGRAPH_PROCESS.format("graph.community_multilevel(return_levels=True)"),
    "leiden": _IGRAPH_PROCESS.format("[graph.community_leiden('modularity')]"),
    "plm": """
import networkit
networkit.setNumberOfThreads(1)
graph = networkit.readGraph(sys.argv[1], networkit.Format.EdgeListTabZero)
partition = networkit.community.PLM(graph, refine=True).run().getPartition()
networkit.community.writeCommunities(partition, sys.argv[2])
""",
}


def whole_command(peer: str, links: Path, folder: Path) -> list[object]:
    """The process in which a fast peer reads an unweighted `edge_list` and writes its modules."""
    if peer == "infomap":
        program = Path(sys.executable).with_name("infomap")
        return [program, links, folder, "--silent", "--num-threads", 1]
    return [sys.executable, "-c", _WITHOUT_EXTRAS + _PROCESSES[peer], links, folder / "modules.txt"]


def remembered(peer: Peer, network: Network) -> Found:
    """The peer's modules. A slow peer's are kept on disk, by the content of the network."""
    if not peer.slow:
        return peer.find(network)
    content = b"".join([repr(network.nodes).encode(), *(a.tobytes() for a in network.adjacency)])
    path = CACHE / "peers" / f"{peer.title}-{hashlib.sha256(content).hexdigest()[:16]}.json"
    if not path.exists():
        found = peer.find(network)
        with staged_file(path) as scratch:
            scratch.write_text(json.dumps(found))
    return Found(*json.loads(path.read_text()))


def to_igraph(network: Network) -> tuple["igraph.Graph", list[float] | None]:
    """The graph and its weights, if any. Also seeds igraph, which draws from `random`."""
    import igraph

    random.seed(0)
    sources, targets, weights = network.pairs()
    graph = igraph.Graph(network.n_nodes, np.column_stack([sources, targets]))
    return graph, weights.tolist() if network.weighted else None


def from_labels(network: Network, levels: Iterable[Iterable[int]], seconds: float) -> Found:
    """From a label per node and level, finest level first. A negative label is no module."""
    labelled = [[pair for pair in enumerate(labels) if pair[1] >= 0] for labels in levels]
    return Found([_members(network, level) for level in reversed(labelled)], seconds)


def timed(work: Callable[[], _Result]) -> tuple[_Result, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def _members(network: Network, labelled: Iterable[tuple[int, Hashable]]) -> list[list[str]]:
    members, names = defaultdict(list), network.nodes
    for node, label in labelled:
        members[label].append(names[node])
    return list(members.values())


def _named(network: Network, positions: str) -> list[str]:
    return [network.nodes[int(position)] for position in positions.split()]


@contextmanager
def _scratch_with_links(network: Network, *, weighted: bool) -> Iterator[Path]:
    """A folder with the file `links`. HiDeF deletes by wildcard wherever it runs."""
    formats = ["%d", "%d", "%g"][: 3 if weighted else 2]
    with tempfile.TemporaryDirectory() as folder:
        rows = np.column_stack(network.pairs()[: len(formats)])
        np.savetxt(Path(folder, "links"), rows, formats, "\t")
        yield Path(folder)


def _run(folder: Path, *command: Any) -> str:
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if run.returncode:
        raise RuntimeError(run.stderr)
    return run.stdout
