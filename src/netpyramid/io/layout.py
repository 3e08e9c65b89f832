"""From the first lines of a table: its separator, its header and where its data start."""

import csv
import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

Record = tuple[int, list[str]]

PADDING = " \t\u00a0\u200b\ufeff"
MISSING = ("", "-", "na", "n/a", "#n/a", "nan", "none", "null", "#div/0!", "#num!")
SPREADSHEET_ERROR = r"^#(N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)$"
SAMPLE = 500
_COLUMNS_JUDGED, _TITLE_ROWS = 50, 12

_NUMBER = re.compile(
    r"[-+−]?((\d([\d.,]|\s(?=\d{3}))*|[.,]\d+)(e[-+]?\d+)? ?%?|inf(inity)?)", re.IGNORECASE
)
_CLASSES = str.maketrans(string.ascii_letters + string.digits, "a" * 26 + "A" * 26 + "0" * 10)
# SET1, END3, ID2 and COL1A1 are genes.
_GENE_LIKE = re.compile(r"(?=[A-Z])(?i:set|end|src|dst|col|var|id|tf|orf)\w{0,4}")
_HEADING_WORDS = frozenset(
    """source sources src target targets tgt dst dest destination from to node nodes vertex gene
    genes protein proteins interactor interactors partner bait prey preys query array regulator tf
    orf id ids identifier name names symbol accession uniprot weight score confidence value type
    interaction time date term complex set module cluster group label head tail sender receiver
    recipient start end ligand receptor col column var item parent child""".split()  # noqa: SIM905
)


class Layout(NamedTuple):
    """`header` and `sample` hold cells. `first_line` is the line of the first row of data."""

    header: list[str] | None
    first_line: int
    sample: list[list[str]]
    titles: list[int]
    comment: str


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_comment(first_cell: str, marker: str) -> bool:
    return bool(re.match(marker, first_cell)) and not re.match(SPREADSHEET_ERROR, first_cell)


def is_numeric(cells: Iterable[str]) -> bool:
    """Whether at least half of the cells that are not missing are numbers."""
    present = [cell for cell in cells if cell.lower() not in MISSING]
    return 2 * sum(map(is_number, present)) >= len(present) > 0


def words(heading: str) -> list[str]:
    """The words of a heading, in lower case.

    >>> words("#preferredName_A"), words("Node1")
    (['preferred', 'name', 'a'], ['node', '1'])
    """
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", heading)]


