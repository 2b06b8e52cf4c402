"""The checks that k-means and EM share."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from pellucid.algorithms.centres import means_and_variances
from pellucid.errors import InputError


def check_whole(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}. Give a whole number, at least {least}.")


def check_amount(name: str, value: Any) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is {value!r}. Give a number, at least 0.")


def check_choice(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} is {value!r}. Choose from {', '.join(choices)}.")


def starting_values(name: str, values: Any, shape: tuple[int, ...]) -> np.ndarray:
    wanted = f"Give {' × '.join(map(str, shape))} finite numbers as lists, one entry for each cluster."
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except TypeError, ValueError:
        raise InputError(f"{name} is not a table of numbers. {wanted}") from None
    if array.shape != shape or not np.isfinite(array).all():
        raise InputError(f"{name} does not suit the clusters and columns. {wanted}")
    return array


def checked_variances(X: np.ndarray, clusters: int, name: str) -> np.ndarray:
    """Each column's variance, once the rows are known to allow so many clusters."""
    if len(X) < clusters:
        raise InputError(f"There are too few rows (n_samples={len(X)}) for {name}={clusters}. Lower {name}.")
    for rows in (
        X[: 2 * clusters],
        X[:: max(1, len(X) // (50 * clusters))],
        X,
    ):  # the first is nearly always enough
        if (distinct := len(set(map(bytes, rows + 0.0)))) >= clusters:
            break
    else:
        counted = "is only 1 distinct row" if distinct == 1 else f"are only {distinct} distinct rows"
        raise InputError(f"There {counted}, too few for {clusters} clusters. Set {name} to {distinct}.")
    spread = means_and_variances(X)[1]
    if not spread.max() < 1e280 or (clusters > 1 and spread.max() < 1e-280):
        raise InputError(
            "The values are missing, or too large or small to square. Fill or rescale them first."
        )
    return spread


def check_arrays(*arrays: tuple[np.ndarray, tuple[int, ...]]) -> None:
    """For a model read from a file: each array is finite floats of the given shape."""
    for array, shape in arrays:
        if (
            array.shape != shape
            or not array.size
            or array.dtype != np.float64
            or not np.isfinite(array).all()
        ):
            raise ValueError("the clusters' arrays do not fit together")
