"""A table as read: its cells untouched, and the same cells typed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from pellucid.data.names import find_name
from pellucid.data.options import DEFAULTS, ReadOptions

Kind = Literal["number", "category", "date", "text", "id", "empty"]


@dataclass(frozen=True)
class Reading:
    """All that was decided about a column's spelling. With it, any one cell can be read alone."""

    missing: tuple[str, ...] = ()
    decimal: str = "."  # settles cells such as 1,234
    date_order: str | None = None  # "dmy", "mdy" or "ymd": settles cells such as 04/05/23
    date_format: str | None = None


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    reason: str | None = None  # why an id, text or empty column was taken for one
    reading: Reading = Reading()


@dataclass(frozen=True)
class Table:
    name: str  # the file's name without its folder, or "example:iris"
    cells: pl.DataFrame  # as they were, for writing back
    frame: pl.DataFrame  # typed; null is missing
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # everything that reading inferred or changed
    sha256: str | None = None
    target: str | None = None  # a built-in table knows its own
    options: ReadOptions = DEFAULTS
    header: tuple[str, ...] | None = None  # as a file spelled it, before names were made distinct
    lines: np.ndarray | None = field(default=None, repr=False, compare=False)  # where each row starts
    first_row: int = 0  # of a batch: the rows before it

    def column(self, name: str) -> Column:
        """The column of that name. Case and surrounding space are forgiven where only one fits."""
        return self._by_name.get(name) or self._by_name[find_name(name, self._by_name, self.name)]

    def place(self, row: int) -> str:
        """Where the user finds a row: "line 7" in a text file, else "row 6"."""
        return place(self.lines, row if self.lines is not None else self.first_row + row)

    def without_spellings(self, but: Collection[str] = ()) -> Table:
        """Not for writing back: decimals are held only as numbers, in a fifth of the memory."""
        kept = {self.column(name).name for name in but}
        pairs = zip(self.cells.get_columns(), self.frame.get_columns(), strict=True)
        cells = [new if type(new.dtype) is pl.Float64 and new.name not in kept else old for old, new in pairs]
        return replace(self, cells=pl.DataFrame(cells))

    @cached_property
    def typed(self) -> dict[str, pl.Series]:
        """The frame's columns by name. In a wide table, asking the frame for them each time is slow."""
        return dict(zip(self.frame.columns, self.frame.get_columns(), strict=True))

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


def place(lines: Sequence[int] | np.ndarray | None, row: int) -> str:
    return f"row {row + 1}" if lines is None else f"line {lines[row]}"
