"""A check for names that a format cannot hold."""

import polars as pl

from netpyramid.errors import InputError


def refuse_names(names: pl.Series, pattern: str, reason: str) -> None:
    """Stop before writing a name that would come back changed."""
    unfit = names.filter(names.str.contains(pattern))
    if len(unfit):
        raise InputError(
            f"{reason}, as in {unfit[0]!r} ({len(unfit):,} in all). "
            "Change such names in the input, or export as cx2, which holds any name."
        )
