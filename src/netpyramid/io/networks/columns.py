"""Which columns of a table hold the ends, the weight and the type of a link."""

import re
from collections.abc import Iterable
from itertools import combinations, permutations

from netpyramid.io.layout import is_numeric, usual_width, words
from netpyramid.io.networks.options import Options
from netpyramid.io.tabular import Table

_ROLES = (
    ("source", "target"),
    ("from", "to"),
    ("bait", "prey"),
    ("bait", "preys"),
    ("src", "dst"),
    ("src", "tgt"),
    ("src", "dest"),
    ("source", "destination"),
    ("query", "array"),
    ("regulator", "target"),
    ("tf", "target"),
    ("head", "tail"),
    ("ligand", "receptor"),
)
_END_WORDS = (*_ROLES, ("i", "j"), ("u", "v"), ("1", "2"), ("a", "b"), ("x", "y"))
_WEIGHTS = ("weight", "weights", "edge weight", "combined_score", "stringdb::score", "score")
_WEIGHT_WORDS = frozenset(
    (
        "weight",
        "score",
        "confidence",
        "similarity",
        "strength",
        "correlation",
        "probability",
        "w",
        "pcc",
        "cor",
        "corr",
    )
)
_LAYERS = ("layer", "interaction", "interaction type", "experimental system type", "relation")
_TYPES = ("type", "edge type", "link type", "kind", "category", "evidence", "evidence type")
_SEARCHED = 50
_NOT_NAMES = ("id", "index", "row", "no", "time", "t", "date", "year", "timestamp", "edge id")


def find_ends(table: Table, options: Options) -> tuple[int, int]:
    """The columns of the source and the target."""
    if options.source is not None and options.target is not None:
        ends = table.column(options.source, "--source"), table.column(options.target, "--target")
        if ends[0] == ends[1]:
            raise table.error("--source and --target are the same column. Choose two.")
        return ends
    if len(table.columns) < 2:
        raise table.error(
            f"A link needs two names on a row, and rows here have one ({table.sample[0][0][:40]}). "
            "Separate the names by a tab, a comma or a space."
        )
    last = set(table.cells(len(table.columns) - 1))
    if is_named(table) and len(last) > 1 and last < set(table.columns):
        raise table.error("This looks like a matrix. Move its row labels to the first column.")
    if table.has_header and (named := _ends_by_heading(table)):
        return named
    if guessed := _ends_by_content(table, options):
        return guessed
    profiles = " If the rows are profiles, such as expression, give a matrix of their correlations."
    raise table.error(
        f"Cannot tell which columns make a link. {table.describe()} "
        "Choose them with --source and --target, and any weight with --weight."
        + (profiles if len(spare_numbers(table, ())) > 5 else "")
    )


def find_weight(table: Table, options: Options, ends: tuple[int, ...]) -> int | None:
    """The column of weights: the user's, one named so, or a lone third column of numbers."""
    if options.weight is not None:
        if (chosen := table.column(options.weight, "--weight")) in ends:
            raise table.error(f"--weight names an end of the link. {table.describe()}")
        return chosen
    if not is_named(table):
        plain = width(table) == 3 and set(ends) == {0, 1} and not _is_text(table.cells(2))
        return 2 if plain else None
    for heading in _WEIGHTS:
        found = table.find(heading)
        if found is not None and (heading == "weight" or is_numeric(table.cells(found))):
            return found
    named = [i for i in spare_numbers(table, ends) if _WEIGHT_WORDS & {*words(table.columns[i])}]
    named = [i for i in named if not re.search(r"(?i)\b[pq][ _.-]?val|rank|id$", table.columns[i])]
    return named[0] if len(named) == 1 else None


def find_type(table: Table, options: Options, ends: tuple[int, ...]) -> tuple[int | None, bool]:
    """The column of interaction types, and whether its heading makes them layers."""
    if options.interaction_column is not None:
        return table.column(options.interaction_column, "--interaction-column"), True
    if (found := table.find(*_LAYERS)) is not None and found not in ends:
        return found, not is_numeric(table.cells(found)) or table.find("layer") == found
    others = [i for i in range(min(len(table.columns), _SEARCHED)) if i not in ends]
    for i in others:
        if {"physical", "genetic"} & {cell.lower() for cell in table.cells(i)}:
            return i, False
    if not table.has_header and width(table) == 3 and _is_text(table.cells(others[0])):
        return others[0], others[0] == 1
    found = table.find(*_TYPES)
    return (found if found is not None and _is_text(table.cells(found)) else None), False


def is_named(table: Table) -> bool:
    """Whether there are headings that say more than V1, V2 or 0, 1."""
    return table.has_header and not all(map(_is_generic, table.columns))


