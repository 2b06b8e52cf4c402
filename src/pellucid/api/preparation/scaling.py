"""Scaling and weighting columns, learned from one table and applied to any other."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pellucid.analysis.learning.preparation import SCALES, Scaling
from pellucid.api.figures.figure import Figure
from pellucid.api.preparation.columns import chosen_columns, numbers_in
from pellucid.api.report import path_of
from pellucid.api.tables import table_from
from pellucid.data.names import find_name
from pellucid.data.table import Table
from pellucid.data.writing import check_outputs, write_atomically
from pellucid.errors import InputError
from pellucid.views.learning.preparation import before_and_after, frame_grid
from pellucid.views.scene import Panel


@dataclass(frozen=True)
class Scaler:
    """Each column's value becomes (value - centre) / spread. Nothing is clipped, and gaps stay gaps."""

    columns: dict[str, Scaling]
    source: str | None = None  # the file that it was learned from, which `save` must not replace

    @classmethod
    def fit(cls, table: Table, how: str, columns: list[str], weights: Mapping[str, float]) -> Scaler:
        if how not in SCALES:
            raise InputError(f"how is {how!r}. Choose one of: {', '.join(SCALES)}.")
        if not all(0 < weight < math.inf for weight in weights.values()):
            raise InputError("A weight is a number above 0. To ignore a column, drop it.")
        factors = {find_name(name, columns, "The scaled table"): x for name, x in weights.items()}
        scalings = {}
        for name in columns:
            values = numbers_in(table, name)
            finite = values[np.isfinite(values)]
            centre, spread = Scaling.of(finite, how) if len(finite) else Scaling()
            scalings[name] = Scaling(centre, spread / factors.get(name, 1))
        return cls(scalings)

    def apply(self, table: Any) -> pl.DataFrame:
        """Columns are matched by name."""
        return self._changed(table_from(table), Scaling.apply)

    def undo(self, table: Any) -> pl.DataFrame:
        return self._changed(table_from(table), Scaling.undo)

    def save(self, path: str | PathLike[str]) -> None:
        """As JSON: each column's centre and spread."""
        check_outputs([fspath(path)], [self.source])
        write_atomically(fspath(path), json.dumps({name: x._asdict() for name, x in self.columns.items()}))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Scaler:
        try:
            saved = json.loads(Path(path).read_bytes())
            columns = {name: Scaling(float(x["centre"]), float(x["spread"])) for name, x in saved.items()}
            if all(math.isfinite(centre) and 0 < spread < math.inf for centre, spread in columns.values()):
                return cls(columns)
        except OSError, ValueError, TypeError, KeyError, AttributeError:
            pass
        raise InputError(f"Cannot read a scaler from {fspath(path)}. Give a file that Scaler.save wrote.")

    def _changed(self, table: Table, change: Callable[[Scaling, np.ndarray], np.ndarray]) -> pl.DataFrame:
        return table.frame.with_columns(
            pl.Series(table.column(name).name, change(scaling, numbers_in(table, name)), nan_to_null=True)
            for name, scaling in self.columns.items()
        )


class Scaled(Figure):
    """The table `before` and `after`, and the `scaler` that does the same to new rows."""

    def __init__(self, table: Table, scaler: Scaler, title: str) -> None:
        self.scaler, self.title, self._source = scaler, title, scaler.source
        self.before, self.after = table.frame, scaler.apply(table)

    def apply(self, table: Any) -> pl.DataFrame:
        return self.scaler.apply(table)

    def undo(self, table: Any) -> pl.DataFrame:
        return self.scaler.undo(table)

    def panels(self) -> tuple[Panel, ...]:
        names = list(self.scaler.columns)
        rows = [
            (name, *x, self.after[name].min(), self.after[name].max())
            for name, x in self.scaler.columns.items()
        ]
        rule = pl.DataFrame(
            rows, ["Column", "Subtract", "Divide by", "New least", "New greatest"], orient="row"
        )
        return (
            *before_and_after(self.before[names], self.after[names]),
            frame_grid(rule, "What was learned"),
        )


def scale(
    table: Any, how: str = "standard", columns: Any = None, *, weights: Mapping[str, float] | None = None
) -> Scaled:
    """`how` is "standard", "minmax", "max" or "none". `weights` multiply columns after that."""
    read = table_from(table)
    fitted = Scaler.fit(read, how, chosen_columns(read, columns, "number"), weights or {})
    source = path_of(table)
    done = ", ".join(filter(None, [SCALES[how], "weighted" * bool(weights)])) or "unchanged"
    return Scaled(read, Scaler(fitted.columns, source), f"Columns {done}")


def weigh(table: Any, weights: Mapping[str, float]) -> Scaled:
    """Multiply columns, so that they count for more or less in a distance."""
    return scale(table, "none", list(weights), weights=weights)
