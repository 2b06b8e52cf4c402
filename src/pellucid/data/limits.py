"""How large a table may be."""

from pellucid.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 200_000
MAX_CELLS = 200_000_000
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
            raise InputError(f"{name} has more than the limit of {limit:,} {what}. Save a part of it.")


def cell_too_long(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: a cell is longer than the limit of {MAX_CELL_LENGTH:,} characters. "
        "Shorten it, or look for a quotation mark that is never closed."
    )
