"""The checks that k-means and EM share."""

from typing import Any

import numpy as np

from pellucid.algorithms.centres import means_and_variances
from pellucid.errors import InputError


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
