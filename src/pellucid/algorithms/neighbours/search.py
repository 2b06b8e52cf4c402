"""The exact neighbours of new rows. Every distance comes from differences, in double precision."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import uint64 as unsigned  # such a place needs no test for counting from the end

from pellucid.algorithms.machinery.kernels import inner, kernel
from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.neighbours.fans import FAN, last_key, measure_boxes, measure_points, next_key
from pellucid.algorithms.neighbours.index import Index

TIED = 1 + 1e-12  # squared distances within this ratio differ only by rounding
FARTHEST = 1e300
_NO_FLOORS = np.empty((0, 0), np.float32)


class Found(NamedTuple):
    """The neighbours of some of the queries, end to end."""

    queries: np.ndarray  # their places among the rows asked about
    starts: np.ndarray  # one for each query, and then the end
    rows: np.ndarray
    squares: np.ndarray  # in the index's units


def search(
    index: Index, X: np.ndarray, k: int = 0, keep_ties: bool = False, radius: float | None = None
) -> Iterator[Found]:
    """The `k` nearest rows, nearest first and earlier first; or, in no order, all those within `radius`.

    With `keep_ties`, rows as far as the k-th follow it. Memory stays bounded, however many there are.
    """
    rows = len(index.order)
    if radius is None and not 1 <= k <= rows:
        raise ValueError(f"k must be from 1 to {rows}")
    k, limit = (k, FARTHEST) if radius is None else (0, squared_reach(index, radius))
    tree = index.points, index.order, index.levels, index.low, index.high
    for block in blocks(len(X), 512 if len(index.coarse) else 65536):
        queries, places = index.place(X[block]), np.arange(block.start, block.stop)
        if len(index.low) and min(rows, len(queries)) > 2000:  # close queries take the same branches
            cells = np.empty(len(queries), np.uint16)
            _locate(queries, *_extent(queries), cells)
            visits = cells.argsort(kind="stable")
            queries, places = queries.take(visits, axis=0), visits + block.start
        floors = _floors(index, queries) if len(index.coarse) else _NO_FLOORS
        done, room = 0, rows + min(len(queries) * (2 * k or rows), 1 << 15)
        while done < len(queries):
            starts = np.zeros(len(queries) - done + 1, int)
            found, squares = np.empty(room, int), np.empty(room)
            scratch = np.empty(FAN), np.empty((len(index.levels), FAN), np.uint32), np.empty((FAN, 2), int)
            count = _walk(
                *tree, floors, queries, done, k, keep_ties or not k, limit, *scratch, starts, found, squares
            )
            end = starts[count]
            yield Found(places[done : done + count], starts[: count + 1], found[:end], squares[:end])
            done += count


def nearest(index: Index, X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances and rows of exactly `k` neighbours, each (queries, k)."""
    distances, rows = np.empty((len(X), k)), np.empty((len(X), k), int)
    for found in search(index, X, k):
        distances[found.queries] = np.sqrt(found.squares.reshape(-1, k))
        rows[found.queries] = found.rows.reshape(-1, k)
    distances *= index.unit
    return distances, rows


def squared_reach(index: Index, radius: float) -> float:
    return min(radius / index.unit, 1e149) ** 2 * TIED


