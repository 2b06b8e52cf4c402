"""The base of estimators whose columns are categories: any frame, array or list of values will do."""

from typing import Any

import numpy as np
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data
lazy import narwhals as nw

from pellucid.algorithms.learners.fast.codes import rank_codes
from pellucid.api.learners.base import LearnerClassifier
from pellucid.api.learners.rows import as_columns, one_row
from pellucid.data.frames import is_missing, spelled
from pellucid.errors import InputError

MISSING = "(missing)"


class CategoryClassifier(LearnerClassifier):
    """Values are compared as they are spelled, so 7, 7.0 and "7" agree, as do True and "True".

    A gap is a value of its own.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags

    def _training_rows(self, X: Any, y: Any) -> tuple[np.ndarray, Any, tuple[tuple[str, ...], ...]]:
        X = as_columns(X)
        columns = [_distinct(column) for column in _columns(X)]
        validate_data(self, X, y, skip_check_array=True)
        levels = tuple(tuple(sorted(set(spellings))) for spellings, _ in columns)
        codes = _coded(columns, levels)
        return codes, labels_for(codes, y), levels

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        names = self.lesson_.names
        if row := one_row(X, names.columns):
            X = [row]
        if isinstance(X, list | tuple):
            columns = _columns(X)
            if len(columns) != len(names.columns):
                raise InputError(
                    f"A row has {len(columns)} values, but needs {len(names.columns)}: {', '.join(names.columns)}."
                )
        else:
            X = self._in_order(as_columns(X))
            columns = _columns(X)
            validate_data(self, X, reset=False, skip_check_array=True)
        return _coded([_distinct(column) for column in columns], names.levels)


def labels_for(rows: np.ndarray, y: Any) -> np.ndarray:
    """One label for each row, and no gaps among them."""
    if not (type(y) is np.ndarray and y.ndim == 1):  # the check costs as much as a small fit
        y = column_or_1d(y, warn=True)
    if len(y) != len(rows):
        raise InputError(f"X has {len(rows):,} rows and y has {len(y):,}. Give one label for each row.")
    if y.dtype.kind == "f" and np.isinf(y).any():
        raise InputError("y holds an infinity, which is not a class. Leave that row out.")
    if y.dtype.kind in "Of" and any(map(is_missing, set(y.tolist()))):
        row = [is_missing(label) for label in y.tolist()].index(True)
        raise InputError(f"y has no label (NaN) for row {row + 1:,}. Leave out the rows without one.")
    return y


def _columns(X: Any) -> list[np.ndarray]:
    """Column by column, so that each keeps its own type."""
    if hasattr(X, "columns") and all(X.shape):
        if hasattr(X, "iloc"):
            return [np.asarray(column) for _, column in X.items()]
        return [np.array(column.to_list(), object) for column in nw.from_native(X).iter_columns()]
    if isinstance(X, list | tuple):
        if len({len(row) for row in X if isinstance(row, list | tuple)}) > 1:
            raise InputError(
                "The rows differ in length. Give each a value for every column, or None for a gap."
            )
        X = np.array(X, object)
    plain = type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind != "c"
    return list((X if plain else check_array(X, dtype=None, ensure_all_finite=False)).T)


def _distinct(column: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Spellings, and each cell's place among them."""
    if column.dtype.kind in "iu" and column.dtype != np.uint64:
        places = np.empty(len(column), np.intp)
        if len(values := rank_codes(column.astype(np.int64), places)):
            return list(map(str, values.tolist())), places
    if column.dtype.kind in "biuf":
        values, places = np.unique(column, return_inverse=True)
        return [_spelling(value) for value in values.tolist()], places
    cells = (column.astype("M8[us]") if column.dtype.kind == "M" else column).tolist()
    cells = [cell if type(cell) is str else _spelling(cell) for cell in cells]
    place_of = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    return list(place_of), np.fromiter(map(place_of.__getitem__, cells), np.intp, len(cells))


def _spelling(cell: Any) -> str:
    return MISSING if is_missing(cell) else str(spelled(cell + 0.0 if isinstance(cell, float) else cell))


def _coded(columns: list[tuple[list[str], np.ndarray]], levels: tuple[tuple[str, ...], ...]) -> np.ndarray:
    codes = np.empty((len(columns), len(columns[0][1])), np.int32)
    for coded, (spellings, places), known in zip(codes, columns, levels, strict=True):
        code_of = {level: code for code, level in enumerate(known)}
        coded[:] = np.array([code_of.get(spelling, -1) for spelling in spellings], np.int32)[places]
    return np.ascontiguousarray(codes.T)
