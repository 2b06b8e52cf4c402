"""What a map's estimator is given, checked as scikit-learn does and typed as a file is."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils.validation import (
    check_is_fitted,
    validate_data,
)

from pellucid.algorithms.values import SparseValues, Values
from pellucid.analysis.mapping.result import Outcome
from pellucid.analysis.mapping.settings import MapOptions
from pellucid.analysis.study.preparing import Study, named_subjects, prepare_study
from pellucid.data.frames import as_table
from pellucid.data.names import numbered_names
from pellucid.data.notes import counted
from pellucid.data.schema import Feature, Schema
from pellucid.data.table import Table
from pellucid.errors import InputError

FEWEST_ROWS = 10
MOST_SPARSE_CELLS = 4_000_000_000  # the forest keeps a byte for each, zero or not


def checked(estimator: Any, X: Any, reset: bool) -> Table | Values:
    """Data frames and arrays with text go through the same typing as a file."""
    if hasattr(X, "columns"):
        if reset:
            validate_data(estimator, X, skip_check_array=True)
        return as_table(X, "X")
    array = validate_data(estimator, X, reset=reset, dtype=None, ensure_all_finite=False, accept_sparse="csr")
    if issparse(array):
        return SparseValues(array)
    if array.dtype.kind not in "biuf":
        return as_table(array if isinstance(X, np.ndarray) else np.array(X, dtype=object), "X")
    return np.require(array, np.float64, ["C", "W"])


def check_size(data: Table | Values, rows: int) -> None:
    if rows < FEWEST_ROWS:
        raise InputError(f"A map needs at least {FEWEST_ROWS} rows, and got {counted(rows, 'sample')}.")
    if isinstance(data, SparseValues) and rows * data.shape[1] > MOST_SPARSE_CELLS:
        raise InputError(
            f"A map keeps a byte for each cell, zero or not, and takes up to {MOST_SPARSE_CELLS:,}. "
            f"X is {rows:,} × {data.shape[1]:,}: drop its emptiest columns, or fit on a sample of rows."
        )


def checked_leaves(leaves: Any) -> np.ndarray:
    leaves = np.asarray(leaves, float)
    if leaves.ndim != 2 or np.isnan(leaves).all():
        raise InputError("The leaf matrix must have a row for each row of X, and a column for each tree.")
    return leaves


def study_of(data: Table | Values, outcome: Outcome, options: MapOptions, groups: Any) -> Study[Any]:
    """A table loses its ids, free text and leaks, as in `pellucid map`. An array is taken whole."""
    study: Study[Any]
    if isinstance(data, Table):
        study = prepare_study(data, outcome, options)
    else:
        names = numbered_names(data.shape[1])
        schema = Schema(tuple(Feature(name, "number") for name in names))
        study = Study(schema, data, outcome, dict.fromkeys(names))
    if groups is None:
        return study
    subjects = named_subjects(as_table(np.asarray(groups).reshape(-1, 1), "groups"), outcome, "c1")
    return study._replace(subjects=subjects._replace(column="groups"))


def new_values(estimator: Any, X: Any) -> Values:
    """Columns match by name if the model and the rows both have names, and otherwise by place."""
    if not hasattr(estimator, "model_"):
        check_is_fitted(estimator)
    schema, named = estimator.model_.schema, hasattr(estimator, "feature_names_in_")
    if hasattr(X, "columns"):
        return schema.encode_frame(X, "X", None if named else _by_place(estimator, len(X.columns)))
    if not named and _is_plain(X, len(estimator.columns_)):
        data: Table | Values = np.require(X, requirements=["C", "W"])
    else:
        data = checked(estimator, X, reset=False)
    if isinstance(data, Table):
        return schema.encode_frame(data.cells, "X", _by_place(estimator, len(data.columns)))
    if schema.all_numbers and len(schema.features) == data.shape[1]:
        return data
    return schema.encode_frame(data[:], "X", _by_place(estimator, data.shape[1]))


def _is_plain(X: Any, columns: int) -> bool:
    """Such an array can skip scikit-learn's checks, which take longer than one row's answer."""
    return type(X) is np.ndarray and X.dtype == float and X.shape[1:] == (columns,) and X.size > 0


def _by_place(estimator: Any, width: int) -> list[str]:
    if width != len(estimator.columns_):
        raise InputError(
            f"X has {width} features, but {type(estimator).__name__} "
            f"is expecting {len(estimator.columns_)} features as input."
        )
    return estimator.columns_
