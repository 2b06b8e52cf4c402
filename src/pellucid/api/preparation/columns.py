"""Choosing a table's columns, and reading them as numbers."""

from typing import Any

import numpy as np

from pellucid.api.tables import names
from pellucid.data.notes import quoted
from pellucid.data.table import Table
from pellucid.errors import InputError


def chosen_columns(table: Table, given: Any, kind: str) -> list[str]:
    """Those named, or else every column of that kind but the table's own target."""
    if given is not None:
        return list(dict.fromkeys(table.column(name).name for name in names(given)))
    found = [x.name for x in table.columns if x.kind == kind and x.name != table.target]
    if not found:
        raise InputError(f"{table.name} has no column of the kind {kind}. Name the columns to use.")
    return found


def numbers_in(table: Table, name: str) -> np.ndarray:
    """NaN where a cell is empty."""
    cells = table.frame[table.column(name).name]
    if cells.null_count() == len(cells):
        return np.full(len(cells), np.nan)
    if not cells.dtype.is_numeric():
        raise InputError(f"{table.name}: {quoted(name)} does not hold numbers. Encode it first.")
    return cells.to_numpy().astype(float)
