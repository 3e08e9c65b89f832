"""Tell a file's format from its content, and hand it to that format's reader."""

import re

from netpyramid.errors import InputError
from netpyramid.io.delimited import read_table
from netpyramid.io.networks.databases import database
from netpyramid.io.networks.edge_list import edge_list
from netpyramid.io.networks.gml import gml
from netpyramid.io.networks.json_graphs import json_graph
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.matrices import is_matrix, labelled_matrix, matrix_market
from netpyramid.io.networks.options import Options
from netpyramid.io.networks.pajek import pajek
from netpyramid.io.networks.sif import sif
from netpyramid.io.networks.xml_graphs import xml_graph
from netpyramid.io.source import Source

# Tried in order on the start of the text.
_SIGNATURES = {
    "mtx": r"(?i)\A\s*%%?MatrixMarket",
    "xml": r"(?i)\A\s*<(\?xml|!|graphml|gexf)",
    "json": r'\A\s*(\[\s*[{\[\]]|\{\s*["}])',
    "pajek": r"(?im)^[ \t]*\*vertices\s",
    "gml": r"(?m)^[ \t]*graph\s*\[",
}
_NOT_NETWORKS = {
    r"(?i)\A\s*<(!doctype )?html": "It is a web page, not a network. Download the file again.",
    r"(?m)^(!gaf-version|format-version):": "It is for --annotations or --ontology, not a network.",
}


def file_listing(source: Source, options: Options) -> Listing:
    format = options.format or _recognise(source)
    if format not in _READERS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(_READERS)}.")
    return _READERS[format](source, options)


def _recognise(source: Source) -> str:
    if source.is_workbook:
        return "table"
    for sign, problem in _NOT_NETWORKS.items():
        if re.search(sign, source.head):
            raise source.error(problem)
    found = next((name for name, sign in _SIGNATURES.items() if re.search(sign, source.head)), None)
    return found or ("sif" if ".sif" in source.suffixes else "table")


def _table(source: Source, options: Options) -> Listing:
    mitab = options.format == "mitab" or (not source.is_workbook and "\ttaxid:" in source.head)
    mitab = mitab and (source.is_workbook or not source.head.lstrip().startswith('"'))
    biogrid = not source.is_workbook and source.head.startswith("#BioGRID Interaction ID\t")
    header = True if options.format == "matrix" or options.two_mode else options.header
    table = read_table(source, header=header, sheet=options.sheet, quoted=not (mitab or biogrid))
    if not table.sample:
        found = "a header but no rows" if table.has_header else "only comments"
        raise source.error(f"It has {found}. Check that it was saved or downloaded whole.")
    if options.source is None and (
        options.format == "matrix" or options.two_mode or is_matrix(table)
    ):
        return labelled_matrix(table, options)
    return database(table, options) or edge_list(table, options)


_READERS = {
    "table": _table,
    "matrix": _table,
    "mitab": _table,
    "sif": sif,
    "gml": gml,
    "xml": xml_graph,
    "json": json_graph,
    "pajek": pajek,
    "mtx": matrix_market,
}
