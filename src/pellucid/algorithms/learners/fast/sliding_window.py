"""LOWESS on one column: the fit of `window_at`, for many points in one sweep."""

import numpy as np

from pellucid.algorithms.learners.parts.lowess_windows import FLAT, WIDER
from pellucid.algorithms.machinery.kernels import kernel
from pellucid.algorithms.machinery.sums import summing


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
