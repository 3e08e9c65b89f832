"""CX and CX2, the formats of Cytoscape and NDEx; and the choice between them and COBRA."""

import json
from collections import defaultdict
from typing import Any

from netpyramid.errors import InputError
from netpyramid.io.networks.cobra import cobra
from netpyramid.io.networks.graphs import Edge, graph, label
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.source import Source


def json_graph(source: Source, options: Options) -> Listing:
    try:
        document = json.loads(source.text(), strict=False)
        if isinstance(document, dict) and "reactions" in document:
            return cobra(source.name, document)
        if isinstance(document, list):
            return _cx(source.name, document, options)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        problem = f"The JSON is damaged ({error.msg}). Export it again."
        raise source.error(problem, error.lineno) from error
    except RecursionError as error:
        raise source.error("The JSON nests deeper than the limit of about 900 levels.") from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        problem = f"An entry is missing or of the wrong kind ({error}). Export it again."
        raise source.error(problem) from error
    raise source.error(
        "The JSON formats read are CX, CX2 and COBRA. Export the network as one, or as a table."
    )


def _cx(name: str, document: list[Any], options: Options) -> Listing:
    aspects: dict[str, list[Any]] = defaultdict(list)
    for fragment in document:
        for aspect, elements in fragment.items():
            aspects[aspect] += elements if isinstance(elements, list) else [elements]
    second = "CXVersion" in aspects
    nodes, edges = (
        (_cx2_attributes if second else _cx1_attributes)(aspects, kind) for kind in ("node", "edge")
    )
    key = "id" if second else "@id"
    labels = {n[key]: label(values) for n, values in zip(aspects["nodes"], nodes, strict=True)}
    links = [
        Edge(number, edge["s"], edge["t"], values, _direction(values))
        for number, (edge, values) in enumerate(zip(aspects["edges"], edges, strict=True), 1)
    ]
    return graph(name, "CX2" if second else "CX", labels, links, options, unit="edge")


def _cx1_attributes(aspects: dict[str, list[Any]], kind: str) -> list[dict[str, Any]]:
    owned: dict[int, dict[str, Any]] = defaultdict(dict)
    for entry in aspects[f"{kind}Attributes"]:
        for owner in entry["po"] if isinstance(entry["po"], list) else [entry["po"]]:
            owned[owner][entry["n"]] = entry.get("v")
    short, title = ("n", "name") if kind == "node" else ("i", "interaction")
    return [{title: one.get(short)} | owned[one["@id"]] for one in aspects[f"{kind}s"]]


def _cx2_attributes(aspects: dict[str, list[Any]], kind: str) -> list[dict[str, Any]]:
    declared = {
        title: declaration
        for group in aspects["attributeDeclarations"]
        for title, declaration in group.get(f"{kind}s", {}).items()
    }
    titles = {one["a"]: title for title, one in declared.items() if "a" in one}
    defaults = {title: one["v"] for title, one in declared.items() if "v" in one}
    return [
        defaults | {titles.get(key, key): value for key, value in one.get("v", {}).items()}
        for one in aspects[f"{kind}s"]
    ]


def _direction(values: dict[str, Any]) -> bool | None:
    return {"true": True, "false": False}.get(str(values.get("directed")).lower())