def has_link_headings(headings: Iterable[object]) -> bool:
    """Whether these head an edge list, whatever the shape of the table."""
    telling = ("source", "target", "from", "to", "weight", "score", "node1", "gene1", "protein1")
    names = [str(heading).lower() for heading in headings]
    return "node3" not in names and "gene3" not in names and any(h in names for h in telling)


def spare_numbers(table: Table, used: tuple[int | None, ...]) -> list[int]:
    """The other columns that hold numbers."""
    columns = range(_has_index(table), min(len(table.columns), _SEARCHED))
    return [i for i in columns if i not in used and is_numeric(table.cells(i))]


def width(table: Table) -> int:
    """How many cells a row should have."""
    return len(table.columns) if table.has_header else usual_width(table.sample)


def _ends_by_heading(table: Table) -> tuple[int, int] | None:
    """Two headings that differ in one word only, as Gene A and Gene B do."""
    headings = [
        re.sub(r"\b(gene|protein|node|interactor)([ab])\b", r"\1 \2", " ".join(words(name))).split()
        for name in table.columns[:_SEARCHED]
    ]
    usable = [i for i in range(len(headings)) if _could_be_names(table, i)]
    twins = [
        (i, headings.index(twin))
        for first, second in _END_WORDS
        for i in usable
        if first in headings[i] and not _is_generic(table.columns[i])
        if (twin := [second if word == first else word for word in headings[i]]) in headings
    ]
    roles = [
        (i, j)
        for first, second in _ROLES
        for i, j in permutations(usable, 2)
        if first in headings[i] and second in headings[j] and len(headings[i] + headings[j]) < 5
    ]
    # Twin columns of numbers after two of text are more often times, counts or positions.
    text = [i for i in usable if _is_text(table.cells(i))]
    for i, j in twins + roles:
        if i in text or len(text) < 2 or headings[i][0] in ("source", "node", "gene", "protein"):
            return i, j
    return next((ends for ends in twins if ends[0] < text[1]), None)


def _ends_by_content(table: Table, options: Options) -> tuple[int, int] | None:
    columns = list(range(max(2, min(width(table), _SEARCHED))))
    if table.has_header and len(columns) > 2:
        numbering = {table.find(heading) for heading in _NOT_NAMES}
        if _has_index(table):
            numbering.add(0)
        columns = [i for i in columns if i not in numbering or _is_text(table.cells(i))]
    if len(columns) < 2:
        return None
    first, second, *rest = columns
    if not (_could_be_names(table, first) and _could_be_names(table, second)):
        return None
    if not rest:
        return first, second
    values = {i: set(table.cells(i)) for i in columns}

    def overlap(i: int, j: int) -> float:
        return len(values[i] & values[j]) / max(1, len(values[i] | values[j]))

    sif_like = len(columns) == 3 and _is_relation(table, second) and not overlap(first, second)
    if sif_like and _is_text(table.cells(rest[0])) == _is_text(table.cells(first)):
        return first, rest[0]
    decided = options.weight is not None or options.unweighted
    if len(columns) > 3 and not decided:
        # An identifier beside its synonym is no link: such columns agree or are disjoint.
        agreeing = sum(len(row) > second and row[first] == row[second] for row in table.sample)
        crossing = values[first] & {
            r[second] for r in table.sample if r[second:] and r[second] != r[first]
        }
        if not table.has_header or not crossing or 4 * agreeing > len(table.sample):
            return None
    if _is_text(table.cells(first)) != _is_text(table.cells(second)) and not overlap(first, second):
        return None
    rivals = (pair for pair in combinations(columns[:4], 2) if _could_be_names(table, pair[1]))
    if not overlap(first, second) and any(overlap(*pair) > 0.2 for pair in rivals):
        return None
    return first, second


def _has_index(table: Table) -> bool:
    return table.columns[0].startswith("Unnamed") and is_numeric(table.cells(0))


def _is_generic(heading: str) -> bool:
    return re.fullmatch(r"(?i)(v|x|col|column|var)?[ _]?\d+", heading) is not None


def _is_relation(table: Table, column: int) -> bool:
    """A few words, over and over, like SIF's pp and pd."""
    cells = table.cells(column)
    few = len(set(cells)) <= max(1, min(len(cells) // 4, 20)) or set(cells) <= {"pp", "pd"}
    return few and _is_text(cells) and not any(cell.isupper() and len(cell) > 2 for cell in cells)


def _could_be_names(table: Table, column: int) -> bool:
    if table.has_header and table.columns[column].lower() in _WEIGHTS:
        return False
    cells = table.cells(column)
    return 2 * sum(bool(re.fullmatch(r"-?\d*[.,]\d*[1-9]0*", cell)) for cell in cells) <= len(cells)


def _is_text(cells: list[str]) -> bool:
    """Words, and not numbers of which some or all are spelled nan or NA."""
    return not is_numeric(cells) and not {cell.lower() for cell in cells} <= {"nan", "na"}
