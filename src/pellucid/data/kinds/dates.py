"""Cells to dates and times. One order of day and month serves a whole column."""

import re

import polars as pl

from pellucid.data.table import Reading
from pellucid.errors import InputError

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE_LIKE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/])\d\d?\3(\d\d){1,2}|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d"
    rf"|(\w+,? )?(\d\w{{0,3}}[-/. ]*({_MONTHS})[a-z]*[-/., ]*\d{{2,4}}"
    rf"|({_MONTHS})[a-z.]*[- ]\d\w{{0,3}}[-, ]+\d{{2,4}})"
    r")($|[T ,])",
    re.IGNORECASE,
)
_DAY_AND_TIME = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>.+?)"
    r"(?:[T, ]+(?P<hour>[01]?[0-9]|2[0-3]):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|GMT|(?P<east>[-+])(?P<zone_hour>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?$"
)
_SHORT_YEAR = re.compile(r"\d\d?[-/. ]*[a-z]*[-/. ]*\d{0,2}[-/. ]\d\d($|[ T])", re.IGNORECASE)

# The shape is checked first, because strptime would take 23 for the year 23.
_UNAMBIGUOUS = {
    r"^\d{4}-\d\d?-\d\d?$": "%Y-%m-%d",
    r"^\d{8}$": "%Y%m%d",
    r"^\d{4}-[a-z]{3}-\d\d?$": "%Y-%b-%d",
    r"^\d\d?-[a-z]{3}-\d{4}$": "%d-%b-%Y",
    r"^\d\d?-[a-z]{3}-\d\d$": "%d-%b-%y",
    r"^[a-z]{3}-\d\d?-\d{4}$": "%b-%d-%Y",
    r"^[a-z]{3}-\d\d?-\d\d$": "%b-%d-%y",
}
_BY_ORDER = {
    "dmy": {r"^\d\d?-\d\d?-\d{4}$": "%d-%m-%Y", r"^\d\d?-\d\d?-\d\d$": "%d-%m-%y"},
    "mdy": {r"^\d\d?-\d\d?-\d{4}$": "%m-%d-%Y", r"^\d\d?-\d\d?-\d\d$": "%m-%d-%y"},
    "ymd": {r"^\d\d-\d\d?-\d\d?$": "%y-%m-%d"},
}


def looks_like_date(cell: str) -> bool:
    return _DATE_LIKE.match(cell) is not None


def has_short_year(cell: str) -> bool:
    return _SHORT_YEAR.match(cell) is not None


def read_dates(cells: pl.Series, reading: Reading) -> pl.Series:
    """Datetimes, in UTC where a cell gives its zone, and null where a cell is no date."""
    cells = cells.str.strip_chars()
    distinct = cells.unique().drop_nulls()
    if not len(distinct):
        return pl.Series(cells.name, [None] * len(cells), pl.Datetime("us"))
    moments = _read(distinct, reading.date_order)
    if reading.date_format:
        moments = read_with_format(distinct, reading.date_format).fill_null(moments)
    return cells.replace_strict(distinct, moments, default=None, return_dtype=moments.dtype)


def read_with_format(cells: pl.Series, date_format: str) -> pl.Series:
    try:
        moments = cells.str.to_datetime(date_format.replace(".%f", "%.f"), time_unit="us", strict=False)
    except pl.exceptions.PolarsError:
        raise InputError(f"The date pattern (--date-format) is like %d/%m/%Y, not {date_format!r}.") from None
    moments = moments.dt.replace_time_zone(None)
    return moments.set((moments.dt.year() < 100).fill_null(False), None)


def _read(cells: pl.Series, order: str | None) -> pl.Series:
    tidy_day = (
        pl.col("day")
        .str.to_lowercase()
        .str.replace(r"(\d)(?:st|nd|rd|th)\b", "$1")
        .str.replace(rf"({_MONTHS})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?", "-$1-")
        .str.replace_all(r"[-/., ]+", "-")
        .str.strip_chars("-")
    )
    day = pl.col("day")

    def parse(formats: dict[str, str]) -> pl.Expr:
        return pl.coalesce(
            pl.when(day.str.contains(shape)).then(day).str.to_date(pattern, strict=False)
            for shape, pattern in formats.items()
        )

    def part(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64).fill_null(0)

    date = parse(_UNAMBIGUOUS | _BY_ORDER.get(order or "", {}))
    half = pl.col("half").str.to_lowercase()
    hour = (
        pl.when(half.is_null())
        .then(part("hour"))
        .otherwise(part("hour") % 12 + 12 * (half == "pm").cast(pl.Int8))
    )
    sign = pl.when(pl.col("east") == "-").then(-1).otherwise(1)
    zone = sign * (part("zone_hour") * 60 + part("zone_minute"))
    seconds = (hour * 60 + part("minute") - zone) * 60 + part("second")
    moment = date.cast(pl.Datetime("us")) + pl.duration(microseconds=(seconds * 1e6).round().cast(pl.Int64))
    parts = cells.str.extract_groups(_DAY_AND_TIME).struct.unnest()
    return parts.with_columns(tidy_day).select(moment).to_series()
