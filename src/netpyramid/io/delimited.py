"""Delimited text or a workbook as a `Table` of text cells with line numbers."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import polars as pl

from netpyramid import _run
from netpyramid._files import PathLike
from netpyramid._wording import listed
from netpyramid.errors import InputError
from netpyramid.io import layout
from netpyramid.io.layout import PADDING, Record
from netpyramid.io.source import MAX_LINE, Source
from netpyramid.io.spreadsheet import sheet_text
from netpyramid.io.tabular import LINE, Table, column_names

MAX_COLUMNS = 100_000


@dataclass(frozen=True, kw_only=True)
class TextTable(Table):
    """A table in a file. `preamble` is the text above its first row of data."""

    separator: str
    quoted: bool
    preamble: str
    comment: str
    blocks: Callable[[], Iterator[str]] = field(repr=False)

    def batches(
        self,
        columns: Mapping[str, int],
        *,
        width: int | None = None,
        skipped: Counter[str] | None = None,
    ) -> Iterator[pl.DataFrame]:
        wanted = sorted({0, *columns.values(), *([] if width is None else [width])})
        line = self.preamble.count("\n") + 1
        for block in self._data():
            rows, lines = self._parse(block, line, wanted, width)
            line += lines
            rows = self._without_remarks(rows, Counter() if skipped is None else skipped)
            if width is not None and rows[str(width)].null_count() < len(rows):
                raise self.error(
                    f"This row has more than the {width} cells of the others. Correct it; if a "
                    "cell holds the separator, put it in double quotes or use tabs throughout.",
                    rows.drop_nulls(str(width))[LINE][0],
                )
            if len(rows):
                yield pl.DataFrame(
                    {LINE: rows[LINE]} | {k: rows[str(i)] for k, i in columns.items()}
                )

    def records(self) -> Iterator[Record]:
        """The line number and cells of each row in turn: for ragged or very wide tables."""
        lines = (line for block in self._data() for line in io.StringIO(block))
        for line, cells in self._records(lines, self.preamble.count("\n") + 1):
            if not layout.is_comment(cells[0], self.comment):
                yield line, cells

    def _data(self) -> Iterator[str]:
        """The text below the preamble. The next block is unpacked while this one is parsed."""
        blocks = self.blocks()
        skip = len(self.preamble)
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(next, blocks, "")
            while block := coming.result():
                _run.checkpoint()
                coming = pool.submit(next, blocks, "")
                if len(block) > skip:
                    yield block[skip:]
                skip = max(0, skip - len(block))

    def _parse(
        self, block: str, first: int, wanted: list[int], width: int | None
    ) -> tuple[pl.DataFrame, int]:
        """A frame with a column per wanted position, and the number of lines in the block."""
        quoted = self.quoted and '"' in block
        if not block.isascii():
            block = unicodedata.normalize("NFC", block)
        if self.separator == " ":
            block = _single_spaced(block)
        rows = self._parse_quickly(block, wanted, quoted)
        lines = len(rows) if rows is not None and not quoted else _line_count(block)
        if rows is None or len(rows) != lines:
            table = []
            for line, cells in self._records(io.StringIO(block), first):
                below = (part for cell in cells if "\n" in cell for part in cell.split("\n")[1:])
                if width and any(part.count(self.separator) == width - 1 for part in below):
                    raise self.error(
                        "A cell takes in the next rows. Close its quotation mark.", line
                    )
                table.append(
                    (line, *(cells[i] or None if i < len(cells) else None for i in wanted))
                )
            schema = {LINE: pl.UInt32(), **{str(i): pl.String() for i in wanted}}
            return pl.DataFrame(table, schema, orient="row"), lines
        blanks = PADDING[:2].replace(self.separator, "")
        if quoted or not block.isascii() or any(blank in block for blank in blanks):
            rows = rows.select(pl.all().str.strip_chars(PADDING).replace("", None))
        return rows.with_row_index(LINE, first), lines

    def _parse_quickly(self, block: str, wanted: list[int], quoted: bool) -> pl.DataFrame | None:
        """None where quotation marks need the more forgiving `csv` module."""
        if quoted and self.separator != " " and f'{self.separator} "' in block:
            return None
        try:
            return pl.read_csv(
                # A blank first line keeps Polars from looking for compression or a byte-order mark.
                b"\n" + block.encode(),
                has_header=False,
                separator=self.separator,
                quote_char='"' if quoted else None,
                schema={str(i): pl.String for i in range(wanted[-1] + 1)},
                columns=wanted,
                truncate_ragged_lines=True,
                missing_columns="insert",
                extra_columns="ignore",
            )[1:]
        except pl.exceptions.PolarsError:
            return None

    def _records(self, lines: Iterable[str], first: int) -> Iterator[Record]:
        return _records(self.name, lines, self.separator, self.quoted, first)

    def _without_remarks(self, rows: pl.DataFrame, skipped: Counter[str]) -> pl.DataFrame:
        """Leave out blank rows, comments, and headers left by joining files."""
        cells = [column for column in rows if column.name != LINE]
        if all(column.has_nulls() for column in cells):
            rows = rows.filter(pl.any_horizontal(pl.exclude(LINE).is_not_null()))
        remarks = {}
        if rows["0"].str.starts_with("#").any():
            starts = pl.col("0").fill_null("").str.contains
            remarks["comment"] = starts(f"^{self.comment}") & ~starts(layout.SPREADSHEET_ERROR)
        named = [c.name for c in cells if self.has_header and int(c.name) < len(self.columns)]
        if len(named) > 1 and (rows[named[-1]] == self.columns[int(named[-1])]).any():
            same = (pl.col(name).eq_missing(self.columns[int(name)]) for name in named[-2:])
            remarks["repeated header"] = pl.all_horizontal(same)
        for reason, marked in remarks.items():
            kept = rows.filter(~marked)
            skipped[reason] += len(rows) - len(kept)
            rows = kept
        return rows


def read_table(
    path: PathLike | Source,
    *,
    header: bool | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    quoted: bool = True,
) -> TextTable:
    """Open delimited text (plain, gzip, zip or `-` for standard input) or a workbook.

    Only the first lines are read, to find whatever of `header` and `separator` is not given.
    Blank rows, comments and titles are passed over. Without `quoted`, `"` is an ordinary character.
    """
    source = path if isinstance(path, Source) else Source(path)
    notes: list[str] = []
    if source.is_workbook:
        head, notes = sheet_text(source, sheet)
        separator, quoted = "\t", True
    else:
        head = source.head
    lines = list(islice(io.StringIO(head), 10 * layout.SAMPLE))
    separator = separator or layout.find_separator(lines)
    rows = list(islice(_records(source.name, lines, separator, quoted, 1), 2 * layout.SAMPLE))
    found = layout.find_layout(rows, header)
    width = len(found.header) if found.header else max(map(len, found.sample), default=0)
    if width > MAX_COLUMNS:
        raise source.error(f"The table has {width:,} columns, over the limit of {MAX_COLUMNS:,}.")
    if found.titles:
        notes.append(f"Took line {listed(found.titles)} for a title.")
    return TextTable(
        name=source.name,
        columns=column_names(found.header, width),
        has_header=found.header is not None,
        sample=found.sample,
        notes=tuple(notes),
        unit="row" if source.is_workbook else "line",
        separator=separator,
        quoted=quoted,
        preamble="".join(lines[: found.first_line - 1]),
        comment=found.comment,
        blocks=lambda: iter([head]) if source.is_workbook else source.blocks(quoted=quoted),
    )


def _records(
    name: str, lines: Iterable[str], separator: str, quoted: bool, first: int
) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    try:
        yield from layout.records(lines, separator, quoted, first)
    except csv.Error as error:
        raise InputError(f"{name}: {error}. Close any open quotation mark.") from error


def _single_spaced(block: str) -> str:
    blank = np.frombuffer(block.encode(), np.uint8) <= ord(" ")
    if not (blank[0] or "\t" in block or (blank[1:] & blank[:-1]).any()):
        return block
    text = pl.Series([block])
    return str(text.str.replace_all(r"(?m)^[ \t]+", "").str.replace_all(r"[ \t]+", " ")[0])


def _line_count(block: str) -> int:
    return block.count("\n") + (not block.endswith("\n"))
