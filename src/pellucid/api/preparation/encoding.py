"""Categories as numbers, learned from one table and applied to any other."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from pellucid.api.figures.figure import Figure
from pellucid.api.preparation.columns import chosen_columns, numbers_in
from pellucid.api.tables import table_from
from pellucid.data.kinds.categories import as_text
from pellucid.data.notes import listed, quoted
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.views.learning.preparation import before_and_after, frame_grid
from pellucid.views.scene import Panel

MOST_INDICATORS = 1000


class Ordinal(Figure):
    """Each category becomes its place in `categories`. An unseen or empty cell becomes a gap."""

    title = "Ordinal encoding"

    def __init__(self, table: Table, categories: dict[str, list[str]]) -> None:
        self.categories, self.before = categories, table.frame
        self.after = self.apply(table)

    def apply(self, table: Any) -> pl.DataFrame:
        read = table_from(table)
        return read.frame.with_columns(_places(read, name, known) for name, known in self.categories.items())

    def undo(self, table: Any) -> pl.DataFrame:
        """Codes back to categories, in whichever of the encoded columns the table has."""
        read, columns = table_from(table), []
        for name in filter(read.frame.columns.__contains__, self.categories):
            codes, known = numbers_in(read, name), self.categories[name]
            if not np.isin(codes[~np.isnan(codes)], range(len(known))).all():
                raise InputError(f"{read.name}: the codes of {quoted(name)} run from 0 to {len(known) - 1}.")
            columns.append(
                pl.Series(name, known, pl.String).gather(pl.Series(codes, nan_to_null=True).cast(pl.Int64))
            )
        return read.frame.with_columns(columns)

    def panels(self) -> tuple[Panel, ...]:
        names = list(self.categories)
        rows = [(name, x, code) for name, known in self.categories.items() for code, x in enumerate(known)]
        key = frame_grid(pl.DataFrame(rows, ["Column", "Category", "Code"], orient="row"), "Codes")
        return (*before_and_after(self.before[names], self.after[names]), key)


class OneHot(Figure):
    """Each category becomes a column of 0 and 1, named in `columns`. An unseen or empty cell is all zeros."""

    title = "One-hot encoding"

    def __init__(self, table: Table, categories: dict[str, list[str]], keep: bool) -> None:
        self.categories, self.keep, self.before = categories, keep, table.frame
        self.columns = [f"{name}={level}" for name, known in categories.items() for level in known]
        self.after = self.apply(table)

    def apply(self, table: Any) -> pl.DataFrame:
        read = table_from(table)
        if taken := [name for name in self.columns if name in read.frame]:
            raise InputError(f"{read.name} already has a column {quoted(taken[0])}. Rename it first.")
        places = [(_places(read, name, known), known) for name, known in self.categories.items()]
        indicators = (x.eq_missing(code).cast(pl.Int8) for x, known in places for code in range(len(known)))
        joined = read.frame.with_columns(
            x.alias(name) for x, name in zip(indicators, self.columns, strict=True)
        )
        return (
            joined
            if self.keep
            else joined.select(x for x in joined if x.name not in {p.name for p, _ in places})
        )

    def panels(self) -> tuple[Panel, ...]:
        return before_and_after(self.before[list(self.categories)], self.after[self.columns])


def ordinal(table: Any, columns: Any = None, *, order: Mapping[str, Sequence[Any]] | None = None) -> Ordinal:
    """Number the categories of inputs or labels in sorted order, or in the `order` given for a column."""
    read = table_from(table)
    categories = _categories(read, columns)
    for given, wanted in (order or {}).items():
        name, known = read.column(given).name, as_text(pl.Series(list(wanted))).to_list()
        lacking = [quoted(x) for x in _categories(read, name)[name] if x not in known]
        if lacking or len(set(known)) < len(known):
            raise InputError(
                f"The order of {quoted(name)} must name each category once: {listed(lacking or known)}."
            )
        categories[name] = known
    return Ordinal(read, categories)


def one_hot(table: Any, columns: Any = None, *, keep: bool = False) -> OneHot:
    """Join a column for each category to the table. `keep` leaves the original columns in it."""
    read = table_from(table)
    categories = _categories(read, columns)
    for name, known in categories.items():
        if len(known) > MOST_INDICATORS:
            raise InputError(
                f"{read.name}: {quoted(name)} would make {len(known):,} columns. Pool its values first."
            )
    return OneHot(read, categories, keep)


def _categories(table: Table, columns: Any) -> dict[str, list[str]]:
    return {
        name: as_text(table.frame[name].drop_nulls().unique().sort()).to_list()
        for name in chosen_columns(table, columns, "category")
    }


def _places(table: Table, name: str, known: list[str]) -> pl.Series:
    cells = as_text(table.frame[table.column(name).name])
    return cells.replace_strict(known, range(len(known)), default=None, return_dtype=pl.Int64)
