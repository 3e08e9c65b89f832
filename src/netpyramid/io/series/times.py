"""A column of numbers or dates, and the windows that it falls into."""

import math
import re

import numpy as np
import polars as pl

from netpyramid.errors import InputError
from netpyramid.io.layout import is_numeric
from netpyramid.io.tabular import LINE, Table

# Dates are tried in these orders, once any separator is a hyphen.
_DAYS = ("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%B-%Y", "%B-%d-%Y")
_SHORT_DAYS = ("%d-%m-%y", "%m-%d-%y", "%d-%B-%y")
_CLOCK = (
    r"(?i)^(?<day>.*?),?[ T]?(?<hour>\d\d?):(?<minute>\d\d)(:(?<second>\d\d(\.\d+)?))? ?"
    r"(?<half>[AP]M)? ?(?<zone>Z|UTC|GMT|(?<hours>[-+]\d\d):?(?<minutes>\d\d)?)?$"
)
_UNITS = {
    "s": ("s", "sec", "second"),
    "m": ("min", "minute"),
    "h": ("h", "hr", "hour"),
    "d": ("d", "day"),
    "w": ("w", "week"),
    "mo": ("mo", "month"),
    "y": ("y", "yr", "year"),
}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_REMEDY = "Write times as numbers or as 2024-01-31 14:30, or give --time-format."


def read_times(table: Table, rows: pl.DataFrame, format: str | None) -> pl.Series:
    """The `time` of each row as a number, date and time, or time of day.

    A reading must fit every row. If two do, and differ, neither is taken.
    """
    if rows["time"].has_nulls():
        line = rows.filter(pl.col("time").is_null())[LINE][0]
        raise table.error("This row has no time. Fill it in or remove the row.", line)
    distinct = rows.select(LINE, "time").unique("time", keep="first", maintain_order=True)
    texts = distinct["time"]
    if format is not None:
        readings = [_in_format(texts, format)]
    elif is_numeric(text for text in texts[:100] if text.count(".") < 2):
        readings = [_numbers(table, distinct)]
    else:
        readings = _dates(texts)
    whole = [reading for reading in readings if not reading.has_nulls()]
    if not whole:
        nearest = min(readings, key=pl.Series.null_count)
        line, text = distinct.filter(nearest.is_null()).row(0)
        raise table.error(f"Cannot read {text!r} as a time like the others. {_REMEDY}", line)
    for other in whole[1:]:
        if (differing := other != whole[0]).any():
            line, text = distinct.filter(differing).row(0)
            raise table.error(
                f"In {text!r} either the day or the month could come first. Say which with "
                "--time-format, such as %d/%m/%Y or %m/%d/%Y, or write dates as 2024-01-31.",
                line,
            )
    return rows["time"].replace_strict(texts, whole[0])


def window_starts(times: pl.Series, window: float | str | None) -> pl.Series:
    """The start of each time's window. Windows run from the first time, or its hour, day, …"""
    if window is not None:
        length, unit = _length(window)
        if times.dtype.is_numeric():
            times = _steps(times, length * (_in_seconds(unit) if unit else 1))
        elif unit is None:
            raise InputError(f"The times are dates, so --window needs a unit, such as {length:g}d.")
        else:
            times = _calendar_steps(times, length, unit)
    if times.dtype.is_numeric():
        whole = ((times == times.round()) & (times.abs() < 2**53)).all()
        return times.cast(pl.Int64) if whole else times
    if (times.dt.year() == 1).all():
        return times.dt.time()
    return times.dt.date() if (times == times.dt.truncate("1d")).all() else times


def _numbers(table: Table, rows: pl.DataFrame) -> pl.Series:
    if rows["time"].str.contains(r"^(19|20)\d{6}$").all():
        days = _in_format(rows["time"], "%Y%m%d")
        if not days.has_nulls():
            return days
    values = table.numbers(rows, "time")
    return values.set(~values.is_finite().fill_null(False), None)


def _in_format(texts: pl.Series, format: str) -> pl.Series:
    try:
        read = texts.str.to_datetime(format, time_unit="us", strict=False)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot use --time-format {format!r}: {error}") from error
    return read.dt.replace_time_zone(None)


def _dates(texts: pl.Series) -> list[pl.Series]:
    """Every reading of the texts, with nulls where it fails. A zone's offset is taken off."""
    clock = texts.str.extract_groups(_CLOCK).struct.unnest()
    hour, minute, second, hours, minutes = (
        clock[name].cast(pl.Float64).fill_null(0)
        for name in ("hour", "minute", "second", "hours", "minutes")
    )
    half = clock["half"].str.to_uppercase()
    wrong = (hour > 24) | (minute > 59) | (second >= 61) | (half.is_not_null() & (hour > 12))
    hour = (hour % 12 + 12 * (half == "PM").cast(pl.Int8)).fill_null(hour)
    offset = 60 * hours + minutes * (1 - 2 * clock["hours"].str.starts_with("-").cast(pl.Int8))
    seconds = 3600 * hour + 60 * (minute - offset.fill_null(0)) + second
    within = (seconds * 1e6).round().cast(pl.Int64).set(wrong, None).cast(pl.Duration("us"))
    days = clock["day"].fill_null(texts).str.replace_all(r"[-/., ]+", "-").str.strip_chars("-")
    if (days == "").all():  # Times of day are put in the year 1.
        return [_in_format(days + "0001-01-02", _DAYS[0]) + within]
    days = days.str.replace(r"^(\d{4}-\d\d)$", "${1}-01")
    long = days.str.contains(r"\d{4}")
    return [
        _in_format(days, format).set(~long if format in _DAYS else long, None) + within
        for format in (*_DAYS, *_SHORT_DAYS)
    ]


def _length(window: float | str) -> tuple[float, str | None]:
    number, word = re.findall(r"(?s)^(.*?)\s*([a-z]*)$", str(window).strip().lower())[0]
    units = (unit for unit, words in _UNITS.items() if {word, word.removesuffix("s")} & {*words})
    unit = next(units, None)
    length = pl.Series([number or "1"]).cast(pl.Float64, strict=False)[0]
    if length is None or not 0 < length < math.inf or (unit is None and (word or not number)):
        raise InputError(
            f"Cannot read --window {window!r}. Give a number above 0, with a unit for dates: "
            "30s, 10min, 6h, 1d, 2w, 3mo or 1y."
        )
    return length, unit


def _in_seconds(unit: str) -> int:
    if unit not in _SECONDS:
        raise InputError("The times are numbers, so give --window as a number in their unit.")
    return _SECONDS[unit]


def _steps(times: pl.Series, length: float) -> pl.Series:
    values = times.to_numpy()
    steps = np.floor((values - values.min()) / length + 1e-9)
    return pl.Series(values.min() + steps * length).round(9)


def _calendar_steps(times: pl.Series, length: float, unit: str) -> pl.Series:
    first = times.sort()[:1].dt.truncate("1d" if unit == "w" else f"1{unit}")
    if unit in _SECONDS:
        span = max(round(min(length * _SECONDS[unit], 1e12) * 1e6), 1)
        return first + ((times - first).cast(pl.Int64) // span * span).cast(pl.Duration("us"))
    if not (months := float(length * (12 if unit == "y" else 1))).is_integer():
        raise InputError("Give --window in whole months, or else in days.")
    passed = 12 * (times.dt.year() - first.dt.year()) + times.dt.month() - first.dt.month()
    offsets = (passed // int(months) * int(months)).cast(pl.String) + "mo"
    return first.new_from_index(0, len(times)).dt.offset_by(offsets)
