"""How large a table may be."""

import numpy as np
import polars as pl

from pellucid.data.notes import quoted
from pellucid.data.table import place
from pellucid.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 200_000
MAX_CELLS = 200_000_000
MAX_ODS_CELLS = 100_000_000  # set by calamine
MAX_CELL_LENGTH = 1_000_000  # characters
MAX_BYTES = 2_000_000_000  # after unpacking


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} holds more than the limit of {MAX_BYTES:,} bytes. Save a part of it.")


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise too_large(name, limit, what)


def too_large(name: str, limit: int, what: str) -> InputError:
    return InputError(f"{name} has more than the limit of {limit:,} {what}. Save a part of it.")


def check_cells(name: str, cells: pl.DataFrame, lines: np.ndarray | None) -> None:
    for column in cells:
        if column.dtype == pl.String:
            for row in (column.str.len_bytes() > MAX_CELL_LENGTH).arg_true():
                if len(column[row]) > MAX_CELL_LENGTH:
                    raise cell_too_long(f"{name}, {place(lines, row)}, column {quoted(column.name)}")


def cell_too_long(where: str) -> InputError:
    return InputError(
        f"{where}: a cell is longer than the limit of {MAX_CELL_LENGTH:,} characters. Shorten it."
    )
