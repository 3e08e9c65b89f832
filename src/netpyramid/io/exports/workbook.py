"""An Excel workbook of the result's tables, in which no name can turn into a date or a formula."""

from pathlib import Path
from typing import Any

import polars as pl

from netpyramid._lookups import with_attached
from netpyramid._run import log, stage
from netpyramid.errors import InputError
from netpyramid.io.methods_paragraph import methods_text
from netpyramid.pyramid import Pyramid

SHEET_ROWS = 1_048_576


def write_workbook(pyramid: Pyramid, path: Path) -> None:
    """A sheet per table, then `methods`, which also names any table too long for a sheet."""
    import xlsxwriter

    tables = {
        "modules": pyramid.modules(),
        "membership": with_attached(pyramid.membership(), pyramid, "symbols"),
        "links": pyramid.links(),
        "overlaps": pyramid.overlaps(),
        **pyramid.tables,
    }
    notes = [methods_text(pyramid)]
    for name in [name for name, table in tables.items() if len(table) >= SHEET_ROWS]:
        notes.append(
            f"The workbook leaves out {name}: its {len(tables.pop(name)):,} rows do not fit a "
            f"sheet. {name}.tsv has them."
        )
        log.warning(notes[-1])
    tables["methods"] = pl.DataFrame({"methods": notes})
    options = {"constant_memory": True, "nan_inf_to_errors": True, "tmpdir": path.parent}
    with (
        stage("Writing the workbook", len(tables)) as advance,
        xlsxwriter.Workbook(path, options) as book,
    ):
        for name, table in tables.items():
            _add_sheet(book, name, table.fill_nan(None))
            advance(1)


def _add_sheet(book: Any, name: str, table: pl.DataFrame) -> None:
    sheet = book.add_worksheet(name[:31])
    # The Text format keeps a name as it is even after someone edits its cell.
    text = book.add_format({"num_format": "@"})
    if name == "methods":
        text = book.add_format({"text_wrap": True})
    for place, column in enumerate(table):
        longest = column.head(1000).cast(pl.String).str.len_chars().to_list()
        sheet.set_column(
            place, place, min(max(len(column.name), *filter(None, longest), 0) + 3, 70)
        )
    sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.width - 1)
    for row, cells in enumerate(table.iter_rows(), 1):
        for place, cell in enumerate(cells):
            if not isinstance(cell, str):
                sheet.write(row, place, cell)
            elif sheet.write_string(row, place, cell, text):
                raise InputError(
                    f"Excel holds 32,767 characters in a cell, and {cell[:30]!r}… is longer. "
                    "Shorten it in the input, or export as cx2."
                )
