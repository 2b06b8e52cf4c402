"""A table's cells as floats, rows by columns. The map reads them in parts, so they may be stored sparsely."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from pellucid.algorithms.machinery.workers import blocks, spread

CELLS_AT_ONCE = 1 << 20
ROWS_AT_ONCE = 8192


class SparseValues:
    """A SciPy sparse matrix that is indexed like an array, and makes only the chosen part dense."""

    def __init__(self, matrix: Any) -> None:
        self.by_row, self.shape = matrix.tocsr().astype(np.float64, copy=False), matrix.shape

    @cached_property
    def by_column(self) -> Any:
        return self.by_row.tocsc()

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: Any) -> np.ndarray:
        if not isinstance(key, tuple):
            return self.by_row[key].toarray()
        rows, columns = key
        if isinstance(columns, int | np.integer):
            return self[rows, [columns]][:, 0]
        return self.by_column[:, columns].toarray()[rows]


Values = np.ndarray | SparseValues


def row_blocks(values: Values) -> list[slice]:
    """Runs of rows that are small enough to be dense at once."""
    return blocks(len(values), min(CELLS_AT_ONCE // max(values.shape[1], 1) + 1, ROWS_AT_ONCE))


def dense_rows(values: Values, rows: slice) -> np.ndarray:
    """In the one layout that the kernels are compiled for."""
    return np.require(values[rows], np.float64, ["C", "W"])


def each_block[Done](work: Callable[[np.ndarray], Done], values: Values, threads: int) -> list[Done]:
    return spread(lambda rows: work(dense_rows(values, rows)), row_blocks(values), threads)
