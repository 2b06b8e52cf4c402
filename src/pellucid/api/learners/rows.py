"""Rows as people hand them over, and what to say when a learner of numbers cannot take them."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager, suppress
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from pellucid.analysis.learning.preparation import Preparation
from pellucid.api.tables import table_from
from pellucid.data.frames import as_table, is_missing
from pellucid.data.names import numbered_names
from pellucid.data.notes import counted, listed, quoted
from pellucid.errors import InputError


def one_row(X: Any, columns: Sequence[str]) -> list[Any] | None:
    """The cells of a dictionary, a pandas row or a flat list, in the order of `columns`; else None."""
    if hasattr(X, "iloc") and X.ndim == 1 and not set(map(str, X.index)).isdisjoint(columns):
        X = X.to_dict()
    if isinstance(X, Mapping):
        named = {str(name): cell for name, cell in X.items()}
        if absent := [name for name in columns if name not in named]:
            raise InputError(f"The row has no value for {', '.join(absent)}. Give None for a gap.")
        return [named[name] for name in columns]
    if not isinstance(X, list | tuple) or any(
        isinstance(cell, Sized) and not isinstance(cell, str) for cell in X
    ):
        return None
    if len(X) != len(columns):
        raise InputError(f"A row has {len(X)} values, but needs {len(columns)}: {', '.join(columns[:12])}.")
    return list(X)


def as_columns(X: Any) -> Any:
    """A pandas or polars series is a table of one column."""
    return X.to_frame() if hasattr(X, "to_frame") else X


def values_of(preparation: Preparation, X: Any) -> np.ndarray:
    """`X` is a data frame whose columns are matched by name, a path, rows in the inputs' order, or texts."""
    names, texts = [feature.name for feature in preparation.schema.features], preparation.takes == "text"
    if isinstance(X, PathLike if texts else str | PathLike) or hasattr(X, "columns"):
        return preparation.read(table_from(X))
    if texts:
        cells = np.asarray(one_row(X, names) if isinstance(X, Mapping) else X, object).ravel()
        return np.array(["" if is_missing(cell) else str(cell) for cell in cells], object)
    row = one_row(X, names)
    frame = as_table([row] if row else as_columns(X)).cells
    if frame.width != len(names):
        raise InputError(f"The rows have {frame.width} columns. Give {len(names)}: {', '.join(names[:12])}.")
    return preparation.read(as_table(frame.rename(dict(zip(frame.columns, names, strict=True)))))


@contextmanager
def naming_faults(X: Any, y: Any = None, y_numeric: bool = False) -> Iterator[None]:
    """scikit-learn's refusals of text and gaps name no column, and recommend its own learners."""
    try:
        yield
    except (ValueError, TypeError) as error:
        if isinstance(error, InputError) or not (faults := _faults(X, y, y_numeric)):
            raise
        raise InputError(
            f"{' '.join(faults)} pellucid.learn(algorithm, table, target) takes a table as it is: it fills "
            "gaps, encodes categories and leaves out rows with no target. Or prepare the rows first."
        ) from None


def _faults(X: Any, y: Any, y_numeric: bool) -> list[str]:
    faults = []
    with suppress(ValueError, TypeError):  # whatever is no table at all keeps scikit-learn's message
        cells = np.asarray(X, object)
        names = list(map(str, getattr(X, "columns", numbered_names(cells.shape[-1] if cells.ndim else 0))))
        columns = dict(zip(names, cells.T, strict=True)) if cells.ndim == 2 else {}
        if texts := [quoted(name) for name, column in columns.items() if _has_text(column)]:
            faults.append(f"X must be numbers, but has text in {listed(texts)}.")
        if gaps := [f"{count:,} in {quoted(name)}" for name, x in columns.items() if (count := _gaps(x))]:
            faults.append(f"X has gaps (NaN): {listed(gaps)}.")
        targets = np.asarray(() if y is None else y, object).ravel()
        if y_numeric and _has_text(targets):
            faults.append("y must be numbers, but has text. For classes, use a classifier.")
        if count := _gaps(targets):
            faults.append(f"y has no value (NaN) in {counted(count, 'row')}.")
    return faults


def _has_text(cells: np.ndarray) -> bool:
    words = pl.Series([cell for cell in cells if isinstance(cell, str)], dtype=pl.String)
    return words.cast(pl.Float64, strict=False).has_nulls()


def _gaps(cells: np.ndarray) -> int:
    return sum(map(is_missing, cells))
