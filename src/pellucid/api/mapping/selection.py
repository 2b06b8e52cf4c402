"""The rows selected on a map, kept the same in Python and in the notebook."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from pellucid.api.report import Report
from pellucid.errors import InputError
lazy from pellucid.render.widget import SceneWidget

Listener = Callable[[np.ndarray], object]


class Selectable(Report):
    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame
        self._selected: list[int] = []
        self._listeners: list[Listener] = []
        self._widget: SceneWidget | None = None

    @property
    def selection(self) -> np.ndarray:
        """The selected rows, counted from 0. Set it to row numbers, a true or false for each row, or None."""
        rows = np.array(self._selected, np.int64)
        rows.flags.writeable = False  # a change in place could not reach the map
        return rows

    @selection.setter
    def selection(self, rows: Any) -> None:
        selected = _row_numbers(rows, self._frame.height)
        if selected == self._selected:
            return
        self._selected = selected
        if self._widget is not None:
            self._widget.selection = selected
        for listener in self._listeners:
            listener(self.selection)

    def selected_rows(self) -> pl.DataFrame:
        """The table's typed rows that are selected."""
        return self._frame[self.selection]

    def on_selection(self, listener: Listener) -> Listener:
        """Call `listener(selection)` whenever it changes. Works as a decorator."""
        self._listeners.append(listener)
        return listener

    def widget(self) -> SceneWidget:
        """The one widget behind every display of this result."""
        if self._widget is None:
            self._widget = super().widget()
            self._widget.selection = self._selected
            self._widget.observe(lambda change: setattr(self, "selection", change["new"]), "selection")
        return self._widget

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_widget": None, "_listeners": []}  # both belong to this notebook


def _row_numbers(rows: Any, total: int) -> list[int]:
    given = np.atleast_1d([] if rows is None else sorted(rows) if isinstance(rows, set) else rows)
    if given.dtype == bool and given.shape == (total,):
        given = np.flatnonzero(given)
    if given.size and (
        given.ndim > 1 or given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= total
    ):
        raise InputError(
            f"A selection is row numbers from 0 to {total - 1:,}, or a true or false for each of the {total:,} rows."
        )
    return np.unique(given).tolist()
