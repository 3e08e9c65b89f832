"""Strata beside its peers: quality, speed, and quality on data that had no part in its design.

python -m benchmarks.strata                               # quality, then speed
python -m benchmarks.strata quality --tools strata mcl --rows yeast noise
python -m benchmarks.strata speed --huge                  # 10 million links
python -m benchmarks.strata held-out
python -m benchmarks.strata giant                         # 100 million links, Strata alone
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
import polars as pl

import netpyramid
from benchmarks import inputs, peers
from benchmarks.peers import PEERS, Found, Peer
from benchmarks.timing import NETPYRAMID, print_table, process
from netpyramid import Network, Pyramid, generators, metrics
from netpyramid.metrics.intersections import SMALLEST_GROUP, Groups

# A row of a quality table: its title, how a tool scores in it, and what Strata must reach.
Row = tuple[str, Callable[[Peer], str], str]

NESTED = {(1, 2, 3.5, 8): ".99", (2, 2, 4, 8): ".99", (2, 3, 4.5, 6.5): ".90", (4, 4, 4, 4): ".45"}
# ClusterONE 1.2 at its defaults, from an earlier run on the same inputs. It is not run here.
CLUSTERONE = {
    "tree F, nested (1, 2, 3.5, 8)": ".82",
    "tree F, nested (2, 2, 4, 8)": ".79",
    "tree F, nested (2, 3, 4.5, 6.5)": ".61",
    "tree F, nested (4, 4, 4, 4)": ".27",
    "modules in uniform noise (runs with none)": "56",
    "modules in heavy noise (runs with none)": "45",
    "AMI, karate": ".40",
    "AMI, football": ".87",
    "AMI, email-Eu-core": ".48",
    "recovery / complex F, Collins": ".68/.68",
    "recovery / complex F, Gavin": ".63/.68",
    "recovery / complex F, Krogan core": ".55/.44",
    "recovery / complex F, DIP": ".30/.36",
    "recovery / complex F, BioGRID": ".40/.43",
    "recovery / complex F, mean of the five": ".51/.52",
}


def strata(network: Network) -> Found:
    pyramid, seconds = peers.timed(lambda: netpyramid.build(network, threads=1))
    return peers.from_labels(network, pyramid.labels.tolist(), seconds)


TOOLS = {"strata": Peer("Strata", strata, present=True), **PEERS}


def nested_rows() -> Iterator[Row]:
    for degrees, must in NESTED.items():
        truths = [generators.nested(degrees, seed=seed) for seed in range(3)]
        yield f"tree F, nested {degrees}", partial(_tree_f, truths), must


def lfr_rows() -> Iterator[Row]:
    for mixing in (0.3, 0.6):
        score = _unless_slow(partial(_tree_f, [inputs.lfr(100_000, mixing)]))
        yield f"tree F, LFR(100,000, {mixing})", score, ".99"


def noise_rows() -> Iterator[Row]:
    for kind, skew in (("uniform", 0), ("heavy", 0.6)):
        yield f"modules in {kind} noise (runs with none)", partial(_in_noise, skew), "(19 of 20)"


def social_rows() -> Iterator[Row]:
    yield "AMI, karate", partial(_ami, *inputs.karate()), ".80"
    yield "AMI, football", partial(_ami, *inputs.football()), ".89"
    yield "AMI, email-Eu-core", partial(_ami, *inputs.email()), ".63"


def yeast_rows() -> Iterator[Row]:
    networks, gold = {name: inputs.yeast(name) for name in inputs.YEAST}, inputs.yeast_complexes()
    for name, network in networks.items():
        yield f"recovery / complex F, {name}", partial(_complexes, [network], gold), ""
    score = partial(_complexes, list(networks.values()), gold)
    yield "recovery / complex F, mean of the five", score, ".59/.62"


def two_hybrid_rows() -> Iterator[Row]:
    network = netpyramid.read_network(inputs.data_file(inputs.TWO_HYBRID))
    score = partial(_complexes, [network], inputs.yeast_complexes())
    yield "recovery / complex F, two-hybrid union", score, "F: every peer's"


def stability_rows() -> Iterator[Row]:
    score = partial(_stability, inputs.yeast("Krogan core"))
    yield "best Jaccard after Krogan core loses 10% of its links", score, ""


QUALITY = {
    "nested": nested_rows,
    "lfr": lfr_rows,
    "noise": noise_rows,
    "social": social_rows,
    "yeast": yeast_rows,
    "two-hybrid": two_hybrid_rows,
    "stability": stability_rows,
}


def held_out_rows() -> Iterator[Row]:
    yield "AMI, polbooks", partial(_ami, *inputs.polbooks()), ""
    yield "AMI, dolphins", partial(_ami, *inputs.dolphins()), ""
    yield "AMI, primary school classes", partial(_ami, *inputs.primary_school()), ""
    dblp, groups = netpyramid.read_network(inputs.data_file(inputs.DBLP)), inputs.dblp_groups()
    yield "recovery, DBLP's top 5,000", _unless_slow(partial(_recovery, dblp, groups)), ""
    genetic = [inputs.costanzo()]
    golds = {"CYC2008": inputs.yeast_complexes(), "2016 hierarchy": inputs.costanzo_hierarchy()}
    for name, gold in golds.items():
        title = f"recovery / complex F, Costanzo 2009 against {name}"
        yield title, partial(_complexes, genetic, gold), ""


def quality(tools: list[Peer], kinds: list[str]) -> None:
    print_table(
        ["quality", *(tool.title for tool in tools), "ClusterONE (quoted, not run)", "must"],
        (
            [title, *map(score, tools), CLUSTERONE.get(title), must]
            for kind in kinds
            for title, score, must in QUALITY[kind]()
        ),
    )


def held_out(tools: list[Peer]) -> None:
    print_table(
        ["held-out data", *(tool.title for tool in tools)],
        ([title, *map(score, tools)] for title, score, _ in held_out_rows()),
    )


def speed(names: list[str], repeats: int, huge: bool) -> None:
    if huge:
        networks = {"LFR(1,000,000, 0.3)": inputs.lfr(1_000_000, 0.3).network}
    else:
        networks = {f"LFR(100,000, {mu})": inputs.lfr(100_000, mu).network for mu in (0.3, 0.6)}
        networks["com-dblp"] = netpyramid.read_network(inputs.data_file(inputs.DBLP))
    for network in (inputs.lfr(100_000, 0.3).network, inputs.yeast("Collins")):
        strata(network)  # Compiles the kernels.
    times = "× Strata's on one thread"
    print_table(
        ["network", "tool", "call, s", times, "whole command, s", times, "peak MB"],
        (
            [title, *row]
            for title, network in networks.items()
            for row in _speed_rows(network, names, repeats)
        ),
    )
    print(
        "\nMust: the call twice as fast as Louvain's on LFR and as Infomap's on com-dblp; the "
        "command faster than Infomap's (on 10 million links 3 times, in 2 GB); two threads at "
        "most 0.67 of one."
    )


def giant(nodes: int = 10_000_000, size: int = 50) -> None:
    """Groups of `size` in shuffled order; each node draws 8 partners inside and 3 anywhere."""
    random = np.random.default_rng(0)
    names, place = random.permutation(nodes).astype(np.int32), np.arange(nodes)
    with tempfile.TemporaryDirectory() as scratch:
        links, folder = Path(scratch, "links.tsv"), Path(scratch, "out")
        with links.open("wb") as file:
            for draw in range(11):
                inside = place - place % size + random.integers(size, size=nodes)
                partners = inside if draw < 8 else random.integers(nodes, size=nodes)
                ends = pl.DataFrame([names, names[partners]])
                ends.write_csv(file, separator="\t", include_header=False)
        whole = process(NETPYRAMID, "build", links, "-o", folder, "--no-report")
        found = netpyramid.load(folder)
    labels = found.labels[0][found.network.positions(names)].reshape(-1, size)
    whole_groups = labels[(labels == labels[:, :1]).all(axis=1) & (labels[:, 0] >= 0), 0]
    exact = np.count_nonzero(found.sizes[whole_groups] == size)
    print_table(
        ["nodes", "links", "whole command, s", "peak MB", "modules", "planted", "found exactly"],
        [[nodes, found.network.n_links, *whole, found.n_modules, len(labels), exact]],
    )


def _speed_rows(network: Network, names: list[str], repeats: int) -> Iterator[list[object]]:
    """The best of each tool's runs. The tools take turns, so a busy spell hits them alike."""
    links = inputs.edge_list(network, "speed")
    with tempfile.TemporaryDirectory() as scratch:
        tools = dict(_contenders(network, names, links, Path(scratch)))
        turns = [
            [(call(), process(*command)) for call, command in tools.values()]
            for _ in range(repeats)
        ]
    best = [tuple(map(min, zip(*runs, strict=True))) for runs in zip(*turns, strict=True)]
    for title, (call, (whole, megabytes)) in zip(tools, best, strict=True):
        yield [title, call, call / best[0][0], whole, whole / best[0][1].seconds, megabytes]


