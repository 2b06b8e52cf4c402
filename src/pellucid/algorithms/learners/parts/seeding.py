"""Where k-means starts (Arthur and Vassilvitskii, 2007)."""

import math

import numpy as np

from pellucid.algorithms.centres import approach, readonly, squared_distances
from pellucid.errors import InputError

WITNESSES = 2000


def starting_rows(
    X: np.ndarray, weights: np.ndarray, clusters: int, spread_out: bool, random: np.random.Generator
) -> np.ndarray:
    """Rows that all differ. `spread_out` is greedy k-means++: far rows are likelier, and the best of a
    few draws is kept."""
    X, weights = readonly(X), readonly(weights)
    closest, odds = np.full(len(X), np.inf), weights.cumsum()
    draws = 2 * (2 + int(math.log(clusters)))

    def rows_at(shares: np.ndarray) -> np.ndarray:
        return np.minimum(odds.searchsorted(shares * odds[-1], side="right"), len(X) - 1)

    rows = [rows_at(random.random(1))[0]]
    while len(rows) < clusters:
        approach(X, weights, rows[-1], spread_out, closest, odds)
        if not odds[-1] > 0:
            raise InputError(
                "The rows are too close together to tell apart. Rescale them, or lower n_clusters."
            )
        drawn = rows_at(random.random(draws if spread_out else 1))
        if len(X) <= WITNESSES:
            left = np.minimum(squared_distances(X, X[drawn]), closest) @ weights
        else:  # rows taken in step with their share of the inertia tell how much of it each draw would leave
            sample = rows_at((np.arange(WITNESSES) + 0.5) / WITNESSES)
            left = np.minimum(squared_distances(X[sample], X[drawn]) / closest[sample], 1).sum(axis=1)
        rows.append(drawn[left.argmin()])
    return X[rows]
