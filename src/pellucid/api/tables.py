"""Tables from files, for Python users."""

import warnings
from collections.abc import Iterable
from os import PathLike, fspath
from typing import Any

import polars as pl

from pellucid.data.frames import as_table
from pellucid.data.options import ReadOptions
from pellucid.data.reading import load_table
from pellucid.data.table import Table


class ReadingNote(UserWarning):
    """Something was inferred or changed while a table was read."""


def read_table(source: str | PathLike[str], **options: Any) -> pl.DataFrame:
    """Read a file, or a built-in such as "example:iris", exactly as the command does.

    The options are `encoding`, `delimiter`, `header`, `decimal`, `date_format`, `missing` and `kinds`.
    Whatever was inferred comes as one `ReadingNote` warning.
    """
    table = load_table(fspath(source), ReadOptions(**options))
    if table.notes:
        warnings.warn(f"{table.name}: {' '.join(table.notes)}", ReadingNote, stacklevel=2)
    return table.frame


def table_from(source: Any) -> Table:
    """A path, a built-in's name, any data frame or an array."""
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
