"""Long sums for use inside kernels."""

import numba
import numpy as np

LONG_ROW = 128  # from so many columns, summing along a row beats turning the table to work on several rows

# Leave to reorder a sum lets the compiler add several terms at once.
summing = numba.njit(
    fastmath={"reassoc", "contract", "arcp", "nsz"},
    error_model="numpy",
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
)


@summing
def dot(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for at in range(len(a)):
        total += a[at] * b[at]
    return total


@summing
def squared_distance(these: np.ndarray, this: int, those: np.ndarray, that: int) -> float:
    """Between a row of each table."""
    total = 0.0
    for column in range(these.shape[1]):
        gap = these[this, column] - those[that, column]
        total += gap * gap
    return total


@summing
def scaled_squared_distance(row: np.ndarray, centre: np.ndarray, scales: np.ndarray) -> float:
    total = 0.0
    for column in range(len(row)):
        gap = (row[column] - centre[column]) * scales[column]
        total += gap * gap
    return total
