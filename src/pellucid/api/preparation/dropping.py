"""What dropping some rows does to the scaling, and to predictions."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
lazy from sklearn.base import clone

from pellucid.api.figures.figure import Figure
from pellucid.api.preparation.columns import chosen_columns
from pellucid.api.preparation.scaling import Scaler
from pellucid.api.tables import names, table_from
from pellucid.data.kinds.categories import as_text
from pellucid.data.notes import listed, quoted
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.views.learning.preparation import frame_grid
from pellucid.views.scene import Panel, Text
from pellucid.views.wording import counted


class Dropped(Figure):
    """`after` is the table without `rows`. `predictions` has the columns position, before and after."""

    title = "Dropping rows"

    def __init__(
        self, table: Table, keep: np.ndarray, scalers: list[Scaler], predictions: pl.DataFrame | None
    ) -> None:
        self.rows, self.before, self.after = (
            np.flatnonzero(~keep).tolist(),
            table.frame,
            table.frame.filter(keep),
        )
        self.scaler_before, self.scaler_after = scalers
        self.predictions = predictions
        self.changed = None if predictions is None else predictions.filter(_differs(predictions))

    def panels(self) -> tuple[Panel, ...]:
        after = self.scaler_after.columns
        rows = [
            (name, x.centre, after[name].centre, x.spread, after[name].spread)
            for name, x in self.scaler_before.columns.items()
        ]
        header = ["Column", "Subtract, before", "Subtract, after", "Divide by, before", "Divide by, after"]
        panels: list[Panel] = [
            frame_grid(self.before[self.rows], f"Dropped: {counted(len(self.rows), 'row')}"),
            frame_grid(pl.DataFrame(rows, header, orient="row"), "Scaling"),
        ]
        if self.predictions is not None and self.changed is not None:
            said = f"{self.changed.height:,} of {counted(self.predictions.height, 'prediction')} changed"
            panels.append(frame_grid(self.changed, said) if self.changed.height else Text((f"{said}.",)))
        return tuple(panels)


def drop_rows(
    table: Any, ids: Any, *, id: str | None = None, columns: Any = None, how: str = "minmax",
    estimator: Any = None, target: str | None = None, new: Any = None,
) -> Dropped:  # fmt: skip
    """Drop the rows whose `id` column holds one of `ids`; with no such column, `ids` are positions from 0.

    The columns of numbers are scaled with and without those rows. An `estimator` is fitted to each scaled
    table, and predicts the rows of `new`, or else the rows that remain.
    """
    read = table_from(table)
    keep, target = _kept(read, names(ids), id), target or read.target
    aside = [read.column(name).name for name in (id, target) if name]
    inputs = [name for name in chosen_columns(read, columns, "number") if name not in aside]
    if not (inputs and keep.any()):
        raise InputError(f"{read.name}: no row or no column of numbers would be left. Drop fewer.")
    tables = [read, replace(read, frame=read.frame.filter(keep))]
    scalers = [Scaler.fit(each, how, inputs, {}) for each in tables]
    if estimator is None:
        return Dropped(read, keep, scalers, None)
    if target is None:
        raise InputError(f"{read.name}: name the column that the estimator predicts with target.")
    asked = tables[1] if new is None else table_from(new)
    before, after = (_predict(estimator, *pair, target, asked) for pair in zip(tables, scalers, strict=True))
    positions = np.flatnonzero(keep) if new is None else np.arange(len(before))
    return Dropped(
        read, keep, scalers, pl.DataFrame({"position": positions, "before": before, "after": after})
    )


def _kept(table: Table, wanted: tuple[str, ...], column: str | None) -> np.ndarray:
    cells = table.cells[table.column(column).name] if column else pl.Series(np.arange(table.frame.height))
    texts = as_text(cells)
    if lacking := sorted(set(wanted).difference(texts)):
        raise InputError(
            f"{table.name} has no row with the {column or 'position'} {listed(map(quoted, lacking))}."
        )
    return ~texts.is_in(list(wanted)).fill_null(False).to_numpy()


def _predict(estimator: Any, table: Table, scaler: Scaler, target: str, asked: Table) -> list[Any]:
    def inputs(rows: Table) -> np.ndarray:
        return scaler.apply(rows)[[rows.column(name).name for name in scaler.columns]].to_numpy()

    y = table.frame[table.column(target).name]
    model = clone(estimator).fit(inputs(table)[y.is_not_null().to_numpy()], y.drop_nulls().to_numpy())
    return np.ravel(model.predict(inputs(asked))).tolist()


def _differs(predictions: pl.DataFrame) -> np.ndarray:
    before, after = predictions["before"].to_numpy(), predictions["after"].to_numpy()
    return ~np.isclose(before, after, rtol=1e-9, atol=0) if before.dtype.kind == "f" else before != after
