"""Pajek's .net files."""

import html
import re
from collections.abc import Hashable, Iterator
from typing import Any

from netpyramid.io.layout import is_number
from netpyramid.io.networks.graphs import Edge, graph, require_plausible_count
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.source import Source

_TOKEN = re.compile(r'"[^"]*"|\S+')
_LINK_SECTIONS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")


def pajek(source: Source, options: Options) -> Listing:
    lines = source.text().split("\n")
    labels: dict[Hashable, Any] = {}
    edges: list[Edge] = []
    section, relation, matrix_row, first_mode = "", {}, 0, 0

    def vertex(token: str, line: int) -> int:
        if not _is_count(token) or int(token) not in labels:
            problem = f"{token[:30]!r} is not a vertex from 1 to {len(labels)}. Correct it."
            raise source.error(problem, line)
        return int(token)

    for line, tokens in _tokens(lines):
        if tokens[0].startswith("*"):
            section, matrix_row = tokens[0].lower(), 0
            relation = {"relation": tokens[-1].strip('"')} if tokens[-1].startswith('"') else {}
            if section == "*vertices" and labels:
                break  # A project file goes on with partitions and vectors.
            if section == "*vertices":
                if len(tokens) < 2 or not all(map(_is_count, tokens[1:3])):
                    raise source.error("Put the number of vertices after *Vertices.", line)
                require_plausible_count(
                    source.name, int(tokens[1]), len(lines) + sum(map(len, lines)) // 4
                )
                labels = dict.fromkeys(range(1, int(tokens[1]) + 1))
                first_mode = int(tokens[2]) if len(tokens) > 2 else 0
        elif section == "*vertices":
            text = html.unescape(tokens[1].strip('"')) if len(tokens) > 1 else None
            labels[vertex(tokens[0], line)] = text or None
        elif section in _LINK_SECTIONS:
            directed = section.startswith("*arcs")
            if section == "*matrix":
                matrix_row += 1
                if len(tokens) != len(labels) - first_mode:
                    raise source.error("This row does not fit the matrix. Correct it.", line)
                cells = enumerate(tokens, first_mode + 1)
                ends = [(str(j), w) for j, w in cells if not re.fullmatch(r"0(\.0*)?", w)]
                start = vertex(str(matrix_row), line)
            elif section.endswith("list"):
                start, ends = vertex(tokens[0], line), [(token, "") for token in tokens[1:]]
            else:
                start, (end, weight) = vertex(tokens[0], line), [*tokens[1:], "", ""][:2]
                ends = [(end, weight if is_number(weight) or weight.lower() == "nan" else "")]
            for end, weight in ends:
                attributes = relation | ({"weight": weight} if weight else {})
                way = None if section == "*matrix" else directed
                edges.append(Edge(line, start, vertex(end, line), attributes, way))
    return graph(source.name, "Pajek", labels, edges, options)


def _tokens(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    for line, text in enumerate(lines, 1):
        if (tokens := _TOKEN.findall(text)) and not tokens[0].startswith("%"):
            yield line, tokens


def _is_count(token: str) -> bool:
    return token.isdecimal() and len(token) < 20
