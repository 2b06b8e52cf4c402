"""Rows arranged for search: blocks of 16 under a tree in which each node has 16 children."""

import math
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.kernels import inner, kernel
from pellucid.algorithms.neighbours.fans import FAN
from pellucid.errors import InputError

NOWHERE = 1e300  # fills the unused lanes; its square is infinite
WIDE_COLUMNS, WIDE_ROWS = 16, 512  # from here on, boxes rule out less than a matrix product does


class Index(NamedTuple):
    origin: np.ndarray
    factors: np.ndarray  # each column's weight, over `unit`
    unit: float  # a power of two, which keeps squares in range and changes no digit
    order: np.ndarray  # the row in each lane of `points`
    points: np.ndarray  # (blocks, columns, 16)
    levels: np.ndarray  # each level's first node, from the root down, and then the number of nodes
    low: np.ndarray  # (nodes, columns, 16): the box round each child; empty for a wide table
    high: np.ndarray
    centre: np.ndarray
    coarse: np.ndarray  # for a wide table, single-precision rows whose products bound distances from below

    def place(self, X: np.ndarray) -> np.ndarray:
        """Rows in the index's own units."""
        placed = np.empty(X.shape)
        if not _place(np.ascontiguousarray(X, dtype=np.float64), self.origin, self.factors, placed):
            raise InputError(
                "A row is too far from the training rows to measure a distance. Check its values."
            )
        return placed

    def rounding(self) -> float:
        """The most that single precision can lose of two rows' squared lengths, as a share."""
        return (len(self.origin) + 8) * 2.0**-22


