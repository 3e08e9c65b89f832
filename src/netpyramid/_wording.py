"""Counts and lists as they stand in sentences."""

from collections.abc import Iterable
from typing import Any


def counted(count: int, noun: str) -> str:
    """A count with its noun.

    >>> counted(1, "row"), counted(2000, "row")
    ('1 row', '2,000 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: list[Any], limit: int = 12) -> str:
    """The first few items, for a message.

    >>> listed(["a", "b", "c"], 2)
    'a, b and 1 more'
    """
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(map(str, items[:limit])) + more


def joined(parts: Iterable[str]) -> str:
    """All the parts, for prose.

    >>> joined("abc")
    'a, b and c'
    """
    *most, last = list(parts) or [""]
    return f"{', '.join(most)} and {last}" if most else last