def _contenders(
    network: Network, names: list[str], links: Path, folder: Path
) -> Iterator[tuple[str, tuple[Callable[[], float], list[object]]]]:
    """Each tool's title, a call that returns its seconds, and its whole command."""

    def ours(threads: int) -> float:
        return peers.timed(lambda: netpyramid.build(network, threads=threads))[1]

    def theirs(name: str) -> float:
        return PEERS[name].find(network).seconds

    for threads, title in ((1, "Strata"), (2, "Strata, two threads")):
        command = [NETPYRAMID, "build", links, "-o", folder, "--no-report", "--threads", threads]
        yield title, (partial(ours, threads), command)
    for name in names:
        if name in PEERS and not PEERS[name].slow:
            yield (
                PEERS[name].title,
                (partial(theirs, name), peers.whole_command(name, links, folder)),
            )


def _modules(tool: Peer, network: Network) -> list[list[str]]:
    return peers.remembered(tool, network).modules


def _figure(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")


def _unless_slow(score: Callable[[Peer], str]) -> Callable[[Peer], str]:
    return lambda tool: "not run" if tool.slow else score(tool)


def _tree_f(truths: list[Pyramid], tool: Peer) -> str:
    return _figure(mean(metrics.tree_f(_modules(tool, t.network), t, t.network) for t in truths))


def _recovery(network: Network, gold: Groups, tool: Peer) -> str:
    return _figure(metrics.recovery(_modules(tool, network), gold, network))


def _complexes(networks: list[Network], gold: Groups, tool: Peer) -> str:
    found = [(_modules(tool, network), network) for network in networks]
    return "/".join(
        _figure(mean(score(modules, gold, network) for modules, network in found))
        for score in (metrics.recovery, metrics.complex_f)
    )


def _in_noise(skew: float, tool: Peer) -> str:
    counts = []
    for seed in range(3 if tool.slow else 20):
        network = generators.noise(skew=skew, seed=seed)
        linked = np.count_nonzero(np.diff(network.adjacency.indptr))
        distinct = set(map(frozenset, _modules(tool, network)))
        counts.append(sum(SMALLEST_GROUP <= len(members) < linked for members in distinct))
    return f"{mean(counts):.3g} ({counts.count(0)} of {len(counts)})"


def _ami(network: Network, known: dict[str, str], tool: Peer) -> str:
    """At the best level. A node in several modules of a level counts for the smallest."""
    scores = [0.0]
    for level in peers.remembered(tool, network).levels:
        largest_first = enumerate(sorted(level, key=len, reverse=True))
        labels = {node: number for number, members in largest_first for node in members}
        scores.append(metrics.ami(Pyramid.from_labels(network, [labels]), known))
    return _figure(max(scores))


def _stability(network: Network, tool: Peer) -> str:
    before = _modules(tool, network)
    kept = (np.random.default_rng(seed).random(network.n_links) >= 0.1 for seed in range(3))
    after = (_modules(tool, network.with_links(links)) for links in kept)
    return _figure(mean(metrics.recovery(modules, before, network) for modules in after))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", nargs="?", choices=["quality", "speed", "held-out", "giant"])
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--rows", nargs="+", choices=QUALITY, default=list(QUALITY))
    parser.add_argument("--repeats", type=int, default=1, help="timings keep the best of these")
    parser.add_argument("--huge", action="store_true", help="time 10 million links instead")
    options = parser.parse_args()
    names = [name for name, tool in TOOLS.items() if name in options.tools and tool.present]
    for name in sorted(set(options.tools) - set(names)):
        print(f"Skipped: {TOOLS[name].title} is absent. benchmarks/peers.py says how to get it.")
    tools = [TOOLS[name] for name in names]
    if options.table in (None, "quality"):
        quality(tools, options.rows)
    if options.table in (None, "speed"):
        speed(names, options.repeats, options.huge)
    if options.table == "held-out":
        held_out(tools)
    if options.table == "giant":
        giant()


if __name__ == "__main__":
    main()
