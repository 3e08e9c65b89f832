"""A pyramid as tab-separated tables."""

from pathlib import Path

import polars as pl

from netpyramid._files import PathLike, staged_folder
from netpyramid.pyramid import Pyramid


def write_tables(pyramid: Pyramid, folder: PathLike) -> None:
    """Write `membership.tsv`, `modules.tsv`, `links.tsv`, `overlaps.tsv` and any further tables."""
    tables = {
        "membership": pyramid.membership(),
        "modules": pyramid.modules(),
        "links": pyramid.links(),
        "overlaps": pyramid.overlaps(),
        **({"backbone": pyramid.backbone()} if pyramid.backbone_links else {}),
        **pyramid.tables,
    }
    with staged_folder(Path(folder)) as scratch:
        for name, table in tables.items():
            write_table(table, scratch / f"{name}.tsv")


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Tab-separated UTF-8 with a header, quoted only where a value needs it."""
    table.write_csv(path, separator="\t")
