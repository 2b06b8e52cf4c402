"""Every cell as one byte: 0 is missing, and 1 to 255 rise with the value."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.machinery.lanes import LANES
from pellucid.algorithms.machinery.workers import blocks, spread
from pellucid.algorithms.values import Values, dense_rows, row_blocks

EDGES = 255  # of which the last is infinite, so that a search is always eight steps
SAMPLED_ROWS = 4096
FEW_VALUES = 512


class Bins(NamedTuple):
    edges: np.ndarray  # (columns, EDGES), rising
    is_category: np.ndarray

    @classmethod
    def between(cls, cuts: np.ndarray) -> Bins:
        """Of one column, with the given edges."""
        return cls(np.append(cuts, np.full(EDGES - len(cuts), np.inf))[None], np.zeros(1, bool))

    def codes(self, values: Values, threads: int = 1) -> np.ndarray:
        """Rows are padded with zeros to a whole number of vectors."""
        codes = blank_codes(*values.shape)

        def search(rows: slice) -> None:
            _search_edges(
                dense_rows(values, rows), self.edges, np.empty(64), np.empty(64, np.uint32), codes[rows]
            )

        spread(search, row_blocks(values), threads)
        return codes


def blank_codes(rows: int, columns: int) -> np.ndarray:
    return np.zeros((rows, -(-columns // LANES) * LANES), np.uint8)


def take_columns(codes: np.ndarray, columns: np.ndarray) -> np.ndarray:
    taken = blank_codes(len(codes), len(columns))
    taken[:, : len(columns)] = codes[:, columns]
    return taken


def find_bins(values: Values, is_category: np.ndarray, rng: np.random.Generator, threads: int = 1) -> Bins:
    """Space the edges half by rank and half by value.

    Rank keeps detail in a skewed column; value keeps a gap wide, so that random cuts tend to fall in it.
    A category is its place among the levels, and one never seen (-1) has a code of its own.
    """
    rows, columns = values.shape
    sample = np.sort(rng.permutation(rows)[:SAMPLED_ROWS])
    edges = np.full((columns, EDGES), np.inf)

    def place(block: slice) -> None:
        ordered = _sorted_columns(values[sample, block])
        few = (ordered[:, 1:] > ordered[:, :-1]).sum(axis=1) < FEW_VALUES
        _place_edges(ordered, edges[block])
        if rows > SAMPLED_ROWS:  # a sample can miss the rare values of a column that has few
            for column in block.start + np.flatnonzero(few & ~is_category[block]):
                _place_edges(_sorted_columns(values[:, column][:, None]), edges[column : column + 1])

    spread(place, blocks(columns, 64), threads)
    edges[is_category, :-1] = np.arange(EDGES - 1) - 0.5
    return Bins(edges, is_category)


def _sorted_columns(values: np.ndarray) -> np.ndarray:
    ordered = np.array(values.T, np.float64, order="C")
    ordered.sort(axis=1)
    return ordered


@lean_kernel
def _place_edges(ordered: np.ndarray, edges: np.ndarray) -> None:
    for column in range(ordered.shape[0]):
        distinct = 0
        for i in range(ordered.shape[1]):
            value = ordered[column, i]
            if abs(value) < np.inf and (distinct == 0 or value > ordered[column, distinct - 1]):
                ordered[column, distinct] = value
                distinct += 1
        if distinct == 0:
            continue
        first, last = ordered[column, 0], ordered[column, distinct - 1]
        edge, reached = 1, 0.0
        for i in range(1, distinct):
            below, above = ordered[column, i - 1], ordered[column, i]
            place = (i / (distinct - 1) + (above / 2 - first / 2) / (last / 2 - first / 2)) / 2 * (EDGES - 3)
            while edge < EDGES - 2 and edge - 0.5 < place:
                share = (edge - 0.5 - reached) / (place - reached)
                between = below * (1 - share) + above * share
                edges[column, edge] = between if below <= between < above else below
                edge += 1
            reached = place
        edges[column, 0] = -1.7e308  # the infinities get codes of their own
        for rest in range(edge, EDGES - 1):
            edges[column, rest] = 1.7e308


@lean_kernel
def _search_edges(
    values: np.ndarray, edges: np.ndarray, cells: np.ndarray, found: np.ndarray, codes: np.ndarray
) -> None:
    rows, columns = values.shape
    for strip in range(0, columns, 16):  # a strip's edges stay in the fastest cache
        for start in range(0, rows, 64):
            count = rows - start if rows - start < 64 else 64
            for column in range(strip, strip + 16 if strip + 16 < columns else columns):
                for i in range(count):
                    cells[i] = values[np.uint64(start + i), column]
                    found[i] = 0
                step = 128
                while step:  # many searches side by side hide each one's waiting
                    for i in range(count):
                        found[i] += step * (edges[column, np.uint32(found[i] + step - 1)] < cells[i])
                    step >>= 1
                for i in range(count):
                    codes[np.uint64(start + i), column] = (found[i] + 1) * (cells[i] == cells[i])
