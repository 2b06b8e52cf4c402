"""A table as read: its cells untouched, and the same cells typed."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

Kind = Literal["number", "category", "date", "text", "id", "empty"]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    reason: str | None = None  # why an id, text or empty column was taken for one


@dataclass(frozen=True)
class Table:
    name: str  # the file's name without its folder, or "example:iris"
    cells: pl.DataFrame  # as they were, for writing back
    frame: pl.DataFrame  # typed; null is missing
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # everything that reading inferred or changed
    sha256: str | None = None
    target: str | None = None  # a built-in table knows its own
