"""Cytoscape's simple interaction format: source, type, then any number of targets."""

import polars as pl

from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.source import Source
from netpyramid.io.tabular import LINE


def sif(source: Source, options: Options) -> Listing:
    text = source.text()
    tabbed = "\t" in text
    rows, lone = [], []
    for line, row in enumerate(text.split("\n"), 1):
        cells = [cell for cell in map(str.strip, row.split("\t" if tabbed else None)) if cell]
        if not cells or cells[0] == "#" or cells[0].startswith("# "):
            continue
        if len(cells) == 2:
            raise source.error(
                "A SIF row is a name alone, or a source, a type and targets. "
                "If this is a plain list of pairs, give --input-format table.",
                line,
            )
        if len(cells) == 1:
            lone.append(cells[0])
        rows += [(line, cells[0], target, cells[1]) for target in cells[2:]]
    schema = {LINE: pl.UInt32(), **dict.fromkeys(("source", "target", "type"), pl.String())}
    return Listing(
        name=source.name,
        format="SIF",
        batches=[pl.DataFrame(rows, schema, orient="row")],
        nodes=pl.Series(lone, dtype=pl.String),
        typed_layers=True,
    )
