"""A plain table of nodes and their terms: which column is which."""

from collections.abc import Sequence

import polars as pl

from netpyramid._run import log
from netpyramid.annotations import loosely
from netpyramid.io.layout import MISSING, is_numeric
from netpyramid.io.tabular import LINE, Table

OPTION = "--annotation-columns"
_REMEDY = f"Choose the columns of nodes and terms with {OPTION} NODE,TERM."
_NODE_HEADINGS = ("node", "orf", "gene", "gene id", "gene symbol", "symbol", "protein", "member")
_TERM_HEADINGS = (
    *("term", "term id", "complex", "complex id", "pathway", "pathway id", "subsystem", "gene set"),
    *("department", "function", "annotation", "group", "class", "community", "cluster", "module"),
)
_GO_ID = r"GO:\d{7}"


def pair_rows(table: Table, columns: Sequence[str | int] | None, known: pl.Series) -> pl.DataFrame:
    """The rows of a catalogue. `known` holds the loose names that the nodes may go by."""
    if not table.sample:
        raise table.error("There are no rows of data. Check that the file was saved whole.")
    if len(table.columns) < 2:
        raise table.error("There is only one column. Give a node and its term on each row.")
    cells = table.read().drop(LINE)
    if columns:
        if len(columns) not in (2, 3):
            raise table.error(f"{_REMEDY} A third may hold the terms' names.")
        node, term, *names = (table.column(str(choice).strip(), OPTION) for choice in columns)
    else:
        node = _node_column(table, cells, known)
        term = _term_column(table, cells, node, known)
        names = _name_columns(cells, node, term)[:1]
        log.info(
            f"In {table.name}, nodes are in {table.title(node)} and terms in {table.title(term)}."
            + (f" {OPTION} chooses others." if cells.width > 2 else "")
        )
    rows = _one_node_per_row(cells, node, known).select(
        *(pl.nth(i).alias("name") for i in names), gene=pl.nth(node), term=pl.nth(term)
    )
    if _holds_go_ids(rows["term"]):
        rows = rows.with_columns(pl.col("term").str.extract_all(_GO_ID)).explode("term")
    if not names and is_numeric(rows["term"].drop_nulls()[:99]):
        heading = table.columns[term] if table.has_header else "group"
        rows = rows.with_columns(name=f"{heading} " + pl.col("term"))
    missing = pl.col("term").str.to_lowercase().is_in(MISSING)
    if len(blanks := rows.filter(missing)["term"]):
        log.info(f"Took {blanks[0]!r} in {table.name} for no term ({len(blanks):,} rows).")
    return rows.with_columns(term=pl.when(~missing).then("term"))


def has_header(table: Table, known: pl.Series) -> bool:
    """Correct the general guess: a row that holds a node is data, and our headings are headings."""
    first = list(table.columns) if table.has_header else next(iter(table.sample), [])
    if _count_known(pl.Series(first[:2], dtype=pl.String), known):
        return False
    headings = {*_NODE_HEADINGS, *_TERM_HEADINGS}
    return table.has_header or not headings.isdisjoint(map(str.lower, first))


def _count_known(names: pl.Series, known: pl.Series) -> int:
    """How many distinct names are among `known`."""
    return int(pl.select(loosely(pl.lit(names.unique())).is_in(known.implode()).sum()).item())


def _node_column(table: Table, cells: pl.DataFrame, known: pl.Series) -> int:
    headed = table.find(*_NODE_HEADINGS)
    if headed is None:
        headed = int(table.find(*_TERM_HEADINGS) == 0 or _holds_go_ids(cells.to_series()))
    hits = [_count_known(_one_node_per_row(c.to_frame(), 0, known)[:, 0], known) for c in cells]
    return headed if hits[headed] == max(hits) else hits.index(max(hits))


def _term_column(table: Table, cells: pl.DataFrame, node: int, known: pl.Series) -> int:
    others = [i for i in range(cells.width) if i != node]
    for i in others:
        if _holds_go_ids(cells[:, i]) and 2 * cells[:, i].count() > len(cells):
            return i
    if (headed := table.find(*_TERM_HEADINGS)) in others:
        return int(headed or 0)
    # A column that gives each node a value of its own is another name for it, not a term.
    pairs = _one_node_per_row(cells, node, known)
    grouping = [i for i in others if len(others) == 1 or _groups_nodes(pairs, node, i)]
    if not grouping:
        raise table.error(f"No column puts the nodes in groups. {_REMEDY} {table.describe()}")
    terms = cells[:, grouping[0]]
    if 2 * _count_known(terms, known) > terms.n_unique() and not is_numeric(
        terms.drop_nulls()[:99]
    ):
        raise table.error(
            "This looks like a network: its terms are names of nodes. Put networks before "
            f"--annotations. If it does hold terms: {_REMEDY}"
        )
    return grouping[0]


def _groups_nodes(pairs: pl.DataFrame, node: int, term: int) -> bool:
    distinct = pairs.select(pl.nth(node, term)).drop_nulls().unique()
    return 1 < distinct[:, 1].n_unique() < 0.8 * len(distinct)


def _name_columns(cells: pl.DataFrame, node: int, term: int) -> list[int]:
    """For terms that are ids, the columns of words that pair off with them."""
    cells = cells.drop_nulls(cells.columns[term])
    terms = cells[:, term]
    if not terms.str.contains(r"^\S*\d$").all():
        return []
    return [
        i
        for i, column in enumerate(cells)
        if i not in (node, term)
        and 2 * column.str.contains("[a-z]{3}").sum() > len(cells)
        and cells.select(pl.nth(term, i)).n_unique() == terms.n_unique() < 1.2 * column.n_unique()
    ]


def _holds_go_ids(column: pl.Series) -> bool:
    return 2 * column.str.contains(_GO_ID).sum() > column.count()


def _one_node_per_row(cells: pl.DataFrame, node: int, known: pl.Series) -> pl.DataFrame:
    """Split cells such as `A;B;C`, if many more nodes match that way."""
    name = cells.columns[node]
    split = cells.with_columns(cells[name].str.extract_all(r"[^;,|\s]+")).explode(name)
    return (
        split if _count_known(split[name], known) > 2 * _count_known(cells[name], known) else cells
    )
