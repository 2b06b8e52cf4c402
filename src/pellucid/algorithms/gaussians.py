"""A weighted mixture of Gaussians: its density, and the sums that EM needs.

Rows go through in blocks that fit the processor's cache, as differences from each mean. Covariances are
whole matrices, (components, columns, columns), or only their diagonals, (components, columns).
"""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.centres import readonly
from pellucid.algorithms.machinery.kernels import kernel
from pellucid.algorithms.machinery.sums import LONG_ROW, dot, scaled_squared_distance
from pellucid.algorithms.machinery.workers import blocks

BLOCK_CELLS = 40_000
FEW_COLUMNS = 12  # matrix products this small are quicker without BLAS
LOWEST_EXPONENT = -300.0  # below this lie only subnormal products, which are slow and add nothing
NO_SHARE = 1e-129  # just above e to that power


class Moments(NamedTuple):
    """For each component, sums over the rows weighted by its responsibility for them."""

    sizes: np.ndarray
    pulls: np.ndarray  # of (row - a chosen point)
    products: np.ndarray  # of that difference times itself, shaped like the covariances


class Mixture:
    """Raises `numpy.linalg.LinAlgError` if a covariance is not positive definite."""

    def __init__(self, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> None:
        self.means, self.diagonal = means, covariances.ndim == 2
        # Columns may differ in scale by many orders, so factor the correlations.
        scales = np.sqrt(covariances.clip(min=0) if self.diagonal else np.abs(diagonals(covariances)))
        if not (scales > 0).all():
            raise np.linalg.LinAlgError("a variance is zero")
        if self.diagonal:
            self.whiteners = 1 / scales
        else:
            factors = np.linalg.cholesky(covariances / scales[:, :, None] / scales[:, None, :])
            self.whiteners = np.tril(np.linalg.inv(factors)) / scales[:, None, :]
        log_determinants = np.log(diagonals(self.whiteners)).sum(axis=1)
        self.log_peaks = log_determinants - means.shape[1] / 2 * np.log(2 * np.pi)
        self._offsets = (np.log(weights) + self.log_peaks)[:, None]

    def squared_distances(self, rows: np.ndarray, gaps: np.ndarray | None = None) -> np.ndarray:
        """Mahalanobis distances, as (components, rows). `gaps` saves taking the rows' differences again."""
        if self.diagonal:
            squares = np.zeros((len(self.means), len(rows)))
            if rows.shape[1] >= LONG_ROW:
                _squares_by_row(readonly(rows), readonly(self.means), self.whiteners, squares)
            else:
                _squares_by_column(readonly(rows.T), readonly(self.means), self.whiteners, squares)
            return squares
        white = self.whiteners @ (gaps_from(self.means, rows) if gaps is None else gaps)
        return np.einsum("kcr,kcr->kr", white, white)

    def shares(self, rows: np.ndarray, gaps: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The responsibilities, as (components, rows), and each row's log density."""
        logs = self.squared_distances(rows, gaps)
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
            found, densities[block] = self.shares(X[block])
            shares[block] = found.T
        return shares, densities

    def sweep(self, X: np.ndarray) -> tuple[float, Moments]:
        """In one pass, the log-likelihood and the moments about the means."""
        likelihood, total = 0.0, _no_moments(self.means, self.diagonal)
        for block in row_blocks(len(X), self.means):
            gaps = None if self.diagonal else gaps_from(self.means, X[block])
            shares, densities = self.shares(X[block], gaps)
            likelihood += densities.sum()
            _add_moments(total, X[block], self.means, shares, gaps)
        return float(likelihood), total


def moments(X: np.ndarray, shares: np.ndarray, about: np.ndarray, diagonal: bool) -> Moments:
    """For given responsibilities, shaped (rows, components)."""
    total = _no_moments(about, diagonal)
    for block in row_blocks(len(X), about):
        _add_moments(total, X[block], about, shares[block].T.copy())
    return total


def gaps_from(means: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(rows.T) - means[:, :, None]


def row_blocks(rows: int, means: np.ndarray) -> list[slice]:
    return blocks(rows, max(256, BLOCK_CELLS // means.size))


def diagonals(matrices: np.ndarray) -> np.ndarray:
    return matrices if matrices.ndim == 2 else matrices.diagonal(axis1=1, axis2=2)


def whole(covariance: np.ndarray) -> np.ndarray:
    """One component's matrix."""
    return np.diag(covariance) if covariance.ndim == 1 else covariance


def _no_moments(means: np.ndarray, diagonal: bool) -> Moments:
    products = np.zeros(means.shape if diagonal else (*means.shape, means.shape[1]))
    return Moments(np.zeros(len(means)), np.zeros(means.shape), products)


def _add_moments(
    total: Moments, rows: np.ndarray, about: np.ndarray, shares: np.ndarray, gaps: np.ndarray | None = None
) -> None:
    sizes, pulls, products = total
    sizes += shares.sum(axis=1)
    if products.ndim == 2:
        _add_diagonal_moments(readonly(rows), readonly(about), shares, pulls, products)
        return
    gaps = gaps_from(about, rows) if gaps is None else gaps
    if rows.shape[1] <= FEW_COLUMNS:
        _add_whole_moments(gaps, shares, np.empty(len(rows)), pulls, products)
        return
    pulls += (gaps @ shares[:, :, None])[:, :, 0]
    products += (gaps * shares[:, None, :]) @ gaps.transpose(0, 2, 1)


@kernel
def _squares_by_row(rows: np.ndarray, means: np.ndarray, scales: np.ndarray, squares: np.ndarray) -> None:
    for row in range(len(rows)):
        for component in range(len(means)):
            squares[component, row] = scaled_squared_distance(rows[row], means[component], scales[component])


@kernel
def _squares_by_column(
    columns: np.ndarray, means: np.ndarray, scales: np.ndarray, squares: np.ndarray
) -> None:
    for column in range(len(columns)):
        for component in range(len(means)):
            mean, scale = means[component, column], scales[component, column]
            for row in range(columns.shape[1]):
                white = (columns[column, row] - mean) * scale
                squares[component, row] += white * white


@kernel
def _add_whole_moments(
    gaps: np.ndarray, shares: np.ndarray, weighted: np.ndarray, pulls: np.ndarray, products: np.ndarray
) -> None:
    for component in range(len(gaps)):
        for column in range(gaps.shape[1]):
            for row in range(len(weighted)):
                weighted[row] = gaps[component, column, row] * shares[component, row]
            pulls[component, column] += dot(gaps[component, column], shares[component])
            for other in range(column + 1):
                products[component, column, other] += dot(weighted, gaps[component, other])
                products[component, other, column] = products[component, column, other]


@kernel
def _add_diagonal_moments(
    rows: np.ndarray, about: np.ndarray, shares: np.ndarray, pulls: np.ndarray, products: np.ndarray
) -> None:
    for row in range(len(rows)):
        for component in range(len(about)):
            share = shares[component, row]
            if share > NO_SHARE:
                for column in range(rows.shape[1]):
                    gap = rows[row, column] - about[component, column]
                    pulls[component, column] += share * gap
                    products[component, column] += share * gap * gap
