"""Every command and its library call, with time, peak memory and the fastest peer.

The inputs are LFR networks with a mixing and a seed that no other benchmark uses.
"""

import argparse
import logging
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import netpyramid
from benchmarks import inputs, peers, reading
from benchmarks.diffusion import igraph_statistics
from benchmarks.dynamics import multislice
from benchmarks.timing import NETPYRAMID, Process, print_table, process
from netpyramid import Network, Pyramid, build, generators, io, metrics, plot
from netpyramid._jit import cache_directory

SIZES = {"small": 1_000, "medium": 10_000, "large": 100_000}
MIXING, SEED = 0.4, 7
LIMIT = 30
SNAPSHOTS, REPLICATES, TOP = 10, 3, 1000
ONE_THREAD = ("--threads", 1)
MODULE_FINDERS = ("plm", "leiden", "louvain", "infomap")
NOT_RUN = f"not run: over {LIMIT} s"

Row = list[object]


class Peer(NamedTuple):
    title: str
    call: float | str
    """Seconds, or why they are missing."""
    command: Process | None = None


class Job(NamedTuple):
    title: str
    command: list[object]
    call: Callable[[], object] | None
    peer: Callable[[], Peer] | None = None


def _ours(*arguments: object) -> list[object]:
    return [NETPYRAMID, *arguments]


def _python(code: str, *arguments: object) -> list[object]:
    return [sys.executable, "-c", f"import sys, netpyramid; {code}", *arguments]


def _warm_command(command: list[object]) -> Process | None:
    """None if it was stopped at the limit. A run that compiled a kernel is done again."""
    compiled = set(cache_directory().rglob("*.nbc"))
    try:
        run = process("env", "LC_MESSAGES=C", "timeout", "--verbose", LIMIT, *command)
    except RuntimeError as error:
        if "timeout: sending signal" not in str(error):
            raise
        run = None
    return run if compiled == set(cache_directory().rglob("*.nbc")) else _warm_command(command)


def _seconds(call: Callable[[], object]) -> float:
    """A short call is made twice, since the first also loads modules and kernels."""
    first = peers.timed(call)[1]
    return first if first > 1 else min(first, peers.timed(call)[1])


def _row(job: Job) -> Row:
    run = _warm_command(job.command)
    ours = [*run, job.call and _seconds(job.call)] if run else [f"over {LIMIT} s", None, "not run"]
    if not job.peer:
        return [job.title, *ours, *[None] * 4]
    peer = job.peer()
    return [job.title, *ours, peer.title, *(peer.command or (None, None)), peer.call]


def _fastest_module_finder(network: Network, links: Path, folder: Path) -> Peer:
    """The fastest whole process and the fastest search, which may be different tools'."""
    present = {key: peers.PEERS[key] for key in MODULE_FINDERS if peers.PEERS[key].present}
    run, runner = min(
        (process(*peers.whole_command(key, links, folder)), peer.title)
        for key, peer in present.items()
    )
    call, caller = min((peer.find(network).seconds, peer.title) for peer in present.values())
    return Peer(" / ".join(dict.fromkeys([runner, caller])), call, run)


def _pandas_and_igraph(links: Path) -> Peer:
    run = process(sys.executable, "-c", f"{reading.PEER}read(sys.argv[1])", links)
    return Peer("pandas + igraph", reading.in_process(links)[2], run)


def _networkx_allocation(network: Network) -> Peer:
    import networkx

    title = "NetworkX resource allocation"
    if network.n_nodes > 3_000:  # It scores every pair in Python.
        return Peer(title, NOT_RUN)
    graph = networkx.Graph(network.links().select("source", "target").rows())
    return Peer(title, _seconds(lambda: deque(networkx.resource_allocation_index(graph), maxlen=0)))


def _leidenalg(snapshots: list[Network]) -> Peer:
    feasible = snapshots[0].n_nodes <= 2_500
    return Peer("leidenalg", _seconds(partial(multislice, snapshots)) if feasible else NOT_RUN)


def _igraph_graphml(pyramid: Pyramid, path: Path) -> Peer:
    graph, _ = peers.to_igraph(pyramid.network)
    for column in pyramid.membership().fill_null(""):
        graph.vs[column.name] = column.to_list()
    return Peer("igraph", _seconds(partial(graph.write_graphml, str(path))))


def _build_jobs(network: Network, links: Path, folder: Path) -> Iterator[Job]:
    fastest = _fastest_module_finder(network, links, folder)
    for method in netpyramid.methods.METHODS:
        command = _ours("build", links, "--method", method, *ONE_THREAD, "-o", folder / method)
        title, call = f"build --method {method}", partial(build, network, method, threads=1)
        yield Job(f"`{title} --no-report`", [*command, "--no-report"], call, lambda: fastest)
        yield Job(f"`{title}`", command, None)


def _network_jobs(network: Network, links: Path, folder: Path) -> Iterator[Job]:
    yield Job(
        "reading",
        _python("netpyramid.read_network(sys.argv[1])", links),
        partial(netpyramid.read_network, links),
        partial(_pandas_and_igraph, links),
    )
    yield Job(
        "`stats` (the command adds a random network)",
        _ours("stats", links, *ONE_THREAD),
        partial(metrics.statistics, network, threads=1),
        lambda: Peer("igraph", _seconds(igraph_statistics(network))),
    )
    yield Job(
        f"`predict --top {TOP}`",
        _ours("predict", links, "--top", TOP, *ONE_THREAD, "-o", folder / "pairs.tsv"),
        partial(netpyramid.links.predict, network, top=TOP, threads=1),
        partial(_networkx_allocation, network),
    )


