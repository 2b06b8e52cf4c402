"""Noticing a row that is unlike anything seen. A forest cannot: it treats a far value like the last it saw."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.maps.proximity import Neighbours
from pellucid.algorithms.values import Values, dense_rows, row_blocks


class Ranges(NamedTuple):
    """How far outside its column's range a value lies, in units of that range."""

    extremes: np.ndarray  # (4, columns): lowest, second lowest, second highest, highest
    limit: float

    @classmethod
    def of(cls, values: Values, is_category: np.ndarray) -> Ranges:
        extremes = np.repeat([[np.inf], [np.inf], [-np.inf], [-np.inf]], values.shape[1], axis=1)
        holders = np.zeros((2, values.shape[1]), np.int64)
        for rows in row_blocks(values):
            _find_extremes(dense_rows(values, rows), rows.start, extremes, holders)
        extremes[:, is_category | ~np.isfinite(extremes).all(axis=0)] = np.nan
        # Among thousands of columns some value is always far out, so the training rows set the limit.
        worst = np.zeros(len(values))
        np.maximum.at(worst, holders.ravel(), _excess(extremes[[0, 3]], extremes, seen=True).ravel())
        return cls(extremes, max(0.5, 1.5 * float(np.quantile(worst.clip(max=1e3), 0.95))))

    def outlying_column(self, values: np.ndarray, seen: bool) -> np.ndarray:
        """The column that is furthest past the limit, or -1. A training row is held against the others."""
        found = np.full(len(values), -1)
        rows, columns = np.nonzero((values < self.extremes[1]) | (values > self.extremes[2]))
        excess = _excess(values[rows, columns], self.extremes[:, columns], seen)
        rising = np.argsort(excess, kind="stable")[np.count_nonzero(excess <= self.limit) :]
        found[rows[rising]] = columns[rising]
        return found


def _excess(values: np.ndarray, extremes: np.ndarray, seen: bool) -> np.ndarray:
    low = np.where(seen & (values <= extremes[0]), extremes[1], extremes[0])
    high = np.where(seen & (values >= extremes[3]), extremes[2], extremes[3])
    with np.errstate(all="ignore"):
        return np.fmax(np.fmax(low - values, values - high) / (high - low), 0)


class Surroundings(NamedTuple):
    """How far a row is from the nearest of its neighbours on the map, in standard deviations."""

    points: np.ndarray  # the mapped rows' values in the map's columns
    scale: np.ndarray  # NaN for a category
    limit: float

    @classmethod
    def of(cls, points: np.ndarray, is_category: np.ndarray, neighbours: Neighbours) -> Surroundings:
        points = np.ascontiguousarray(points)
        finite = np.ma.masked_invalid(points[:4096])
        size = np.ma.filled(abs(finite).max(axis=0), 1).clip(1e-300)
        scale = np.where(is_category, np.nan, ((finite / size).std(axis=0).filled(1) * size).clip(1e-300))
        sample = slice(0, 2000)
        usual = cls(points, scale, 0).distance(points[sample], neighbours.rows[sample])
        return cls(points, scale, max(0.3, 1.5 * float(np.quantile(usual, 0.99))))

    def distance(self, values: np.ndarray, nearest: np.ndarray) -> np.ndarray:
        least = np.empty(len(values))
        _measure_nearest(np.ascontiguousarray(values), self.points, self.scale, nearest, least)
        return np.sqrt(least / len(self.scale))


@lean_kernel
def _measure_nearest(
    values: np.ndarray, points: np.ndarray, scale: np.ndarray, nearest: np.ndarray, least: np.ndarray
) -> None:
    for row in range(len(values)):
        least[row] = np.inf
        for place in range(nearest.shape[1]):
            total = 0.0
            for c in range(len(scale)):
                apart = abs(values[row, c] - points[nearest[row, place], c])
                apart = apart / scale[c] if scale[c] > 0 else 1.0 * (apart > 0)
                # An empty cell counts for nothing.
                total += (apart * apart if apart < 1e6 else 1e12) if apart > 0 else 0.0
            least[row] = total if total < least[row] else least[row]


@lean_kernel
def _find_extremes(values: np.ndarray, first_row: int, extremes: np.ndarray, holders: np.ndarray) -> None:
    for row in range(len(values)):
        for c in range(values.shape[1]):
            value = values[row, c]
            if -np.inf < value < extremes[1, c] and value < np.inf:
                extremes[1, c] = value
                if value < extremes[0, c]:
                    extremes[0, c], extremes[1, c], holders[0, c] = value, extremes[0, c], first_row + row
            if extremes[2, c] < value < np.inf:
                extremes[2, c] = value
                if value > extremes[3, c]:
                    extremes[3, c], extremes[2, c], holders[1, c] = value, extremes[3, c], first_row + row
