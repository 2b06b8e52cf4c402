"""One local fit: its window, tricube weights and weighted line."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.kernels import kernel
from pellucid.algorithms.machinery.sums import summing

WIDER = 1.001  # lets in the rows on a window's edge, when there are none inside it
FLAT = 1e-12  # a weighted variance, in squared radii, too small to give a slope


class Window(NamedTuple):
    radius: float
    rows: np.ndarray
    weights: np.ndarray  # for distance, times robustness
    shares: np.ndarray  # the value is the sum of shares × y
    slopes: np.ndarray
    value: float


def window_at(X: np.ndarray, y: np.ndarray, trust: np.ndarray, size: int, point: np.ndarray) -> Window:
    """The fit at a point, row by row, for any number of columns. `fit_along` is its quick form for one."""
    distances = np.sqrt(np.einsum("ij,ij->i", X - point, X - point))
    radius = float(np.partition(distances, size - 1)[size - 1])
    if distances.min() >= radius:
        radius *= WIDER
    rows = np.flatnonzero(distances < radius if radius else distances == 0)
    unit = radius or 1.0
    weights = (1 - (distances[rows] / unit) ** 3) ** 3
    if weights @ trust[rows] > 0:
        weights *= trust[rows]
    shares, offsets = weights / weights.sum(), (X[rows] - point) / unit
    centre = shares @ offsets
    weighted = (offsets - centre).T * shares
    spreads, axes = np.linalg.eigh(weighted @ (offsets - centre))
    to_slopes = (axes / np.where(spreads > FLAT, spreads, np.inf)) @ axes.T @ weighted
    shares = shares - centre @ to_slopes
    rise = y[rows] - y[rows[0]]
    return Window(radius, rows, weights, shares, to_slopes @ rise / unit, float(y[rows[0]] + shares @ rise))


@summing
def _sums(
    x: np.ndarray,
    y: np.ndarray,
    trust: np.ndarray,
    floor: float,
    point: float,
    origin: float,
    level: float,
    unit: float,
) -> tuple[float, float, float, float, float]:
    total = sx = sxx = sy = sxy = 0.0
    for i in range(len(x)):
        distance, offset, rise = abs(x[i] - point) * unit, (x[i] - origin) * unit, y[i] - level
        near = 1 - distance * distance * distance
        weight = near * near * near * (trust[i] + floor)
        total += weight
        sx += weight * offset
        sxx += weight * offset * offset
        sy += weight * rise
        sxy += weight * offset * rise
    return total, sx, sxx, sy, sxy


@kernel
def fit_along(
    x: np.ndarray, y: np.ndarray, trust: np.ndarray, size: int, points: np.ndarray, fitted: np.ndarray
) -> None:
    """`x` and `points` are in rising order, so the window only slides to the right."""
    left = 0
    for place in range(len(points)):
        point = points[place]
        while left + size < len(x) and point - x[left] > x[left + size] - point:
            left += 1
        radius = max(point - x[left], x[left + size - 1] - point)
        start, stop = left, left + size
        while start < stop and abs(x[start] - point) >= radius:
            start += 1
        while start < stop and abs(x[stop - 1] - point) >= radius:
            stop -= 1
        if start == stop:
            radius *= WIDER
            start, stop = left, left + size
            while start > 0 and point - x[start - 1] <= radius:
                start -= 1
            while stop < len(x) and x[stop] - point <= radius:
                stop += 1
        unit, level, origin, floor = 1 / radius if radius else 1.0, y[start], point, 0.0
        slope = mean_x = mean_y = 0.0
        for _ in range(3):
            total, sx, sxx, sy, sxy = _sums(
                x[start:stop], y[start:stop], trust[start:stop], floor, point, origin, level, unit
            )
            if total <= 0:  # every row here is an outlier, so trust them all alike
                floor = 1.0
                continue
            mean_x, mean_y = sx / total, sy / total
            spread = sxx / total - mean_x * mean_x
            slope = (sxy / total - mean_x * mean_y) / spread if spread > FLAT else 0.0
            origin += mean_x / unit
            if spread >= 1e-4 * mean_x * mean_x:  # otherwise digits were lost: sum again about the mean
                break
        fitted[place] = level + mean_y + slope * (point - origin) * unit
