"""Distances from rows to a few centres.

Differences are taken before they are squared, so a large offset costs no digits. Rows are turned into
tiles, one column to a line, so that the processor works on several rows at once however few the columns.
"""

import math

import numpy as np
from numba import uint64 as unsigned  # such a place needs no test for counting from the end

from pellucid.algorithms.kernels import inner, kernel

TILE = 256
BEST, SECOND, WINNER, SQUARE = range(4)  # the lines of `found`, which holds a tile's results
SHORT = 1 - 1e-10


def padded(centres: np.ndarray) -> np.ndarray:
    """With columns of zeros up to a multiple of four, as the kernels want them."""
    wide = np.zeros((len(centres), -(-centres.shape[1] // 4) * 4))
    wide[:, : centres.shape[1]] = centres
    return wide


def readonly(values: np.ndarray) -> np.ndarray:
    """One kind of array for every caller, so that each kernel is compiled once."""
    view = np.ascontiguousarray(values, dtype=np.float64).view()
    view.flags.writeable = False
    return view


def squared_distances(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(centres, rows)."""
    wide, squares = padded(centres), np.empty((len(centres), len(X)))
    _all_squares(readonly(X), wide, *_room(wide), squares)
    return squares


def _room(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A tile and its results. Lines are a little long, so that they do not share places in the cache."""
    return np.zeros((centres.shape[1], TILE + 8)), np.empty((4, TILE + 8))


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

    def search(self, centres: np.ndarray, first: bool = False) -> int:
        """Give the rows to these centres, and say how many changed cluster. After the `first` search
        the totals need a recount."""
        wide = padded(centres)
        room = *_room(wide), np.empty(16 * TILE, np.uint64)
        state = self.labels, self._safe_until, self._travel, self.counts, self.sizes, self.pulls
        changed, change = _search(self.X, self.weights, wide, *state, *room, first)
        self.inertia += change
        return len(self.X) if first else changed

    def recount(self, centres: np.ndarray) -> None:
        """Add the totals up afresh, free of the rounding that running totals gather."""
        self.counts[:], self.sizes[:], self.pulls[:] = 0, 0, 0
        totals = self.counts, self.sizes, self.pulls
        self.inertia = _recount(self.X, self.weights, padded(centres), self.labels, *totals)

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
def _tile_squares(tile: np.ndarray, count: int, centres: np.ndarray, j: int, found: np.ndarray) -> None:
    for c in range(0, centres.shape[1], 4):
        c0, c1, c2, c3 = centres[j, c], centres[j, c + 1], centres[j, c + 2], centres[j, c + 3]
        for i in range(count):
            d0, d1, d2, d3 = tile[c, i] - c0, tile[c + 1, i] - c1, tile[c + 2, i] - c2, tile[c + 3, i] - c3
            found[SQUARE, i] = (found[SQUARE, i] if c else 0.0) + (d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3)


@kernel
def _all_squares(
    X: np.ndarray, centres: np.ndarray, tile: np.ndarray, found: np.ndarray, squares: np.ndarray
) -> None:
    for start in range(0, len(X), TILE):
        count = min(TILE, len(X) - start)
        for i in range(count):
            for c in range(X.shape[1]):
                tile[c, i] = X[start + i, c]
        for j in range(len(centres)):
            _tile_squares(tile, count, centres, j, found)
            for i in range(count):
                squares[j, start + i] = found[SQUARE, i]


@inner
def _two_nearest(tile: np.ndarray, count: int, centres: np.ndarray, found: np.ndarray) -> None:
    for i in range(count):
        found[BEST, i], found[SECOND, i], found[WINNER, i] = math.inf, math.inf, 0.0
    for j in range(len(centres)):
        _tile_squares(tile, count, centres, j, found)
        for i in range(count):
            square, best, second, winner = (
                found[SQUARE, i],
                found[BEST, i],
                found[SECOND, i],
                found[WINNER, i],
            )
            # Arithmetic rather than a choice, which would be compiled to a slow masked store.
            found[WINNER, i] = max(winner, float(j) * (square < best))
            found[BEST, i] = min(best, square)
            found[SECOND, i] = min(second, max(best, square))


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
        for offset in range(0, doubtful, TILE):
            count = min(TILE, doubtful - offset)
            for i in range(count):
                row = waiting[unsigned(offset + i)]
                for c in range(X.shape[1]):
                    tile[c, i] = X[row, c]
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
    total, centre = 0.0, X[chosen]
    for row in range(len(X)):
        square = 0.0
        for c in range(X.shape[1]):
            square += (X[row, c] - centre[c]) ** 2
        closest[row] = square = min(square, closest[row])
        total += weights[row] * (square if spread_out or square == 0 else 1.0)
        odds[row] = total


@kernel
def _recount(
    X: np.ndarray, weights: np.ndarray, centres: np.ndarray, labels: np.ndarray,
    counts: np.ndarray, sizes: np.ndarray, pulls: np.ndarray,
) -> float:  # fmt: skip
    inertia = 0.0
    for row in range(len(X)):
        cluster, weight, square = unsigned(labels[row]), weights[row], 0.0
        for c in range(X.shape[1]):
            gap = X[row, c] - centres[cluster, c]
            pulls[cluster, c] += weight * gap
            square += gap * gap
        counts[cluster] += 1
        sizes[cluster] += weight
        inertia += weight * square
    return inertia


@kernel
def _variances(X: np.ndarray, sums: np.ndarray, variances: np.ndarray) -> None:
    """Into two arrays of zeros. Measured from the first row, so a constant column gives exactly 0."""
    for row in range(len(X)):
        for c in range(X.shape[1]):
            gap = X[row, c] - X[0, c]
            sums[c] += gap
            variances[c] += gap * gap
    for c in range(X.shape[1]):
        variances[c] = variances[c] / len(X) - (sums[c] / len(X)) ** 2


def variances(X: np.ndarray) -> np.ndarray:
    found = np.zeros(X.shape[1])
    _variances(readonly(X), np.zeros(X.shape[1]), found)
    return found
