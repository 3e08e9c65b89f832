"""Small stand-ins for the files that the manual's examples read, all of one generated network."""

import gzip
import zipfile

from netpyramid import generators
from tests.annotated import gaf_row

_BIOGRID_PAIRS = ("BioGRID ID", "Systematic Name", "Official Symbol", "Organism ID")
_BIOGRID_HEADER = (
    "#BioGRID Interaction ID",
    *(f"{kind} Interactor {side}" for kind in _BIOGRID_PAIRS for side in "AB"),
    "Experimental System Type",
)


def write_example_files(folder):
    truth = generators.nested((0.2, 1, 3, 5), branching=(3, 2, 2), size=7)
    for name, text in (_networks(truth.network) | _series(truth) | _annotations(truth)).items():
        archive, _, member = name.partition("/")
        if member:
            with zipfile.ZipFile(folder / archive, "a") as zipped:
                zipped.writestr(member, text)
        else:
            data = text.encode()
            (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)


def _orf(node):
    return f"YAL{int(node):03}C"


def _table(*rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def _networks(network):
    links = network.links().select("source", "target").rows()
    named = [(_orf(a), _orf(b)) for a, b in links]

    def biogrid(taxon):
        rows = (
            (i, a, b, _orf(a), _orf(b), f"GEN{a}", f"GEN{b}", taxon, taxon, "physical")
            for i, (a, b) in enumerate(links)
        )
        return _table(_BIOGRID_HEADER, *rows)

    scored = [(f"4932.{a}", f"4932.{b}", 690 + i) for i, (a, b) in enumerate(named)]
    organisms = "BIOGRID-ORGANISM-LATEST.tab3.zip/BIOGRID-ORGANISM"
    return {
        "network.tsv": _table(*named),
        "physical.tsv": _table(*named[::2]),
        "genetic.tsv": _table(*named[1::2]),
        "mine.tsv": _table((_orf(1), _orf(2)), (_orf(3), _orf(4))),
        "4932.protein.physical.links.v12.0.txt.gz": _table(
            ("protein1", "protein2", "combined_score"), *scored, separator=" "
        ),
        "4932.protein.info.v12.0.txt.gz": _table(
            ("#string_protein_id", "preferred_name"),
            *((f"4932.{_orf(node)}", f"GEN{node}") for node in network.nodes),
        ),
        "BIOGRID-ORGANISM-Homo_sapiens.tab3.txt": biogrid(9606),
        f"{organisms}-Homo_sapiens-4.4.240.tab3.txt": biogrid(9606),
        f"{organisms}-Saccharomyces_cerevisiae_S288c-4.4.240.tab3.txt": biogrid(559292),
    }


def _series(truth):
    named = [(_orf(a), _orf(b)) for a, b, _ in truth.network.links().rows()]
    days = {day: [pair for i, pair in enumerate(named) if i % 5 != day] for day in (1, 2, 3)}
    contacts = [(*pair, f"2024-03-0{day}") for day, pairs in days.items() for pair in pairs]
    # Each top module rests on one day.
    levels = [
        (_orf(node), *(int(module != day - 1) for day in days))
        for node, module in zip(truth.network.nodes, truth.labels[-1], strict=True)
    ]
    return {
        **{f"day{day}.tsv": _table(*pairs) for day, pairs in days.items()},
        "contacts.csv": _table(("source", "target", "date"), *contacts, separator=","),
        "expression.tsv": _table(("gene", 0, 10, 20), *levels),
    }


def _annotations(truth):
    groups = {i: truth.members(f"M{i}") for i in range(1, truth.n_modules + 1)}
    pairs = [(node, term) for term, nodes in groups.items() for node in nodes]
    gaf = (
        gaf_row(f"S{node}", term, symbol=f"GEN{node}", synonyms=_orf(node)) for node, term in pairs
    )
    terms = (
        f"[Term]\nid: GO:{term:07}\nname: complex {term}\nnamespace: cellular_component\n"
        for term in groups
    )
    return {
        "sgd.gaf.gz": "\n".join(["!gaf-version: 2.2", *gaf, ""]),
        "go-basic.obo": "\n".join(["format-version: 1.2\n", *terms]),
        "complexes.gmt": _table(
            *((f"C{i}", "na", *map(_orf, nodes)) for i, nodes in groups.items())
        ),
        "pathways.tsv": _table(("gene", "pathway"), *((_orf(n), f"P{term}") for n, term in pairs)),
    }