def records(lines: Iterable[str], separator: str, quoted: bool, first: int = 1) -> Iterator[Record]:
    """The line number and trimmed cells of each row that is not blank, less empty last cells."""
    if separator == " ":
        lines = (line.replace("\t", " ").lstrip(" ") for line in lines)
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    line = first
    for row in reader:
        cells = [cell.strip(PADDING) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells
        line = first + reader.line_num


def find_separator(lines: Sequence[str]) -> str:
    """A tab, semicolon, comma or bar; or a space, which stands for any run of blanks.

    >>> find_separator(["a;b;0,9"]), find_separator(["a b 0,9"]), find_separator(["a b,c,9"])
    (';', ' ', ',')
    """
    filled = [line.strip("\n") for line in lines if line.strip()]
    rows = [line for line in filled if not line.startswith(("#", "%", "!"))] or filled
    rows = [re.sub(r'"[^"]*"', "x", row[:10_000]) for row in rows[:SAMPLE]]

    def regularity(separator: str | None) -> tuple[int, int]:
        widths = Counter(len(row.split(separator)) for row in rows)
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    common = [mark for mark in "\t;,|" if 2 * sum(mark in row for row in rows) >= len(rows)]
    if "\t" in common:
        # Rows above the first tab are titles. Below it, some people type spaces for tabs.
        rows = list(dropwhile(lambda row: "\t" not in row, rows))
        return " " if regularity(None)[0] == len(rows) > regularity("\t")[0] else "\t"
    if not common:
        return " "
    best, (agreeing, width) = max(common, key=regularity), regularity(None)
    decimal = best == "," and not any(re.search(r"(?<!\d),|,(?!\d)", row) for row in rows)
    spaced = agreeing > regularity(best)[0] or (decimal and width > 2) or best == "|"
    return " " if spaced and agreeing == len(rows) else best


def find_layout(rows: list[Record], header: bool | None) -> Layout:
    """Tell comments, titles and the header from the data. `header` overrules the evidence."""
    # Where second cells start with # too, it is part of names such as hashtags.
    tagged = any(re.match(r"#\w+$", cell) for _, cells in rows for cell in cells[1:2])
    comment = r"#(\s|$)" if tagged else "#"
    start = 0
    while start < len(rows) and is_comment(rows[start][1][0], f"{comment}|%|!|//"):
        start += 1
    body = [row for row in rows[start:] if not is_comment(row[1][0], comment)][:SAMPLE]
    cells = [row for _, row in body]
    if header is not False and (commented := _below_commented_header(rows, start, comment)):
        return commented
    if not body:
        return Layout(None, rows[-1][0] + 1 if rows else 1, [], [], comment)
    width = usual_width(cells)
    lone = next((i for i, row in enumerate(cells[:_TITLE_ROWS]) if sum(map(bool, row)) > 1), 0)
    at = None if header is False else _header_row(cells, lone, width)
    if at is None and header:
        at = lone
    if at is None:
        lone = 0 if any(row[-1] in _values(cells[lone:]) for row in cells[:lone]) else lone
        return Layout(None, body[lone][0], cells[lone:], [n for n, _ in body[:lone]], comment)
    names, sample = cells[at], cells[at + 1 :]
    if sample and all(len(row) == len(names) + 1 for row in sample) and _has_row_names(sample):
        names = ["", *names]
    first_line = body[at + 1][0] if sample else body[at][0] + 1
    sample = [row for row in sample if row != names]
    return Layout(names, first_line, sample, [n for n, _ in body[:at]], comment)


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells; of equally common ones, the largest."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _below_commented_header(rows: list[Record], start: int, comment: str) -> Layout | None:
    """STRING, BioGRID and SNAP start their header with #. Titles may stand above it."""
    width = usual_width([cells for _, cells in rows[start:]])
    above = rows[start : start + _TITLE_ROWS]
    titles = list(takewhile(lambda row: 2 * sum(map(bool, row[1])) < width, above))
    end = start + len(titles)
    if not (titles and end < len(rows) and is_comment(rows[end][1][0], comment)):
        titles, end = [], start - 1
    if end < 0:
        return None
    sample = [cells for _, cells in rows[end + 1 :] if not is_comment(cells[0], comment)][:SAMPLE]
    names = _commented_header(rows[end][1], sample)
    if not names or (sample and _is_header(sample[0], sample[1:])):
        return None
    return Layout(names, rows[end][0] + 1, sample, [line for line, _ in titles], comment)


def _commented_header(row: list[str], below: list[list[str]]) -> list[str] | None:
    names = [row[0].lstrip("#%! "), *row[1:]]
    if not names[0] and len(names) > usual_width(below):
        names = names[1:]
    fits = not below or len(names) == usual_width(below) or len(names) == max(map(len, below)) > 2
    wide = len(names) > 8 and sum(map(_is_heading, names)) > 3
    plain = not any(name.endswith(":") for name in names)
    return names if (fits or wide) and plain and sum(map(_is_heading, names)) > 1 else None


def _header_row(rows: list[list[str]], start: int, width: int) -> int | None:
    """Titles above a header are sentences, which differ from the table in width."""
    fitting = (at for at, row in enumerate(rows[:_TITLE_ROWS]) if len(row) == width)
    for at in (next(fitting, start), start):
        if _is_header(rows[at], rows[at + 1 :]):
            # Of two header rows, the upper one groups the columns.
            lower, *data = rows[at + 1 :] or [[]]
            grouping = len(data) > 0 and sum(map(_is_heading, lower)) > 1
            return at + (grouping and not any(map(is_number, lower)) and _is_header(lower, data))
    return None


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    below = [other for other in below if other != row]
    if _labels_a_matrix(row, below):
        return True
    row = row[:_COLUMNS_JUDGED]
    columns = [[r[i] for r in below if i < len(r) and r[i]] for i in range(len(row))]
    if not _values(below).isdisjoint(cell for cell in row[:2] if cell and not is_number(cell)):
        return False
    headings = list(map(_heads, row, columns))
    if any(map(is_number, row)):
        return _is_numbered_header(row, columns, headings[0])
    if sum(headings) >= min(2, len(row)):
        return True
    pairs = zip(row[:2], columns, strict=False)
    alike = [_pattern(cell) in map(_pattern, column) for cell, column in pairs]
    if all(alike) and not any(headings):
        return False
    numeric = [i for i, column in enumerate(columns) if is_numeric(column)]
    if any(row[i].lower() not in MISSING and (len(row) > 2 or len(numeric) > 1) for i in numeric):
        return True
    if "".join(row[:2]).lower() in ("ab", "uv", "xy", "ij") and len(below) > 1:
        return any(headings) or not any(alike)
    return len(row) > 1 and all(map(_stands_out, row[:2], columns[:2]))


def _is_numbered_header(row: list[str], columns: list[list[str]], headed: bool) -> bool:
    """pandas' 0, 1, 2 above names, or time points above an expression table."""
    labels = row if row[0] else row[1:]
    if labels == [str(i) for i in range(len(labels))] and len(labels) > 1:
        return not row[0] or (bool(columns[0]) and not any(map(is_number, columns[0] + columns[1])))
    return len(row) > 3 and all(map(is_numeric, columns[1:])) and (headed or not row[0])


def _labels_a_matrix(row: list[str], below: list[list[str]]) -> bool:
    labels = row[1:] if below and len(row) >= len(below[0]) else row
    firsts = [other[0] for other in below]
    if len(labels) < 2 or len(set(firsts)) < max(2, len(firsts)) or not set(firsts) <= set(labels):
        return False
    square = len(firsts) == len(labels) and (len(labels) > 2 or not is_numeric(labels))
    return (square or len(firsts) > 10 or not row[0]) and is_numeric(
        cell for other in below[:5] for cell in other[1:_COLUMNS_JUDGED]
    )


def _has_row_names(rows: list[list[str]]) -> bool:
    """R leaves out the heading of its column of row names."""
    firsts = [row[0] for row in rows]
    if len(set(firsts)) < len(firsts):
        return False
    if len(rows[0]) <= 3:
        return firsts[0] == "1" and all(map(str.isdigit, firsts))
    return all(map(str.isdigit, firsts)) or all(is_numeric(row[1:2]) for row in rows)


def _is_heading(cell: str) -> bool:
    if re.search(r"\d{3}|\|", cell):
        return False
    return bool(re.fullmatch(r"[VX]\d", cell)) or any(
        word in _HEADING_WORDS or (word[-1] in "ab" and word[:-1] in _HEADING_WORDS)
        for word in words(cell)
    )


def _heads(cell: str, column: list[str]) -> bool:
    """Whether this is a heading, and not a name like those below: gene1, heat shock protein."""
    if not _is_heading(cell) or _shape(cell) in map(_shape, column):
        return False
    if _GENE_LIKE.fullmatch(cell) and _pattern(cell) in map(_pattern, column):
        return False
    own = {word for word in words(cell) if len(word) > 2}
    return own <= _HEADING_WORDS or (own & _HEADING_WORDS).isdisjoint(words(" ".join(column)))


def _stands_out(cell: str, column: list[str]) -> bool:
    """A word above many identifiers that all hold a digit, or are all in capitals."""
    if len(column) < 20:
        return False
    if not re.search(r"\d", cell) and all(re.search(r"\d", other) for other in column):
        return not cell.isupper() or len(cell) == 1
    capitals = all(other.replace("orf", "").isupper() for other in column)
    return capitals and bool(re.search("[a-z]{4}", cell))


def _shape(cell: str) -> str:
    return re.sub(r"\d+|(?<=[a-z_ ])[A-Z]$", "0", cell)


def _pattern(cell: str) -> str:
    return cell.translate(_CLASSES)


def _values(rows: list[list[str]]) -> set[str]:
    return {cell for row in rows for cell in row[:3]}
