"""Tables from files, for Python users."""

import warnings
import weakref
from collections.abc import Iterable
from os import PathLike, fspath
from typing import Any

import polars as pl

from pellucid.data.frames import as_table
from pellucid.data.options import ReadOptions
from pellucid.data.reading import load_table
from pellucid.data.table import Table

# What each living frame from `read_table` was read as: a frame cannot hold roles, notes or the cells' spelling.
_READ: dict[int, Table] = {}


class ReadingNote(UserWarning):
    """Something was inferred or changed while a table was read."""


def read_table(source: str | PathLike[str], **options: Any) -> pl.DataFrame:
    """Read a file, or a built-in such as "example:iris", exactly as the command does.

    The options are `sheet`, `encoding`, `delimiter`, `header`, `decimal`, `date_format`, `missing` and
    `kinds`. Whatever was inferred comes as one `ReadingNote` warning.
    """
    table = load_table(fspath(source), ReadOptions(**options))
    if table.notes:
        warnings.warn(f"{table.name}: {' '.join(table.notes)}", ReadingNote, stacklevel=2)
    frame = _with_categoricals(table)
    _READ[id(frame)] = table
    weakref.finalize(frame, _READ.pop, id(frame))
    return frame


def _with_categoricals(table: Table) -> pl.DataFrame:
    """A category that would not be taken for one again, such as codes 1, 2, 3, says so by its type."""
    words = [table.frame[column.name] for column in table.columns if column.kind == "category"]
    again = as_table(pl.DataFrame(words)).columns if words else ()
    doubtful = [table.frame[x.name].cast(pl.Categorical) for x in again if x.kind != "category"]
    return table.frame.with_columns(doubtful)


def _unchanged(frame: pl.DataFrame, table: Table) -> bool:
    return frame.cast({pl.Categorical: pl.String}).equals(table.frame)


def table_from(source: Any) -> Table:
    """A path, a built-in's name, any data frame or an array."""
    if (read := _READ.get(id(source))) and _unchanged(source, read):
        return read
    return load_table(fspath(source)) if isinstance(source, str | PathLike) else as_table(source)


def names(given: Any) -> tuple[str, ...]:
    """One name, or several."""
    if given is None:
        return ()
    return (
        tuple(map(str, given))
        if isinstance(given, Iterable) and not isinstance(given, str)
        else (str(given),)
    )
