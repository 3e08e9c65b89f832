"""Checks and filters on the weights of rows."""

import numpy as np
import polars as pl

from netpyramid._arrays import Floats
from netpyramid._wording import counted
from netpyramid.errors import InputError
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.options import Options
from netpyramid.io.tabular import LINE

_CONTACT = ("source", "target", "weight")


def with_usable_weights(rows: pl.DataFrame, listing: Listing, options: Options) -> pl.DataFrame:
    """The rows whose weight makes a link. Without usable weights the column is removed."""
    if "weight" not in rows or rows.is_empty():
        return rows
    origin = listing.weight_origin
    if listing.weight_optional and (lacking := rows["weight"].null_count()):
        listing.warnings.append(
            f"Links are unweighted, since {origin} is missing from {counted(lacking, 'row')}. "
            f"To use it, give --weight {origin} --missing drop."
        )
        return rows.drop("weight")
    if listing.weight_guessed and (kind := _other_meaning(rows)):
        listing.warnings.append(
            f"Links are unweighted, since {origin} looks like {kind}. "
            "If it holds weights, give --weight 3."
        )
        return rows.drop("weight")

    unusable = ~rows["weight"].is_finite().fill_null(False)
    if options.missing == "error" and unusable.any():
        line, value = rows.filter(unusable).select(LINE, "weight").row(0)
        raise listing.error(
            f"The weight in {origin} is {'missing' if value is None else value} "
            f"({counted(int(unusable.sum()), 'such row')}). Correct it, leave such rows out with "
            "--missing drop, or ignore weights with --unweighted.",
            line,
        )
    rows = listing.drop(rows, unusable, "no weight")
    if options.negative == "absolute":
        rows = rows.with_columns(pl.col("weight").abs())
    if options.min_weight is not None and len(rows):
        rows = _from_cutoff(rows, listing, options.min_weight)
    negative = rows["weight"] < 0
    if options.negative == "error" and negative.any():
        line, value = rows.filter(negative).select(LINE, "weight").row(0)
        raise listing.error(
            f"The weight {value:g} is negative ({counted(int(negative.sum()), 'such row')}). Leave "
            "such rows out with --negative drop, or use their absolute value with "
            "--negative absolute.",
            line,
        )
    rows = listing.drop(rows, negative, "negative weight")
    rows = listing.drop(rows, rows["weight"] == 0, "weight of 0")
    if options.unweighted or rows.is_empty():
        return rows.drop("weight")
    weights = rows["weight"].to_numpy()
    if options.repeats in ("sum", "mean") and weights.max() > np.finfo(float).max / len(weights):
        raise listing.error("The weights are too large to add. Divide them all by one number.")
    span = f"{weights.min():g} to {weights.max():g}"
    if listing.weight_guessed:
        listing.warnings.append(f"Took {origin} as the weight ({span}); --unweighted ignores it.")
    elif weights.min() < weights.max():
        listing.remarks.append(f"Weights are from {origin} ({span}).")
    return rows


def cutoff_error(listing: Listing, cutoff: float, low: float, high: float) -> InputError:
    return listing.error(
        f"--min-weight {cutoff:g} leaves no link: the weights run from {low:g} to {high:g}. "
        "Choose a cutoff in that range."
    )


def _from_cutoff(rows: pl.DataFrame, listing: Listing, cutoff: float) -> pl.DataFrame:
    weights = rows["weight"].to_numpy()
    low, high = weights.min(), weights.max()
    if 0 < cutoff < 1 and listing.per_mille:
        scaled = round(cutoff * 1000, 6)
        listing.warnings.append(
            f"Scores here run to 1000, so --min-weight {cutoff:g} was taken as {scaled:g}."
        )
        cutoff = scaled
    elif 0 < cutoff < 1 and high >= 100 and _whole(weights):
        raise listing.error(
            f"--min-weight {cutoff:g} would keep every link: the weights are whole numbers from "
            f"{low:g} to {high:g}. Give the cutoff on that scale; STRING's 0.7 is 700."
        )
    if cutoff > high:
        raise cutoff_error(listing, cutoff, low, high)
    if cutoff <= low and not listing.dropped["below the minimum weight"]:
        listing.warnings.append(
            f"--min-weight {cutoff:g} removed nothing: the weights run from {low:g} to {high:g}."
        )
    if cutoff > 0 and (strong := int((weights <= -cutoff).sum())):
        listing.warnings.append(
            f"--min-weight also removed {counted(strong, 'strongly negative row')}; "
            "--negative absolute keeps those."
        )
    return listing.drop(rows, rows["weight"] < cutoff, "below the minimum weight")


def _other_meaning(rows: pl.DataFrame) -> str | None:
    """What a column of whole numbers holds, if it is plainly not weights."""
    values = rows["weight"].to_numpy()
    if not _whole(values) or (low := values.min()) == (high := values.max()) or low < 0:
        return None
    if low >= 1800 and high <= 2100:
        return "years"
    # Dates such as 20240131, and seconds or milliseconds since 1970.
    if (low >= 1e7 and high < 1.5 * low) or (low > 6e8 and high < 2.2e9):
        return "times"
    if low >= 1e6 and np.gcd.reduce(values.astype(np.int64)) == 1:
        return "identifiers"
    if len(values) >= 20 and high - low + 1 == len(values) == rows["weight"].n_unique():
        return "row numbers"
    rising = len(values) >= 100 and rows["weight"].is_sorted()
    if rising and rows.n_unique(["source", "target"]) < 0.9 * len(rows.unique(_CONTACT)):
        return "times at which pairs recur"
    return None


def _whole(values: Floats) -> bool:
    return all(
        ((part == np.rint(part)) & (abs(part) < 2**62)).all() for part in (values[:99], values)
    )
