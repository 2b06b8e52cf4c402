"""Distances from rows to a few centres.

Differences are taken before they are squared, so a large offset costs no digits. Rows are turned into
tiles, in blocks of 16 with one column to a line, so that the processor works on several rows at once however
few the columns.
"""

import math

import numpy as np
from numba import uint64 as unsigned  # such a place needs no test for counting from the end

from pellucid.algorithms.machinery.kernels import inner, kernel
from pellucid.algorithms.machinery.sums import LONG_ROW, squared_distance
from pellucid.algorithms.neighbours.fans import FAN, GROUP, measure_centres

TILE_CELLS, MOST_BLOCKS = 4096, 16  # a tile stays in the nearest cache
# The lines of `found`, after the squares to a group of centres.
BEST, SECOND, WINNER = range(GROUP, GROUP + 3)
SHORT = 1 - 1e-10


def padded(centres: np.ndarray) -> np.ndarray:
    """In whole groups, as the kernels want them. No row is nearest to the added centres."""
    filled = np.full((-(-len(centres) // GROUP) * GROUP, centres.shape[1]), np.inf)
    filled[: len(centres)] = centres
    return filled


def readonly(values: np.ndarray) -> np.ndarray:
    """One kind of array for every caller, so that each kernel is compiled once."""
    view = np.ascontiguousarray(values, dtype=np.float64).view()
    view.flags.writeable = False
    return view


def squared_distances(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(centres, rows)."""
    squares = np.empty((len(centres), len(X)))
    if X.shape[1] >= LONG_ROW:
        _squares_by_row(readonly(X), readonly(centres), squares)
    else:
        _squares_by_tile(readonly(X), padded(centres), *_room(X.shape[1]), squares)
    return squares


def _room(columns: int) -> tuple[np.ndarray, np.ndarray]:
    """A tile and its results."""
    blocks = min(max(TILE_CELLS // (FAN * columns), 4), MOST_BLOCKS)
    return np.zeros((blocks, columns, FAN)), np.empty((GROUP + 3, blocks * FAN))


def nearest(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each row's nearest centre. A tie goes to the first."""
    assignment = Assignment(X, np.ones(len(X)), len(centres))
    assignment.search(centres, first=True)
    return assignment.labels


class Assignment:
    """Each row's nearest centre as the centres move, and each cluster's totals.

    A row is looked at again only when the centres have travelled far enough to use up its lead over
    the second nearest (after Hamerly, 2010). The result is that of looking at every row.
    """

    def __init__(self, X: np.ndarray, weights: np.ndarray, clusters: int) -> None:
        self.X, self.weights = readonly(X), readonly(weights)
        self.labels = np.zeros(len(X), np.int32)
        self.counts, self.sizes = np.zeros(clusters, np.int64), np.zeros(clusters)
        self.pulls = np.zeros((clusters, X.shape[1]))  # the weighted sum of (row - centre)
        self.inertia = 0.0
        self._travel, self._safe_until = np.zeros(clusters), np.zeros(len(X))
        self._room = *_room(X.shape[1]), np.empty(4096, np.uint64)

    def search(self, centres: np.ndarray, first: bool = False) -> int:
        """Give the rows to these centres, and say how many changed cluster. After the `first` search
        the totals need a recount."""
        state = self.labels, self._safe_until, self._travel, self.counts, self.sizes, self.pulls
        changed, change = _search(self.X, self.weights, padded(centres), *state, *self._room, first)
        self.inertia += change
        return len(self.X) if first else changed

    def recount(self, centres: np.ndarray) -> None:
        """Add the totals up afresh, free of the rounding that running totals gather."""
        self.counts[:], self.sizes[:], self.pulls[:] = 0, 0, 0
        totals = self.counts, self.sizes, self.pulls
        self.inertia = _recount(self.X, self.weights, readonly(centres), self.labels, *totals)

    def hand_over(self, row: int, cluster: int) -> None:
        """Put a row in a cluster until the next search. The totals then need a recount."""
        self.counts[self.labels[row]] -= 1
        self.labels[row], self._safe_until[row] = cluster, -math.inf

    def move_to_means(self, centres: np.ndarray) -> np.ndarray:
        means = centres + self.pulls / self.sizes[:, None]
        shifts = means - centres
        self.inertia += float((shifts * (self.sizes[:, None] * shifts - 2 * self.pulls)).sum())
        self.pulls[:] = 0
        self.allow_for(shifts)
        return means

    def allow_for(self, shifts: np.ndarray) -> None:
        """A lead shrinks by at most its own centre's move plus the longest move of another."""
        lengths = np.sqrt((shifts * shifts).sum(axis=1))
        order = lengths.argsort()
        others = np.full(len(lengths), lengths[order[-1]])
        others[order[-1]] = lengths[order[-2:][0]]
        self._travel += lengths + others


@inner
def _load(X: np.ndarray, row: int, tile: np.ndarray, place: int) -> None:
    block, lane = unsigned(place // FAN), unsigned(place % FAN)
    for c in range(X.shape[1]):
        tile[block, c, lane] = X[unsigned(row), c]


@kernel
def _squares_by_row(X: np.ndarray, centres: np.ndarray, squares: np.ndarray) -> None:
    for row in range(len(X)):
        for centre in range(len(centres)):
            squares[centre, row] = squared_distance(X, row, centres, centre)


@kernel
def _squares_by_tile(
    X: np.ndarray, centres: np.ndarray, tile: np.ndarray, found: np.ndarray, squares: np.ndarray
) -> None:
    for start in range(0, len(X), found.shape[1]):
        count = min(found.shape[1], len(X) - start)
        for i in range(count):
            _load(X, start + i, tile, i)
        for first in range(0, len(centres), GROUP):
            for block in range((count + FAN - 1) // FAN):
                measure_centres(tile, block, centres, first, found)
            for j in range(min(GROUP, len(squares) - first)):
                for i in range(count):
                    squares[unsigned(first + j), unsigned(start + i)] = found[j, i]


@inner
def _two_nearest(tile: np.ndarray, count: int, centres: np.ndarray, found: np.ndarray) -> None:
    for i in range(count):
        found[BEST, i], found[SECOND, i], found[WINNER, i] = math.inf, math.inf, 0.0
    for first in range(0, len(centres), GROUP):
        for block in range((count + FAN - 1) // FAN):
            measure_centres(tile, block, centres, first, found)
        for i in range(count):
            best, second, winner = found[BEST, i], found[SECOND, i], found[WINNER, i]
            for j in range(GROUP):
                square = found[j, i]
                # Arithmetic rather than a choice, which would be compiled to a slow masked store.
                winner = max(winner, float(first + j) * (square < best))
                best, second = min(best, square), min(second, max(best, square))
            found[BEST, i], found[SECOND, i], found[WINNER, i] = best, second, winner


@kernel
def _search(
    X: np.ndarray, weights: np.ndarray, centres: np.ndarray, labels: np.ndarray, safe_until: np.ndarray,
    travel: np.ndarray, counts: np.ndarray, sizes: np.ndarray, pulls: np.ndarray,
    tile: np.ndarray, found: np.ndarray, waiting: np.ndarray, first: bool,
) -> tuple[int, float]:  # fmt: skip
    changed, change = 0, 0.0
    for start in range(0, len(X), len(waiting)):
        doubtful = 0
        for place in range(start, min(start + len(waiting), len(X))):
            row = unsigned(place)
            waiting[unsigned(doubtful)] = row
            doubtful += not safe_until[row] > travel[unsigned(labels[row])]
        for offset in range(0, doubtful, found.shape[1]):
            count = min(found.shape[1], doubtful - offset)
            for i in range(count):
                _load(X, waiting[unsigned(offset + i)], tile, i)
            _two_nearest(tile, count, centres, found)
            for i in range(count):
                # A little short, so that rounding never hides a tie.
                found[SECOND, i] = math.sqrt(found[SECOND, i]) * SHORT - math.sqrt(found[BEST, i])
            for i in range(count):
                row, new = waiting[unsigned(offset + i)], unsigned(int(found[WINNER, i]))
                safe_until[row] = found[SECOND, i] + travel[new] * SHORT
                old, labels[row] = unsigned(labels[row]), new
                if new == old or first:
                    continue
                weight, square = weights[row], 0.0
                for c in range(X.shape[1]):
                    gap = X[row, c] - centres[old, c]
                    pulls[old, c] -= weight * gap
                    pulls[new, c] += weight * (X[row, c] - centres[new, c])
                    square += gap * gap
                counts[old], counts[new] = counts[old] - 1, counts[new] + 1
                sizes[old], sizes[new] = sizes[old] - weight, sizes[new] + weight
                changed, change = changed + 1, change + weight * (found[BEST, i] - square)
    return changed, change


@kernel
def approach(
    X: np.ndarray, weights: np.ndarray, chosen: int, spread_out: bool, closest: np.ndarray, odds: np.ndarray
) -> None:
    """Lower each row's `closest` squared distance for a newly chosen row, and fill `odds` with the running
    total of the rows' chances of being next."""
    total = 0.0
    for row in range(len(X)):
        closest[row] = square = min(squared_distance(X, row, X, chosen), closest[row])
        total += weights[row] * (square if spread_out or square == 0 else 1.0)
        odds[row] = total


@kernel
def _recount(
    X: np.ndarray, weights: np.ndarray, centres: np.ndarray, labels: np.ndarray,
    counts: np.ndarray, sizes: np.ndarray, pulls: np.ndarray,
) -> float:  # fmt: skip
    inertia = 0.0
    for row in range(len(X)):
        cluster, weight = unsigned(labels[row]), weights[row]
        for c in range(X.shape[1]):
            pulls[cluster, c] += weight * (X[row, c] - centres[cluster, c])
        counts[cluster] += 1
        sizes[cluster] += weight
        inertia += weight * squared_distance(X, row, centres, cluster)
    return inertia


@kernel
def _summarise(X: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> None:
    """Zeros to means and variances. Measured from the first row, so a constant column gives exactly 0."""
    for row in range(len(X)):
        for c in range(X.shape[1]):
            gap = X[row, c] - X[0, c]
            sums[c] += gap
            squares[c] += gap * gap
    for c in range(X.shape[1]):
        shift = sums[c] / len(X)
        sums[c], squares[c] = X[0, c] + shift, abs(squares[c] / len(X) - shift * shift)


def means_and_variances(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    means, variances = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    _summarise(readonly(X), means, variances)
    return means, variances
