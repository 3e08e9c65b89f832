"""GraphML and GEXF, in any namespace or none."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from netpyramid.io.networks.graphs import MAX_DEPTH, Edge, graph, label
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.source import Source

_DIRECTED = {"directed": True, "true": True, "undirected": False, "mutual": False, "false": False}


@dataclass(slots=True)
class _Element:
    tag: str
    line: int
    attributes: dict[str, str]
    text: str = ""
    children: list["_Element"] = field(default_factory=list)

    def all(self, tag: str) -> Iterator["_Element"]:
        """The elements with this tag at any depth below."""
        for child in self.children:
            if child.tag == tag:
                yield child
            if child.children:
                yield from child.all(tag)


def xml_graph(source: Source, options: Options) -> Listing:
    root = _parse(source)
    if root.tag not in ("graphml", "gexf"):
        raise source.error(
            f"This is <{root.tag}>, and the XML formats read are GraphML and GEXF. "
            "Export the network as one of those or as a table."
        )
    graphs = [child for child in root.children if child.tag == "graph"]
    if len(graphs) != 1:
        raise source.error(f"It holds {len(graphs)} graphs. Save one graph to a file.")
    if hyperedge := next(root.all("hyperedge"), None):
        raise source.error("Replace each hyperedge by links between pairs.", hyperedge.line)
    is_gexf = root.tag == "gexf"
    titles, defaults = _gexf_keys(root) if is_gexf else _graphml_keys(root)
    labels: dict[Hashable, Any] = {}
    for node in root.all("node"):
        key = node.attributes.get("id")
        if key is None or key in labels:
            raise source.error("Give this node an id that no other has.", node.line)
        drawn = (text.text.strip() for text in node.all("NodeLabel"))
        named = label(node.attributes if is_gexf else _data(node, titles))
        labels[key] = named or next(filter(None, drawn), None)
    default = graphs[0].attributes.get("defaultedgetype" if is_gexf else "edgedefault", "")
    edges = []
    for edge in root.all("edge"):
        given = edge.attributes
        values = defaults | _data(edge, titles)
        if is_gexf and "weight" in given:
            values["weight"] = given["weight"]
        directed = _DIRECTED.get(given.get("type" if is_gexf else "directed", default))
        edges.append(Edge(edge.line, given.get("source"), given.get("target"), values, directed))
    return graph(source.name, "GEXF" if is_gexf else "GraphML", labels, edges, options)


def _graphml_keys(root: _Element) -> tuple[dict[str, str], dict[str, str]]:
    """The name of each key, and the default values for edges."""
    keys = [key for key in root.children if key.tag == "key" and "id" in key.attributes]
    titles = {k.attributes["id"]: k.attributes.get("attr.name", k.attributes["id"]) for k in keys}
    of_edges = [key for key in keys if key.attributes.get("for", "all") in ("edge", "all")]
    return titles, _defaults(of_edges, titles)


def _gexf_keys(root: _Element) -> tuple[dict[str, str], dict[str, str]]:
    groups = [group for group in root.all("attributes") if group.attributes.get("class") == "edge"]
    keys = [key for group in groups for key in group.children if "id" in key.attributes]
    titles = {k.attributes["id"]: k.attributes.get("title", k.attributes["id"]) for k in keys}
    return titles, _defaults(keys, titles)


def _defaults(keys: list[_Element], titles: dict[str, str]) -> dict[str, str]:
    return {titles[k.attributes["id"]]: d.text.strip() for k in keys for d in k.all("default")}


def _data(element: _Element, titles: dict[str, str]) -> dict[str, str]:
    values = {}
    for child in element.children:
        if child.tag == "data":
            values[child.attributes.get("key", "")] = child.text.strip()
        elif child.tag == "attvalues":
            pairs = (value.attributes for value in child.children)
            values |= {pair.get("for", pair.get("id", "")): pair.get("value", "") for pair in pairs}
    return {titles.get(key, key): value for key, value in values.items() if value}


def _parse(source: Source) -> _Element:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    stack = [_Element("", 0, {})]

    def start(tag: str, attributes: dict[str, str]) -> None:
        stack.append(_Element(tag.rpartition(":")[2], parser.CurrentLineNumber, attributes))
        stack[-2].children.append(stack[-1])
        if len(stack) > MAX_DEPTH:
            raise source.error(f"Tags nest deeper than the limit of {MAX_DEPTH}.", stack[-1].line)

    def add_text(text: str) -> None:
        if not stack[-1].children:
            stack[-1].text += text

    def refuse_entity(*_: object) -> None:
        problem = "It declares an XML entity, and those are not expanded. Remove the DOCTYPE."
        raise source.error(problem, parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: stack.pop()
    parser.CharacterDataHandler = add_text
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(source.unpacked().lstrip(), True)
    except expat.ExpatError as error:
        problem = f"The XML is damaged ({expat.ErrorString(error.code)}). Export it again."
        raise source.error(problem, error.lineno) from error
    except LookupError as error:
        raise source.error(f"The XML has an {error}. Save it as UTF-8.") from error
    return stack[0].children[0]
