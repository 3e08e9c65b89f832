"""One sheet of an Excel or OpenDocument workbook, as tab-separated text."""

import io
import re
import zipfile

import polars as pl

from netpyramid._wording import listed
from netpyramid.io.source import Source

MAX_CELLS = 100_000_000


def sheet_text(source: Source, sheet: str | None) -> tuple[str, list[str]]:
    """The sheet with a line per row, and notes.

    The default is the first that is not hidden or a mere legend, or one named for links.
    """
    import fastexcel

    content = source.content()
    try:
        _limit_cells(source, content)
        book = fastexcel.read_excel(content)
        names = book.sheet_names
        if sheet is not None and sheet not in names:
            raise source.error(f"There is no sheet {sheet!r}. The sheets are {listed(names)}.")
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in (names if sheet is None else [sheet])
        ]
        filled = [one for one in sheets if one.width and one.height]
        if not filled:
            raise source.error("The sheet is empty. Check that it was saved with its data.")
        longest = max(one.height for one in filled)
        chosen = max(
            filled,
            key=lambda one: (
                one.visible == "visible",
                one.width > 1 and 10 * one.height > longest,
                bool(re.search("edge|link|interaction|network", one.name.lower())),
            ),
        )
        cells = chosen.to_polars()
        numbers = book.load_sheet(chosen.name, header_row=None, skip_rows=0, dtypes="float")
        exact = [_exact(*pair) for pair in zip(cells, numbers.to_polars(), strict=True)]
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        reason = str(error).splitlines()[0]
        raise source.error(f"The workbook cannot be read ({reason}). Save it again.") from error
    notes = []
    if others := [one.name for one in filled if one is not chosen]:
        notes.append(f"Read sheet {chosen.name!r}; --sheet can name {listed(others)}.")
    return pl.DataFrame(exact).write_csv(separator="\t", include_header=False), notes


def _exact(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel rounds to nine decimals when it makes text, which would turn 1e-12 into 0."""
    rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return text.zip_with(~rounded, numbers.cast(pl.String)).str.replace_all(r"[\r\n\t]+", " ")


def _limit_cells(source: Source, content: bytes) -> None:
    """The reader allocates the whole rectangle around the cells, however few they are."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            xml = archive.read(name)
            letters = set(re.findall(rb'c r="([A-Z]{1,3})', xml))
            rows = max(map(int, re.findall(rb'row r="(\d{1,9})"', xml)), default=0)
            if rows * max(map(_column_number, letters), default=0) > MAX_CELLS:
                raise source.error(
                    f"A sheet spans more than the limit of {MAX_CELLS:,} cells. "
                    "Delete stray cells far from the table, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
