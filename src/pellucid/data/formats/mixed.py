"""Cells that each have a type of their own, as in a spreadsheet or in JSON."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from pellucid.data.kinds.categories import as_text

EMPTY, NUMBER, DATE, TEXT = range(4)
CELLS_PER_BATCH = 500_000  # a Python object takes several times a cell's room
_TYPES = {
    type(None): EMPTY,
    int: NUMBER,
    float: NUMBER,
    dt.date: DATE,
    dt.datetime: DATE,
    dt.timedelta: NUMBER,
}


def spell(values: Sequence[Any]) -> tuple[pl.Series, np.ndarray]:
    """The cells as text, and what each one was."""
    found = set(map(type, values)) - {type(None)}
    if found == {float}:
        cells, kind = as_text(pl.Series(values, dtype=pl.Float64)), NUMBER
    elif found <= {str}:
        cells, kind = pl.Series(values, dtype=pl.String), TEXT
    else:
        kinds = np.array([_TYPES.get(type(value), TEXT) for value in values], np.int8)
        return pl.Series(list(map(_spelled, values)), dtype=pl.String), kinds
    return cells, cells.is_not_null().to_numpy() * np.int8(kind)


def _spelled(value: Any) -> str | None:
    if isinstance(value, dt.timedelta):
        value = value / dt.timedelta(days=1)
    if isinstance(value, float):
        return None if value != value else repr(value).removesuffix(".0")
    return None if value is None else str(getattr(value, "value", value))  # an error cell has a value


def settle(cells: pl.Series, kinds: np.ndarray) -> pl.Series:
    """Numbers or dates again if the column holds nothing else, so that no spelling is guessed at."""
    found = set(np.flatnonzero(np.bincount(kinds))) - {EMPTY}
    if found == {DATE}:
        if not cells.str.contains(":", literal=True).any():
            return cells.str.to_date("%Y-%m-%d")
        return cells.str.replace(r"^(.{10})$", "$1 00:00:00").str.to_datetime(
            "%Y-%m-%d %H:%M:%S%.f", time_unit="us"
        )
    if found == {NUMBER}:
        whole = cells.cast(pl.Int64, strict=False)
        if whole.null_count() == cells.null_count():
            return whole
        return cells if cells.str.contains(r"^-?\d+$").all() else cells.cast(pl.Float64)
    if NUMBER not in found:
        return cells
    # Among text, the number 1.234 must not pass for 1234 with a thousands mark.
    doubtful = cells.str.contains(r"^-?[1-9]\d{0,2}\.\d{3}$").fill_null(False) & pl.Series(kinds == NUMBER)
    return (cells + "0").zip_with(doubtful, cells)
