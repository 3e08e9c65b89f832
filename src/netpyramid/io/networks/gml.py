"""GML. NetworkX's parser refuses repeated edges and reads igraph's 1e-05 as 1, hence this one."""

import html
import re
from collections.abc import Hashable
from typing import Any, NamedTuple

from netpyramid.io.networks.graphs import MAX_DEPTH, Edge, graph, label
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.source import Source

_TOKEN = re.compile(r'"[^"]*"|#[^\n]*|[\[\]\n"]|[^\s\[\]"]+')


class _List(NamedTuple):
    line: int
    values: dict[str, str]
    lists: list[tuple[str, "_List"]]


def gml(source: Source, options: Options) -> Listing:
    graphs = [inner for key, inner in _parse(source).lists if key == "graph"]
    if len(graphs) != 1:
        raise source.error(f"It holds {len(graphs)} graphs. Save one graph [ … ] to a file.")
    directed = {"0": False, "1": True}.get(graphs[0].values.get("directed", ""))
    labels: dict[Hashable, Any] = {}
    edges = []
    for key, (line, values, _) in graphs[0].lists:
        if key == "node":
            if "id" not in values or values["id"] in labels:
                raise source.error("Give this node an id that no other has.", line)
            labels[values["id"]] = label(values)
        elif key == "edge":
            if "value" in values and "weight" not in values and options.weight != "value":
                values["weight"] = values.pop("value")
            edges.append(Edge(line, values.get("source"), values.get("target"), values, directed))
    return graph(source.name, "GML", labels, edges, options)


def _parse(source: Source) -> _List:
    stack = [_List(1, {}, [])]
    line, key = 1, None
    for match in _TOKEN.finditer(source.text()):
        token = match[0]
        if token == "\n" or token[0] == "#":
            pass
        elif key is None and token == "]" and len(stack) > 1:
            stack.pop()
        elif key is None and (token[0].isalpha() or token[0] == "_"):
            key = token
        elif key is None or token in ("]", '"'):
            raise source.error(f"{token[:30]} is out of place in GML. Correct it.", line)
        elif token == "[":
            stack.append(_List(line, {}, []))
            stack[-2].lists.append((key, stack[-1]))
            key = None
            if len(stack) > MAX_DEPTH:
                raise source.error(f"Lists nest deeper than the limit of {MAX_DEPTH}.", line)
        else:
            stack[-1].values[key] = _unescaped(token[1:-1]) if token[0] == '"' else token
            key = None
        line += token.count("\n")
    if len(stack) > 1:
        raise source.error("This [ is never closed. Is the file cut short?", stack[-1].line)
    return stack[0]


def _unescaped(text: str) -> str:
    """Whole entities only: `html.unescape` alone would change R&regulator."""
    return re.sub(r"&#?\w{1,10};", lambda m: html.unescape(m[0]), text) if "&" in text else text
