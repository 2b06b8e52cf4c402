"""The powers of each column that a polynomial is made of."""

from math import comb
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.replay import frozen
from pellucid.errors import InputError


class Terms(NamedTuple):
    """Each term is ((column - centre) / scale) ** power, which keeps high powers accurate."""

    columns: np.ndarray  # a column's powers are consecutive, from 1
    powers: np.ndarray
    centres: np.ndarray
    scales: np.ndarray

    @property
    def plain(self) -> bool:
        return bool((self.powers == 1).all())

    def of(self, X: np.ndarray) -> np.ndarray:
        return X if self.plain else ((X[:, self.columns] - self.centres) / self.scales) ** self.powers

    def expand(self, weights: np.ndarray) -> np.ndarray:
        """(1 + terms, ...) weights, the constant first, as coefficients of the columns' own powers."""
        if self.plain:
            return weights
        expanded = np.zeros_like(weights)
        expanded[0] = weights[0]
        for term, power in enumerate(self.powers.tolist(), 1):
            weight = weights[term] / self.scales[term - 1] ** power
            for lower in range(power + 1):
                share = comb(power, lower) * (-self.centres[term - 1]) ** (power - lower)
                expanded[term - power + lower if lower else 0] += share * weight
        return expanded


def terms_of(X: np.ndarray, degree: int, fit_intercept: bool) -> Terms:
    counts = np.ones(X.shape[1], np.int64)
    centres, scales = np.zeros(X.shape[1]), np.ones(X.shape[1])
    if degree > 1:
        low, high = X.min(axis=0), X.max(axis=0)
        curved = ((low < X) & (high > X)).any(axis=0)  # powers of a two-valued column add nothing
        if (abs(np.log10(np.maximum(high, -low)[curved])) * degree > 140).any():
            raise InputError(
                "Some powers are too large or small to hold. Rescale the columns, or lower degree."
            )
        counts[curved] = degree
        centres[curved] = (low + high)[curved] / 2 * fit_intercept
        scales[curved] = 2 ** np.round(np.log2(np.maximum(high - centres, centres - low)[curved]))
    columns, powers = numbered(counts)
    return Terms(*map(frozen, (columns, powers, centres[columns], scales[columns])))


def numbered(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    columns = np.repeat(np.arange(len(counts)), counts)
    return columns, 1 + np.arange(len(columns)) - (counts.cumsum() - counts)[columns]
