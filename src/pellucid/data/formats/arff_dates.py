"""Dates in the patterns of Java's SimpleDateFormat, which ARFF uses."""

import datetime as dt
import re

import polars as pl

_PIECE = re.compile(r"'([^']*)'|([A-Za-z])\2*|%")
_BY_LETTER = {
    "y": "%Y", "Y": "%Y", "M": "%m", "d": "%d", "D": "%j", "E": "%a", "u": "%u", "H": "%H", "k": "%H",
    "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z", "z": "%Z", "%": "%%",
}  # fmt: skip
_BY_RUN = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}


def read_java_dates(cells: pl.Series, pattern: str) -> pl.Series:
    """Null where a cell does not fit. Times with a zone become UTC."""
    layout = _PIECE.sub(_translated, pattern)
    read = {cell: _moment(cell, layout) for cell in cells.drop_nulls().unique()}
    moments = pl.Series([read.get(cell) for cell in cells], dtype=pl.Datetime("us"))
    return moments if re.search("%[HIMS]", layout) else moments.cast(pl.Date)


def _translated(piece: re.Match[str]) -> str:
    if piece[1] is not None:
        return piece[1].replace("%", "%%") or "'"
    return _BY_RUN.get(piece[0]) or _BY_LETTER.get(piece[0][0], piece[0])


def _moment(cell: str, layout: str) -> dt.datetime | None:
    try:
        moment = dt.datetime.strptime(cell, layout)
        return moment.astimezone(dt.UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except ValueError, OverflowError, re.error:
        return None
