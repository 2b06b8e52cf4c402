"""A weighted mixture of Gaussians: its density, and the sums that EM needs.

Rows go through in blocks that fit the processor's cache, as differences from each mean.
"""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.kernels import blocks

BLOCK_CELLS = 40_000
LOWEST_EXPONENT = -300.0  # below this lie only subnormal products, which are slow and add nothing


class Moments(NamedTuple):
    """For each component, sums over the rows weighted by its responsibility for them."""

    sizes: np.ndarray
    pulls: np.ndarray  # of (row - a chosen point)
    products: np.ndarray  # of that difference times itself: (components, columns, columns)


class Mixture:
    """Raises `numpy.linalg.LinAlgError` if a covariance is not positive definite."""

    def __init__(self, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> None:
        self.means = means
        # Columns may differ in scale by many orders, so factor the correlations.
        scales = np.sqrt(np.abs(diagonals(covariances)))
        if not (scales > 0).all():
            raise np.linalg.LinAlgError("a variance is zero")
        factors = np.linalg.cholesky(covariances / scales[:, :, None] / scales[:, None, :])
        self.whiteners = np.tril(np.linalg.inv(factors)) / scales[:, None, :]
        self.log_peaks = np.log(diagonals(self.whiteners)).sum(axis=1) - means.shape[1] / 2 * np.log(
            2 * np.pi
        )
        self._offsets = (np.log(weights) + self.log_peaks)[:, None]

    def squared_distances(self, gaps: np.ndarray) -> np.ndarray:
        """Mahalanobis distances, from differences shaped (components, columns, rows)."""
        white = self.whiteners @ gaps
        return np.einsum("kcr,kcr->kr", white, white)

    def shares(self, gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The responsibilities, as (components, rows), and each row's log density."""
        logs = self.squared_distances(gaps)
        logs *= -0.5
        logs += self._offsets
        highest = logs.max(axis=0)
        logs -= highest
        shares = np.exp(np.maximum(logs, LOWEST_EXPONENT, out=logs), out=logs)
        totals = shares.sum(axis=0)
        shares *= 1 / totals
        return shares, highest + np.log(totals)

    def evaluate(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The responsibilities, as (rows, components), and each row's log density."""
        shares, densities = np.empty((len(X), len(self.means))), np.empty(len(X))
        for block in row_blocks(len(X), self.means):
            found, densities[block] = self.shares(gaps_from(self.means, X[block]))
            shares[block] = found.T
        return shares, densities

    def sweep(self, X: np.ndarray) -> tuple[float, Moments]:
        """In one pass, the log-likelihood and the moments about the means."""
        likelihood, total = 0.0, _no_moments(self.means)
        for block in row_blocks(len(X), self.means):
            gaps = gaps_from(self.means, X[block])
            shares, densities = self.shares(gaps)
            likelihood += densities.sum()
            _add_moments(total, gaps, shares)
        return float(likelihood), total


def moments(X: np.ndarray, shares: np.ndarray, about: np.ndarray) -> Moments:
    """For given responsibilities, shaped (rows, components)."""
    total = _no_moments(about)
    for block in row_blocks(len(X), about):
        _add_moments(total, gaps_from(about, X[block]), shares[block].T.copy())
    return total


def gaps_from(means: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(rows.T) - means[:, :, None]


def row_blocks(rows: int, means: np.ndarray) -> list[slice]:
    return blocks(rows, max(256, BLOCK_CELLS // means.size))


def diagonals(matrices: np.ndarray) -> np.ndarray:
    return matrices.diagonal(axis1=1, axis2=2)


def _no_moments(means: np.ndarray) -> Moments:
    return Moments(np.zeros(len(means)), np.zeros(means.shape), np.zeros((*means.shape, means.shape[1])))


def _add_moments(total: Moments, gaps: np.ndarray, shares: np.ndarray) -> None:
    sizes, pulls, products = total
    sizes += shares.sum(axis=1)
    pulls += (gaps @ shares[:, :, None])[:, :, 0]
    products += (gaps * shares[:, None, :]) @ gaps.transpose(0, 2, 1)