def _extent(queries: np.ndarray) -> np.ndarray:
    """The least and most of each column, but for the few far values that would crowd the rest into one cell."""
    return np.sort(queries[:: len(queries) // 100], axis=0)[[1, -2]]


@kernel
def _locate(queries: np.ndarray, least: np.ndarray, most: np.ndarray, cells: np.ndarray) -> None:
    """Each query's cell in a grid over the first few columns."""
    columns = min(queries.shape[1], 8)
    side = 1 << (16 // columns)
    for query in range(len(queries)):
        cell = 0
        for column in range(columns):
            share = (queries[query, column] - least[column]) / (most[column] - least[column] + 1e-100)
            cell = cell * side + int(min(max(share * side, 0.0), side - 1.0))
        cells[query] = cell


def _floors(index: Index, queries: np.ndarray) -> np.ndarray:
    """(children, queries): a squared distance that no row under each child of each node can beat."""
    centred = (queries - index.centre).clip(-1e6, 1e6)  # towards the rows, so still a lower bound
    lengths = np.einsum("ij,ij->i", centred, centred) * (1 - index.rounding())
    extended = np.column_stack([centred, np.ones(len(queries)), lengths]).T.astype(np.float32)
    floors = np.full((index.levels[-1] * FAN, len(queries)), np.inf, np.float32)
    firsts, run = index.levels * FAN, FAN * max(32, 16384 // len(queries))  # a run's products stay in cache
    for block in blocks(len(index.coarse), run):
        _least_of_fans(index.coarse[block] @ extended, floors[firsts[-2] + block.start // FAN :])
    for level in range(len(firsts) - 2, 0, -1):
        _least_of_fans(floors[firsts[level] : firsts[level + 1]], floors[firsts[level - 1] :])
    return floors


@kernel
def _least_of_fans(values: np.ndarray, least: np.ndarray) -> None:
    for row in range(len(values)):
        source, target = values[row], least[row // FAN]
        for query in range(len(source)):
            target[query] = source[query] if source[query] < target[query] else target[query]


@inner
def _repeats(queries: np.ndarray, query: int) -> bool:
    column = 0
    while column < queries.shape[1] and queries[query, column] == queries[query - 1, column]:
        column += 1
    return column == queries.shape[1]


@kernel
def _walk(
    points: np.ndarray,
    order: np.ndarray,
    levels: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    floors: np.ndarray,
    queries: np.ndarray,
    first: int,
    k: int,
    keep_ties: bool,
    limit: float,
    measured: np.ndarray,
    keys: np.ndarray,
    path: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    squares: np.ndarray,
) -> int:
    """Visit children nearest first, until the rest are too far. Returns how many queries there was room for."""
    leaves, start = len(levels) - 1, 0
    for query in range(first, len(queries)):
        if start + len(order) > len(rows):
            return query - first
        if query > first and _repeats(queries, query):  # as rows of whole numbers often do
            for at in range(starts[query - first - 1], starts[query - first]):
                squares[start], rows[start] = squares[at], rows[at]
                start += 1
            starts[query - first + 1] = start
            continue
        bound, end, full = limit, start, start + k
        level, node, least = 0, 0, 0
        while level >= 0:
            if least == 0 and len(floors):
                for lane in range(FAN):
                    floor = floors[(levels[level] + node) * FAN + lane, query]
                    keys[level, lane] = last_key(floor if floor > 0 else 0.0) - (FAN - 1) + lane
            elif least == 0:
                measure_boxes(low, high, levels[level] + node, queries, query, measured, keys, level)
            key = next_key(keys, level, least)
            if key > last_key(bound):
                level -= 1
                node, least = path[level, 0], path[level, 1]
                continue
            child, least = node * FAN + key % FAN, key + 1
            if level + 1 < leaves:
                path[level, 0], path[level, 1] = node, least
                level, node, least = level + 1, child, 0
                continue
            measure_points(points, points, child, queries, query, measured, keys, leaves)
            key = next_key(keys, leaves, 0)
            while key <= last_key(bound):
                square, row = measured[key & FAN - 1], order[unsigned(child * FAN + (key & FAN - 1))]
                key = next_key(keys, leaves, key + 1)
                # Insert it in order. The k-th, once displaced, goes to the end: it may still be a tie.
                hole = unsigned(end)
                for place in range(min(end, full) - 1, start - 1, -1):
                    at = unsigned(place)
                    if squares[at] <= square and (squares[at] < square or rows[at] < row):
                        break
                    squares[hole], rows[hole], hole = squares[at], rows[at], at
                squares[hole], rows[hole] = square, row
                if k and end + 1 >= full:
                    bound = squares[unsigned(full - 1)] * TIED
                end += end < full or (keep_ties & (squares[unsigned(end)] <= bound))
        start = full
        for at in range(full, end):
            squares[start], rows[start] = squares[at], rows[at]
            start += squares[at] <= bound
        starts[query - first + 1] = start
    return len(queries) - first