def _result_jobs(pyramid: Pyramid, truth: Pyramid, folder: Path) -> Iterator[Job]:
    """Each starts from the default method's saved pyramid. The planted modules serve as terms."""

    def saved(name: str) -> Path:
        netpyramid.save(pyramid, folder / name / "pyramid.zip")
        return folder / name

    def write() -> None:
        io.write_tables(pyramid, saved("written"))

    result, terms = saved("result"), folder / "terms.gmt"
    page, graphml, image = folder / "report.html", folder / "out.graphml", folder / "figure.png"
    io.export(truth, terms)
    loading = "found, out = netpyramid.load(sys.argv[1]), sys.argv[2]; "
    writing = "netpyramid.save(found, out + '/pyramid.zip'); netpyramid.io.write_tables(found, out)"
    yield Job("writing tables and archive", _python(loading + writing, result, folder), write)
    yield Job(
        "writing the report",
        _python(loading + "netpyramid.explorer.write_html(found, out)", result, page),
        partial(netpyramid.explorer.write_html, pyramid, page),
    )
    yield Job(
        f"`enrich`, {truth.n_modules:,} terms",
        _ours("enrich", saved("enriched"), "--annotations", terms),
        lambda: netpyramid.enrichment.annotate(pyramid, io.read_annotations(terms)),
    )
    yield Job(
        f"`stability --replicates {REPLICATES}`",
        _ours("stability", saved("stable"), "--replicates", REPLICATES, *ONE_THREAD),
        lambda: netpyramid.evaluation.stability(pyramid, n=REPLICATES, threads=1),
    )
    yield Job(
        "`export --format graphml`",
        _ours("export", result, "-o", graphml),
        partial(io.export, pyramid, graphml),
        partial(_igraph_graphml, pyramid, folder / "igraph.graphml"),
    )
    yield Job(
        "`figure`, as PNG",
        _ours("figure", result, "-o", image),
        lambda: plot.save(plot.pyramid(pyramid), image),
    )


def _track_job(nodes: int, folder: Path) -> Job:
    snapshots = generators.drifting(
        nodes, max(nodes // 20, 2), SNAPSHOTS, inside=0.3, between=2 / nodes, seed=SEED
    ).snapshots
    files = [folder / f"time-{time}.tsv" for time in range(SNAPSHOTS)]
    for snapshot, file in zip(snapshots, files, strict=True):
        snapshot.links().select("source", "target").write_csv(file, separator="\t")
    return Job(
        f"`track`, {SNAPSHOTS} snapshots of {nodes:,} nodes",
        _ours("track", *files, *ONE_THREAD, "-o", folder / "tracks"),
        partial(netpyramid.dynamics.track, snapshots, threads=1),
        partial(_leidenalg, snapshots),
    )


def commands(nodes: int, folder: Path) -> None:
    truth = inputs.lfr(nodes, MIXING, SEED)
    network, links = truth.network, inputs.edge_list(truth.network, f"product-{nodes}")
    jobs = [
        *_build_jobs(network, links, folder),
        *_network_jobs(network, links, folder),
        *_result_jobs(build(network), truth, folder),
        _track_job(nodes // SNAPSHOTS, folder),
    ]
    ours = ["process, s", "process, MB", "library, s"]
    theirs = ["fastest peer", "its process, s", "its MB", "its library, s"]
    title = f"{nodes:,} nodes, {network.n_links:,} links, one thread"
    print_table([title, *ours, *theirs], map(_row, jobs))


def _start_rows(folder: Path) -> Iterator[Row]:
    for title, command in {
        "Python alone": [sys.executable, "-c", ""],
        "`import netpyramid`": _python(""),
        "`netpyramid --help`": _ours("--help"),
    }.items():
        yield [title, *process(*command, repeats=3), None]
    krogan, cache = inputs.data_file(inputs.YEAST["Krogan core"]), folder / "empty"
    command = ["env", f"NETPYRAMID_CACHE={cache}", *_ours("build", krogan, "-o", folder / "out")]
    yield ["`build` of Krogan core with its report, first run", *process(*command), None]
    warm = process(*command, *ONE_THREAD, repeats=3)
    yield ["the same, warm, on one thread", *warm, None]
    if not peers.PEERS["hidef"].present:
        yield ["HiDeF", "not run: it needs uv", None, None]
        return
    peers.hidef(inputs.karate()[0])  # Installs it.
    theirs = peers.hidef(inputs.yeast("Krogan core")).seconds
    yield ["HiDeF on Krogan core, one thread", theirs, None, warm.seconds / theirs]


def start(folder: Path) -> None:
    header = ["whole process", "s", "MB", "our share of its time (must: 0.2)"]
    print_table(header, _start_rows(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sizes",
        nargs="*",
        metavar="SIZE",
        help=f"{', '.join(SIZES)} or a number of nodes; or start: start-up, compiling, HiDeF",
    )
    sizes = parser.parse_args().sizes or ["start", *SIZES]
    if unknown := [size for size in sizes if not (size in ("start", *SIZES) or size.isdecimal())]:
        parser.error(f"there is no size {unknown[0]}")
    logging.disable(logging.WARNING)
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            if size == "start":
                start(Path(folder))
            else:
                commands(SIZES.get(size) or int(size), Path(folder))


if __name__ == "__main__":
    main()
