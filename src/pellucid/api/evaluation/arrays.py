"""An estimator's `X` and `y` as a problem whose rows can be dealt into folds."""

from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, issparse
from sklearn.base import is_classifier

from pellucid.algorithms.copies import join_units
from pellucid.analysis.learning.problem import Problem, record_units
from pellucid.analysis.mapping.result import Outcome
from pellucid.analysis.study.outcome import default_event
from pellucid.data.frames import as_table
from pellucid.data.schema import Schema
from pellucid.data.table import Table
from pellucid.errors import InputError


def indexable(X: Any, y: Any) -> tuple[Any, np.ndarray]:
    """`X` in a form whose rows can be taken, and one known outcome for each row."""
    X = csr_array(X) if issparse(X) else X if hasattr(X, "shape") else np.asarray(X)
    y = np.asarray(y)
    if y.shape != X.shape[:1]:
        raise InputError(f"X has {X.shape[0]:,} rows, and y has the shape {y.shape}. Give one value a row.")
    if gaps := [
        row for row, value in enumerate(y.tolist()) if value is None or str(value) in ("nan", "<NA>")
    ]:
        raise InputError(f"y has no value at position {gaps[0]}. Leave out the rows with no outcome.")
    return X, y


def problem_of(estimator: Any, X: Any, y: Any, groups: Any) -> tuple[Any, np.ndarray, Problem]:
    X, y = indexable(X, y)
    if is_classifier(estimator):
        labels, places = np.unique(y, return_inverse=True)
        classes = tuple(map(str, labels))
        event = default_event(list(classes), places)
        outcome = Outcome("y", classes, event, places.astype(float))
    else:
        outcome = Outcome("y", (), None, y.astype(float))
    units = _records(X)
    if groups is not None:
        if len(groups) != len(y):
            raise InputError(f"X has {len(y):,} rows, and groups has {len(groups):,}. Give one group a row.")
        units = join_units(units, np.unique(np.asarray(groups), return_inverse=True)[1])
    table, rows = Table("X", pl.DataFrame(), pl.DataFrame(), ()), np.arange(len(y))
    return X, y, Problem(table, Schema(()), rows, outcome, None, rows, units, {}, (), ())


def _records(X: Any) -> np.ndarray:
    """Copies of a row share a number."""
    if len(X.shape) == 1 and np.asarray(X).dtype.kind in "biuf":
        X = np.asarray(X)[:, None]
    if issparse(X) or len(X.shape) == 1:  # texts, or their word counts
        keys = [str((x.indices.tolist(), x.data.tolist())) for x in X] if issparse(X) else list(map(str, X))
        return np.unique(np.array(keys, object), return_inverse=True)[1]
    cells = as_table(X.reshape(len(X), -1) if isinstance(X, np.ndarray) else X, "X").cells
    return record_units(cells.select(pl.all().rank("dense").fill_null(0)).to_numpy().astype(float))
