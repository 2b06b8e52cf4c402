"""Distances from rows to a few centres.

Differences are taken before they are squared, so a large offset costs no digits. Rows are turned into
tiles, one column to a line, so that the processor works on several rows at once however few the columns.
"""

import math

import numpy as np

from pellucid.algorithms.kernels import inner, kernel

TILE = 128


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
    _all_squares(readonly(X), wide, np.zeros((wide.shape[1], TILE)), squares)
    return squares


def nearest(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each row's nearest centre. A tie goes to the first."""
    assignment = Assignment(X, np.ones(len(X)), len(centres))
    assignment.search(centres)
    return assignment.labels


class Assignment:
    """Each row's nearest centre as the centres move, and each cluster's totals.

    A row is looked at again only when the centres have travelled far enough to use up its lead over
    the second nearest (after Hamerly, 2010). The result is that of looking at every row.
    """

    def __init__(self, X: np.ndarray, weights: np.ndarray, clusters: int) -> None:
        self.X, self.weights = readonly(X), readonly(weights)
        self.labels = np.full(len(X), -1, np.int32)
        self.counts, self.sizes = np.zeros(clusters, np.int64), np.zeros(clusters)
        self.pulls = np.zeros((clusters, X.shape[1]))  # the weighted sum of (row - centre)
        self.inertia = 0.0
        self._travel, self._safe_until = np.zeros(clusters), np.zeros(len(X))

    def search(self, centres: np.ndarray) -> int:
        """Give the rows to these centres, and say how many changed cluster."""
        wide = padded(centres)
        room = np.zeros((wide.shape[1], TILE)), np.empty((4, TILE)), np.empty(TILE + 1, np.int64)
        state = self.labels, self._safe_until, self._travel, self.counts, self.sizes, self.pulls
        changed, change = _search(self.X, self.weights, wide, *state, *room)
        self.inertia += change
        return changed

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
def _tile_squares(tile: np.ndarray, count: int, centre: np.ndarray, squares: np.ndarray) -> None:
    for i in range(count):
        squares[i] = 0.0
    for c in range(0, len(centre), 4):
        x0, x1, x2, x3 = tile[c], tile[c + 1], tile[c + 2], tile[c + 3]
        c0, c1, c2, c3 = centre[c], centre[c + 1], centre[c + 2], centre[c + 3]
        for i in range(count):
            d0, d1, d2, d3 = x0[i] - c0, x1[i] - c1, x2[i] - c2, x3[i] - c3
            squares[i] += d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3


@kernel
def _all_squares(X: np.ndarray, centres: np.ndarray, tile: np.ndarray, squares: np.ndarray) -> None:
    for start in range(0, len(X), TILE):
        count = min(TILE, len(X) - start)
        for i in range(count):
            for c in range(X.shape[1]):
                tile[c, i] = X[start + i, c]
        for j in range(len(centres)):
            _tile_squares(tile, count, centres[j], squares[j, start:])


@inner
def _two_nearest(tile: np.ndarray, count: int, centres: np.ndarray, found: np.ndarray) -> None:
    """Fill `found` with the least distance, the next, and the nearest centre."""
    best, second, winner, squares = found[0], found[1], found[2], found[3]
    for i in range(count):
        best[i], second[i], winner[i] = math.inf, math.inf, 0.0
    for j in range(len(centres)):
        _tile_squares(tile, count, centres[j], squares)
        for i in range(count):
            square, least, next_least, leader = squares[i], best[i], second[i], winner[i]
            loser = least if square < least else square
            winner[i] = float(j) if square < least else leader
            best[i] = square if square < least else least
            second[i] = loser if loser < next_least else next_least
    for i in range(count):
        best[i], second[i] = math.sqrt(best[i]), math.sqrt(second[i])


@kernel
def _search(
    X: np.ndarray, weights: np.ndarray, centres: np.ndarray, labels: np.ndarray, safe_until: np.ndarray,
    travel: np.ndarray, counts: np.ndarray, sizes: np.ndarray, pulls: np.ndarray,
    tile: np.ndarray, found: np.ndarray, waiting: np.ndarray,
) -> tuple[int, float]:  # fmt: skip
    changed, change, place = 0, 0.0, 0
    while place < len(X):
        count = 0
        while count < TILE and place < len(X):
            waiting[count] = place
            count += not safe_until[place] > travel[labels[place]]
            place += 1
        for i in range(count):
            row = waiting[i]
            for c in range(X.shape[1]):
                tile[c, i] = X[row, c]
        _two_nearest(tile, count, centres, found)
        for i in range(count):
            row, new = waiting[i], int(found[2, i])
            # A little short, so that rounding never hides a tie.
            safe_until[row] = (found[1, i] + travel[new]) * (1 - 1e-10) - found[0, i]
            old, weight = labels[row], weights[row]
            if new == old:
                continue
            labels[row] = new
            changed += 1
            for sign in range(-1, 2, 2):  # out of the old cluster, into the new
                cluster = old if sign < 0 else new
                if cluster >= 0:
                    square = 0.0
                    for c in range(X.shape[1]):
                        gap = X[row, c] - centres[cluster, c]
                        pulls[cluster, c] += sign * weight * gap
                        square += gap * gap
                    counts[cluster] += sign
                    sizes[cluster] += sign * weight
                    change += sign * weight * square
    return changed, change


@kernel
def _recount(
    X: np.ndarray, weights: np.ndarray, centres: np.ndarray, labels: np.ndarray,
    counts: np.ndarray, sizes: np.ndarray, pulls: np.ndarray,
) -> float:  # fmt: skip
    inertia = 0.0
    for row in range(len(X)):
        cluster, weight, square = labels[row], weights[row], 0.0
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
