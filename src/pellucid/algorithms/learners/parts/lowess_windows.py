"""One local fit: its window, tricube weights and weighted line."""

from typing import NamedTuple

import numpy as np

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