def build_index(X: np.ndarray, column_weights: np.ndarray | None = None) -> Index:
    """A weight multiplies its column's differences."""
    X = np.ascontiguousarray(X, dtype=np.float64)
    rows, columns = X.shape
    least, most, centre = X[0].copy(), X[0].copy(), np.zeros(columns)
    _summarise(X, least, most, centre)
    weights = np.ones(columns) if column_weights is None else column_weights
    # Weighting rounds, so a large offset goes first.
    origin = np.where((weights == 1) & (least < most), 0.0, least)
    unit = 2.0 ** min(max(math.frexp(((most / 2 - least / 2) * weights).max())[1], -900), 1000)
    factors, wide = weights / unit, columns >= WIDE_COLUMNS and rows >= WIDE_ROWS
    counts = [-(-rows // FAN)]
    while len(counts) == 1 or counts[0] > 1:
        counts.insert(0, -(-counts[0] // FAN))
    levels = np.cumsum([0, *counts[:-1]])
    low, high = np.full((2, 0 if wide else levels[-1], columns, FAN), NOWHERE)
    points, order = np.empty((counts[-1], columns, FAN)), np.arange(rows)
    coarse = np.empty((rows * wide, columns + 2), np.float32)
    index = Index(
        origin, factors, unit, order, points, levels, low, high, (centre - origin) * factors, coarse
    )
    if not wide:
        _arrange(index.place(X), order, np.empty(rows), np.empty((128, 2), np.int64))
    points[-1] = NOWHERE
    _fill(X, origin, factors, order, points)
    if wide:
        _coarsen(X, origin, factors, index.centre, 1 - index.rounding(), coarse)
    else:
        _enclose(points, levels, low, high)
    return index


@kernel
def _summarise(X: np.ndarray, least: np.ndarray, most: np.ndarray, mean: np.ndarray) -> None:
    share = 1 / len(X)
    for row in range(len(X)):
        for column in range(X.shape[1]):
            value = X[row, column]
            least[column], most[column] = min(least[column], value), max(most[column], value)
            mean[column] += value * share


@kernel
def _place(X: np.ndarray, origin: np.ndarray, factors: np.ndarray, placed: np.ndarray) -> bool:
    measurable = True
    for row in range(len(X)):
        for column in range(X.shape[1]):
            placed[row, column] = (X[row, column] - origin[column]) * factors[column]
            measurable &= abs(placed[row, column]) < 1e140
    return measurable


@inner
def select(values: np.ndarray, carried: np.ndarray, start: int, stop: int, place: int) -> None:
    """Reorder a range until nothing before `place` is greater, and nothing after it less."""
    seed = 1
    while stop - start > 1:
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        a, b, c = values[start + seed % (stop - start)], values[place], values[(start + stop) >> 1]
        pivot, edge = max(min(a, b), min(max(a, b), c)), start
        for at in range(start, stop):  # always swapping costs less than a mispredicted branch
            value = values[at]
            values[at], values[edge] = values[edge], value
            carried[at], carried[edge] = carried[edge], carried[at]
            edge += value < pivot
        if edge == start:  # the pivot is the least, so set all its copies aside
            for at in range(start, stop):
                if not values[at] > pivot:
                    values[at], values[edge] = values[edge], values[at]
                    carried[at], carried[edge] = carried[edge], carried[at]
                    edge += 1
            if place < edge:
                return
        start, stop = (start, edge) if place < edge else (edge, stop)


@kernel
def _arrange(X: np.ndarray, order: np.ndarray, values: np.ndarray, stack: np.ndarray) -> None:
    """Halve along the widest column, again and again, cutting only between whole subtrees."""
    stack[0, 0], stack[0, 1], depth = 0, len(X), 1
    while depth:
        depth -= 1
        start, stop = stack[depth, 0], stack[depth, 1]
        if stop - start <= FAN:
            continue
        widest, width = 0, -1.0
        for column in range(X.shape[1]):
            least, most = math.inf, -math.inf
            for at in range(start, stop, 1 + (stop - start) // 48):
                least, most = min(least, X[order[at], column]), max(most, X[order[at], column])
            if most - least > width:
                widest, width = column, most - least
        subtree = FAN
        while subtree * FAN < stop - start:
            subtree *= FAN
        middle = start + (stop - start + subtree - 1) // subtree // 2 * subtree
        for at in range(start, stop):
            values[at] = X[order[at], widest]
        select(values, order, start, stop, middle)
        stack[depth, 1], stack[depth + 1, 0], stack[depth + 1, 1] = middle, middle, stop
        depth += 2


@kernel
def _fill(
    X: np.ndarray, origin: np.ndarray, factors: np.ndarray, order: np.ndarray, points: np.ndarray
) -> None:
    for at in range(len(X)):
        for column in range(X.shape[1]):
            points[at // FAN, column, at % FAN] = (X[order[at], column] - origin[column]) * factors[column]


@kernel
def _enclose(points: np.ndarray, levels: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    lows, highs = points, points
    for level in range(len(levels) - 2, -1, -1):
        for child in range(len(lows)):
            for column in range(points.shape[1]):
                least, most = lows[child, column, 0], highs[child, column, 0]
                for lane in range(1, FAN):
                    if lows[child, column, lane] != NOWHERE:
                        least = min(least, lows[child, column, lane])
                        most = max(most, highs[child, column, lane])
                node = levels[level] + child // FAN
                low[node, column, child % FAN], high[node, column, child % FAN] = least, most
        lows, highs = low[levels[level] : levels[level + 1]], high[levels[level] : levels[level + 1]]


@kernel
def _coarsen(
    X: np.ndarray,
    origin: np.ndarray,
    factors: np.ndarray,
    centre: np.ndarray,
    kept: float,
    coarse: np.ndarray,
) -> None:
    """(-2p, |p|², 1), so that its product with (q, 1, |q|²) is the squared distance, less the rounding."""
    columns = X.shape[1]
    for row in range(len(X)):
        length = 0.0
        for column in range(columns):
            value = (X[row, column] - origin[column]) * factors[column] - centre[column]
            coarse[row, column] = -2 * value
            length += value * value
        coarse[row, columns], coarse[row, columns + 1] = length * kept - 1e-30, 1
