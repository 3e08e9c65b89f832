"""A table as readers see it, whether it is in a file or in memory: columns found and read."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from netpyramid._wording import listed
from netpyramid.errors import InputError, error_in
from netpyramid.io.layout import MISSING, SAMPLE

LINE = "line"


@dataclass(frozen=True, kw_only=True)
class Table:
    """Named columns that can be read in batches. Columns are passed by position, from 0.

    Without a header, `columns` is "1", "2", …. `sample` holds the cells of the first rows.
    `unit` is what the numbers in the `line` column count.
    """

    name: str
    columns: tuple[str, ...]
    has_header: bool
    sample: list[list[str]]
    notes: tuple[str, ...] = ()
    unit: str = "line"

    def batches(
        self,
        columns: Mapping[str, int],
        *,
        width: int | None = None,
        skipped: Counter[str] | None = None,
    ) -> Iterator[pl.DataFrame]:
        """Frames of `line` and the given columns, under the given names. Empty cells are null.

        A row with more than `width` cells is an error. Comments and repeats of the header
        among the rows are left out, and counted in `skipped`.
        """
        raise NotImplementedError

    def read(self, columns: Mapping[str, int] | None = None) -> pl.DataFrame:
        """All batches as one frame: `line`, then the given columns or else all of them."""
        if columns is None:
            columns = {
                f"{name}_" if name == LINE else name: i for i, name in enumerate(self.columns)
            }
        empty = pl.DataFrame(schema={LINE: pl.UInt32, **dict.fromkeys(columns, pl.String)})
        return pl.concat(list(self.batches(columns)) or [empty])

    def find(self, *headings: str) -> int | None:
        """The column with the first of these headings. Case and punctuation do not count."""
        known = [_plain(name) for name in self.columns] if self.has_header else []
        return next((known.index(key) for key in map(_plain, headings) if key in known), None)

    def column(self, choice: str | int, option: str) -> int:
        """The column that a user gave for `option`, by heading or by number from 1."""
        choice = str(choice)
        if choice in self.columns:
            return self.columns.index(choice)
        if _plain(choice) and (found := self.find(choice)) is not None:
            return found
        if choice.isdecimal() and 1 <= int(choice) <= len(self.columns):
            return int(choice) - 1
        raise self.error(f"There is no column {choice!r} for {option}. {self.describe()}")

    def cells(self, column: int) -> list[str]:
        """The cells of one column of `sample` that are not empty."""
        return [row[column] for row in self.sample if column < len(row) and row[column]]

    def title(self, column: int) -> str:
        """How a message refers to a column."""
        return f"column {self.columns[column]!r}" if self.has_header else f"column {column + 1}"

    def describe(self) -> str:
        """A sentence that lists the columns, each with its first value."""
        entries = []
        for i, name in enumerate(self.columns):
            heading = f" {name}" if self.has_header else ""
            entries.append(f"{i + 1}{heading} ({next(iter(self.cells(i)), 'empty')[:24]})")
        return f"The columns are: {listed(entries, 40)}."

    def numbers(self, rows: pl.DataFrame, column: str) -> pl.Series:
        """A column of `rows` as floats. Decimal commas are read; empty cells and NA are null."""
        cells = rows[column]
        values = cells.cast(pl.Float64, strict=False)
        if cells.dtype != pl.String:
            return values
        plain = values.null_count() == cells.null_count()
        if unclear := _unclear_number(cells, values, plain):
            raise self.error(
                f"The mark in {unclear!r} could stand for decimals or for thousands. "
                "Write all numbers with a decimal point and no other separator.",
                rows.filter(cells == unclear)[LINE][0],
            )
        if plain:
            return values
        tidy = cells.str.replace_many([",", "−"], [".", "-"]).str.strip_suffix("%")
        tidy = tidy.str.replace_all(r"\s(\d{3})", "$1").str.strip_chars()
        values = tidy.cast(pl.Float64, strict=False)
        values = values.zip_with(~cells.str.ends_with("%").fill_null(False), values / 100)
        wrong = rows.filter(values.is_null() & ~cells.str.to_lowercase().is_in(MISSING))
        if len(wrong):
            problem = f"{wrong[column][0]!r} is not a number. Correct or remove it."
            if not self.has_header and self.sample and wrong[column][0] in self.sample[0]:
                problem += " If this row is the header, give --header."
            raise self.error(problem, wrong[LINE][0])
        return values

    def error(self, problem: str, line: int | None = None) -> InputError:
        """An error that names this table and, if given, the line."""
        return error_in(self.name, problem, line, self.unit)


@dataclass(frozen=True, kw_only=True)
class FrameTable(Table):
    """A table that is in memory already. Its cells keep their types."""

    frame: pl.DataFrame
    lines: Sequence[int] | None

    def batches(
        self,
        columns: Mapping[str, int],
        *,
        width: int | None = None,
        skipped: Counter[str] | None = None,
    ) -> Iterator[pl.DataFrame]:
        chosen = {name: self.frame.to_series(i) for name, i in columns.items()}
        if len(self.frame):
            rows = pl.DataFrame(chosen).with_row_index(LINE, 1)
            yield rows.with_columns(pl.Series(LINE, self.lines, pl.UInt32)) if self.lines else rows


def frame_table(
    name: str,
    frame: pl.DataFrame,
    *,
    unit: str = "row",
    header: bool = True,
    lines: Sequence[int] | None = None,
) -> Table:
    """A Polars frame as a table, so that it is treated like a file. Rows count from 1."""
    top = frame.head(SAMPLE).rows()
    sample = [["" if cell is None else str(cell) for cell in row] for row in top]
    return FrameTable(
        name=name,
        columns=column_names(frame.columns if header else None, frame.width),
        has_header=header,
        sample=sample,
        unit=unit,
        frame=frame,
        lines=lines,
    )


def column_names(headings: list[str] | None, width: int) -> tuple[str, ...]:
    """Numbers if there are no headings. An empty or repeated one gains its column's number."""
    if not headings:
        return tuple(str(number) for number in range(1, width + 1))
    names: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        name = heading or f"Unnamed {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return tuple(names)


def _unclear_number(cells: pl.Series, values: pl.Series, plain: bool) -> str | None:
    """A cell such as 1,234, or 1.234 among whole hundreds, if the column does not settle it."""
    if plain and not ((values >= 100).any() and values.is_between(1, 999.999).all()):
        return None
    pointed = cells.filter(cells.str.contains(".", literal=True))
    marked = pointed if plain else cells.filter(cells.str.contains(",", literal=True))
    if marked.is_empty():
        return None
    grouped = marked.str.contains(r"^[-+−]?[1-9]\d{0,2}[.,]\d{3}$").all()
    if plain:
        return str(marked[0]) if grouped and cells.str.contains(r"^\d{3}$").any() else None
    return str(marked[0]) if grouped or len(pointed) else None


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())
