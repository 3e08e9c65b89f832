"""Node names: numbering them quickly, checking them, and replacing them from a table."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from netpyramid._files import PathLike
from netpyramid._wording import counted, listed
from netpyramid.io.delimited import read_table
from netpyramid.io.layout import SPREADSHEET_ERROR
from netpyramid.io.networks.listing import Listing

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec)"
_SPREADSHEET_DAMAGE = (
    rf"(?i)^(\d\d?-{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d\.\d+e\+\d\d|\d{{4}}-\d\d-\d\d 00:00:00"
    rf"|\d\d?/\d\d?/\d{{4}})$|{SPREADSHEET_ERROR}"
)


class Numbering:
    """Shrinks batches of names to four bytes each, then numbers the distinct ones from 0."""

    def __init__(self) -> None:
        self._categories = pl.Categories.random()
        self._textual = False

    def compact(self, names: pl.Series) -> pl.Series:
        """Whole numbers stay numbers, which is several times faster than hashing their text."""
        if names.dtype.is_float() and (names == names.round()).all():
            names = names.cast(pl.Int64, strict=False)
        if not self._textual:
            if (numbers := _as_numbers(names)) is not None:
                return numbers
            self._textual = True
        return self._categorised(names)

    def finish(self, parts: Iterable[list[pl.Series]]) -> tuple[pl.Series, list[pl.Series]]:
        """The distinct names, and each list of compacted batches as positions among them."""
        if self._textual:
            joined = [
                pl.concat(self._categorised(one) if one.dtype.is_integer() else one for one in part)
                for part in parts
            ]
            return self._categories.to_series(), [one.to_physical() for one in joined]
        values = [pl.concat(part).to_numpy() for part in parts]
        largest = max(int(one.max(initial=0)) for one in values)
        if largest > 8 * sum(map(len, values)):
            distinct, positions = np.unique(np.concatenate(values), return_inverse=True)
            cuts = np.cumsum([len(one) for one in values[:-1]])
            return pl.Series(distinct, dtype=pl.Int64), list(
                map(pl.Series, np.split(positions, cuts))
            )
        used = np.zeros(largest + 1, bool)
        for one in values:
            used[one] = True
        position = np.cumsum(used, dtype=np.uint32) - np.uint32(1)
        return pl.Series(np.flatnonzero(used)), [pl.Series(position.take(one)) for one in values]

    def _categorised(self, names: pl.Series) -> pl.Series:
        return names.cast(pl.String).cast(pl.Categorical(self._categories))


def check_spelling(rows: pl.DataFrame, names: pl.Series, listing: Listing) -> None:
    """Refuse names that decoding has damaged; warn of those that a spreadsheet may have."""
    if names.dtype != pl.String:
        return
    for pattern, problem in (
        ("\ufffd", "has a character that is not UTF-8. Save the file as UTF-8"),
        ("^$", "is empty. Fill it in or remove the row"),
        ("\n", "runs over several lines. Close its quotation mark"),
    ):
        if len(wrong := names.str.contains(pattern).arg_true()):
            hit = rows.filter((pl.col("source") == wrong[0]) | (pl.col("target") == wrong[0]))
            line = hit["line"][0] if len(hit) else None
            raise listing.error(f"The name {names[wrong[0]][:40]!r} {problem}.", line)
    whole = names.filter(names.str.contains(r"^\d+\.0$")).str.strip_suffix(".0")
    if len(whole) and len(twice := whole.filter(whole.is_in(names.implode()))):
        listing.warnings.append(f"The names {twice[0]} and {twice[0]}.0 are different nodes here.")
    if changed := sorted(names.filter(names.str.contains(_SPREADSHEET_DAMAGE))):
        listing.warnings.append(
            f"A spreadsheet may have changed these names, which are kept as they are: "
            f"{listed(changed, 5)}."
        )


def read_names(path: PathLike) -> pl.DataFrame:
    """`old` and `new` names, from a table's first two columns; STRING's protein.info is one."""
    table = read_table(path, header=False)
    if len(table.columns) < 2:
        raise table.error("--names needs two columns: the name in the network, then the new one.")
    pairs = table.read({"old": 0, "new": 1}).drop("line").drop_nulls().filter(pl.col("new") != "-")
    pairs = pairs.unique(maintain_order=True)
    if len(pairs) > 2 * pairs["old"].n_unique():
        raise table.error(
            "It gives most identifiers several names. Use a table with one name for each, such "
            "as STRING's protein.info rather than protein.aliases."
        )
    return pairs


def renamed(names: pl.Series, pairs: pl.DataFrame, listing: Listing) -> tuple[pl.Series, int]:
    """The new name of each node, which may repeat, and how many the table has."""
    names = names.cast(pl.String)
    pairs = pairs.filter(pl.col("old").is_in(names.implode()))
    first = pairs.group_by("old").agg(pl.col("new").min())
    new = names.replace(first["old"], first["new"])
    (listing.remarks if len(first) == len(names) else listing.warnings).append(
        f"--names renamed {len(first):,} of {counted(len(names), 'node')}."
    )
    if len(first) < len(pairs):
        listing.warnings.append("Nodes with several new names took the first in the alphabet.")
    if shared := sorted(new.filter(new.is_duplicated()).unique()):
        listing.warnings.append(f"Nodes that got the same name were merged: {listed(shared, 5)}.")
    return new, len(first)


def _as_numbers(names: pl.Series) -> pl.Series | None:
    """The names as integers, if that loses nothing: 007 and +7 are not 7."""
    if not (names.dtype.is_integer() or names.dtype == pl.String):
        return None
    if names.head(1).cast(pl.UInt32, strict=False).has_nulls():
        return None
    numbers = names.cast(pl.UInt32, strict=False)
    if numbers.has_nulls():
        return None
    if names.dtype == pl.String:
        values = numbers.to_numpy()
        digits = len(values) + sum(np.count_nonzero(values >= 10**k) for k in range(1, 10))
        if digits != names.str.len_bytes().sum():
            return None
    return numbers
