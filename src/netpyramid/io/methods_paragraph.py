"""A paragraph for a paper's methods section, from what the pyramid recorded of its making."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from netpyramid._wording import counted, joined
from netpyramid.pyramid import Pyramid

# What Markdown would act on in a file name or a filter. An underscore inside a word is safe.
_MARKUP = re.compile(r"[\\`*\[\]~$]|[<&](?=[\w/!?#])|(?<![^\W_])_|_(?![^\W_])")
_PARK = "(Park & Bader 2011, BMC Bioinformatics 12 Suppl 1:S44)"
_METHODS = {
    "strata": (
        "the Strata method (nested degree-corrected blocks and dense cores, each given a q-value "
        "from its description length or from degree-preserving rewirings of the network)"
    ),
    "pyramabs": "the Pyramabs method (Cheng & Hu 2010, BMC Bioinformatics 11:411)",
    "hac": f"hierarchical agglomerative clustering, HAC {_PARK}",
    "hac-e": f"hierarchical agglomerative clustering, HAC-E {_PARK}",
    "hac-es": f"hierarchical agglomerative clustering, HAC-ES {_PARK}",
    "hac-q": f"hierarchical agglomerative clustering, HAC-Q {_PARK}",
    "ivd": "iterative vector diffusion (Hallinan & Smith)",
}


def methods_text(pyramid: Pyramid, *, markdown: bool = False) -> str:
    """Inputs and checksums, filters, version, method, parameters, seed and enrichment settings.

    With `markdown`, users' words are escaped so that they show as they are.

    >>> from netpyramid.generators import planted
    >>> methods_text(planted(4, 5, 1, 0))
    'The network had 20 nodes and 40 undirected, unweighted links. ... 4 modules on 1 level, ...'
    """
    sentences = [*_network(pyramid), _method(pyramid), _result(pyramid)]
    sentences += [*_stability(pyramid), *_enrichment(pyramid)]
    return paragraph(sentences, markdown=markdown)


def paragraph(sentences: Iterable[str], *, markdown: bool) -> str:
    """The sentences on one line, escaped for Markdown if asked."""
    text = " ".join(" ".join(sentences).split())
    return _MARKUP.sub(r"\\\g<0>", text) if markdown else text


def _network(pyramid: Pyramid) -> Iterable[str]:
    network = pyramid.network
    record = network.provenance
    if inputs := record.get("inputs"):
        yield f"The network came from {joined(map(cited, inputs))}."
    if filters := record.get("filters"):
        yield f"It was read with the settings {joined(settings(filters))}."
    if rows := record.get("rows"):
        fates = [f"{rows['kept']:,} gave links"]
        if rows["merged"]:
            fates.append(f"{rows['merged']:,} repeated a pair and were merged")
        fates += [f"{count:,} were dropped ({why})" for why, count in rows["dropped"].items()]
        yield f"Of {counted(rows['read'], 'row')}, {joined(fates)}."
    direction = "directed" if network.directed else "undirected"
    kind = f"{direction}, {'weighted' if network.weighted else 'unweighted'} link"
    layers = f" in {len(network.layers)} layers" if len(network.layers) > 1 else ""
    nodes, links = counted(network.n_nodes, "node"), counted(network.n_links, kind)
    yield f"The network had {nodes} and {links}{layers}."


def _method(pyramid: Pyramid) -> str:
    record = pyramid.provenance
    method = record.get("method", "external")
    if "version" not in record:
        source = "another tool" if method == "external" else method
        return f"Modules were imported into netpyramid (source: {source})."
    return (
        f"Modules were found with netpyramid {record['version']}, using "
        f"{_METHODS.get(method, f'the {method} method')} with "
        + joined([*settings(record["parameters"]), f"random seed {record['seed']}"])
        + "."
    )


def _result(pyramid: Pyramid) -> str:
    if not pyramid.n_modules:
        return "No module was found."
    covered = int((pyramid.labels[-1] >= 0).sum())
    return (
        f"The result has {counted(pyramid.n_modules, 'module')} on "
        f"{counted(pyramid.n_levels, 'level')}, covering {covered:,} of the nodes."
    )


def _stability(pyramid: Pyramid) -> Iterable[str]:
    if record := pyramid.provenance.get("stability"):
        yield (
            "A module's stability is its mean best Jaccard index with the modules of "
            f"{counted(record['replicates'], 'replicate')}, each built without a random "
            f"{record['drop']:.0%} of the links (random seed {record['seed']})."
        )


def _enrichment(pyramid: Pyramid) -> Iterable[str]:
    if not (record := pyramid.provenance.get("enrichment")):
        return
    sources = joined(map(cited, record["inputs"])) or "the annotations given"
    yield (
        f"Modules were tested for over-represented terms from {sources}, which matched "
        f"{counted(record['matched'], 'node')}. Evidence used: {record['evidence']}."
    )
    yield (
        f"Tests were one-sided and hypergeometric, with {record['background']} "
        f"({record['background_size']:,}) as the background. P-values were corrected by "
        f"{record['correction']}, and terms with q ≤ {record['fdr']:g} were reported."
    )


def settings(values: Mapping[str, Any]) -> list[str]:
    """`name = value` for each value that is set."""
    return [
        f"{name} = {', '.join(map(str, value)) if isinstance(value, list) else value}"
        for name, value in values.items()
        if value is not None
    ]


def cited(source: Mapping[str, Any]) -> str:
    """An input's name, with its format and checksum where known."""
    facts = [source.get("format"), source.get("sha256") and f"SHA-256 {source['sha256']}"]
    known = "; ".join(filter(None, facts))
    return f"{source['name']} ({known})" if known else str(source["name"])
