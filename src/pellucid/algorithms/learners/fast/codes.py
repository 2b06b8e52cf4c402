"""Columns of categories as small whole numbers."""

import numpy as np

from pellucid.algorithms.machinery.kernels import kernel


def codes(X: np.ndarray) -> np.ndarray:
    """In the one type that the kernels are compiled for."""
    return np.ascontiguousarray(X, np.int32)


@kernel
def rank_codes(column: np.ndarray, places: np.ndarray) -> np.ndarray:
    """A column's distinct values, without sorting, and each cell's place among them in `places`.

    Gives no values unless all lie between 0 and the number of rows.
    """
    place_of, values, found = np.zeros(len(column), np.int64), np.empty(len(column), np.int64), 0
    for row in range(len(column)):
        value = column[row]
        if not 0 <= value < len(column):
            return values[:0]
        if not place_of[value]:
            values[found] = value
            found += 1
            place_of[value] = found
        places[row] = place_of[value] - 1
    return values[:found]
