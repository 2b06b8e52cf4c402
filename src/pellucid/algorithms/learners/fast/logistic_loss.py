"""What logistic regression minimises, with its slope and its curvature."""

from functools import cached_property

import numpy as np

from pellucid.algorithms.centres import means_and_variances
from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.factorising import cached_blocks, independent, require_finite, triangle
from pellucid.algorithms.learners.parts.log_odds import indicators, log_loss
from pellucid.algorithms.replay import sealed

CURVATURE_ROWS = 1000
ALIKE = 16  # columns whose variances are within this factor of the middle one count as being on its scale


class Objective:
    """The loss, on centred columns. Its weights are (scores, used terms), the intercept first if any."""

    def __init__(self, data: Data, strength: float, fit_intercept: bool) -> None:
        assert data.y is not None
        self.table, self.free, self.rows = data.X, int(fit_intercept), len(data.X)
        means, variances = means_and_variances(data.X)
        self.means, self.centres = sealed(means), means * self.free
        with np.errstate(over="ignore"):
            squares = variances if self.free else variances + means**2
            self.squares = np.concatenate([[1.0] * self.free, squares]) * self.rows
        require_finite(self.squares)
        # Copying a large table costs several passes, so its centres are taken off the scores instead,
        # unless that would lose digits.
        self.shift = np.concatenate([[1.0] * self.free, -self.centres])
        if not strength or (abs(self.centres) > 100 * np.sqrt(variances)).any():
            self.table, self.shift[self.free :] = data.X - self.centres, 0
        self.used = np.arange(1 - self.free, 1 + len(means))
        if not strength:
            self._drop_redundant_columns()
        self.ridge = strength * (self.used > 0)
        self.truth = indicators(data.y, data.classes)
        self.size = len(self.truth) * len(self.used)
        self.stride = max(self.rows // max(CURVATURE_ROWS, 40 * self.size), 1) if strength else 1
        self._blocks = [(block, self.table[block]) for block in cached_blocks(self.table)]

    def _drop_redundant_columns(self) -> None:
        removed = abs(self.centres) * np.sqrt(self.rows)
        kept = independent(triangle(self.table), removed, self.rows - self.free).kept
        if len(kept) < len(self.centres):
            terms = np.append(np.arange(self.free), self.free + kept)
            self.table = self.table[:, kept]
            self.used, self.squares, self.shift = self.used[terms], self.squares[terms], self.shift[terms]

    @cached_property
    def sample(self) -> np.ndarray:
        """(terms, every `stride`th row), from which the curvature is measured."""
        rows = self.table[:: self.stride]
        terms = np.ones((len(self.used), len(rows)))
        np.add(rows.T, self.shift[self.free :, None], out=terms[self.free :])
        return terms

    def at(self, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The loss, the probabilities and the gradient, reading each block of rows from memory once."""
        chances, gradient = np.empty_like(self.truth), weights * self.ridge
        total = float(np.vdot(gradient, weights)) / 2
        slopes, bases = weights[:, self.free :], weights.dot(self.shift)[:, None]
        for block, part in self._blocks:
            truth = self.truth[:, block]
            loss, chances[:, block] = log_loss(slopes.dot(part.T) + bases, truth)
            misses = chances[:, block] - truth
            total += loss
            gradient[:, self.free :] += misses.dot(part)
            gradient += misses.sum(axis=1, keepdims=True) * self.shift
        return total, chances, gradient

    def curvature(self, chances: np.ndarray) -> np.ndarray:
        """The log loss's second derivatives, estimated from the sample."""
        size, chances = len(self.used), chances[:, :: self.stride]
        curvature = np.empty((len(chances) * size,) * 2)
        blocks = curvature.reshape(len(chances), size, len(chances), size)
        for a, chance in enumerate(chances * self.stride):
            for b in range(a + 1):
                block = (self.sample * (chance * ((a == b) - chances[b]))).dot(self.sample.T)
                blocks[a, :, b] = blocks[b, :, a] = block
        return curvature

    def stiffness(self, chances: np.ndarray) -> np.ndarray:
        """The whole loss's curvature, made safe to solve with."""
        matrix, count = self.curvature(chances), len(chances)
        diagonal = self.ridge + 1e-15 * self.squares
        if self.stride > 1:  # a sample can miss a rare column altogether
            sampled = np.einsum("ij,ij->i", self.sample, self.sample) * self.stride
            if (missed := sampled < self.squares / 4).any():
                diagonal = diagonal + missed * self.squares * (chances * (1 - chances)).mean()
        if count > 1:  # adding the same to every class's score changes nothing, so hold that still
            terms = np.flatnonzero(self.ridge == 0)
            matrix.reshape(count, len(diagonal), count, -1)[:, terms, :, terms] += (
                self.squares[terms, None, None] / 100
            )
        np.einsum("ii->i", matrix).reshape(count, -1)[:] += diagonal
        return matrix

    def rough_stiffness(self) -> np.ndarray:
        """A diagonal from the columns' spreads. Like columns share one value, which keeps the weights a
        mixture of the rows, as the penalised optimum is."""
        squares = self.squares.copy()
        columns = squares[self.free :]
        place = len(columns) - 1 - min(len(columns), self.rows) // 2
        middle = np.partition(columns, place)[place]
        # A wide table's rows can be fitted without its smaller columns, so those need no scale of their own.
        alike = (columns < middle * ALIKE) & ((columns > middle / ALIKE) | (len(columns) > self.rows))
        columns[alike] = middle + columns[alike].sum() / self.rows  # few rows spread along few directions
        return np.tile(squares / 4 / len(self.truth) + self.ridge, len(self.truth))

    def units(self) -> np.ndarray:
        """What each term's slope is measured in: the number of rows, adjusted for a very large or small scale."""
        scales = np.sqrt((self.squares + self.ridge) / self.rows)
        return self.rows * scales / scales.clip(0.1, 10)

    def errors(self, chances: np.ndarray) -> np.ndarray:
        """Standard errors for each later class against the first, from the curvature at the optimum."""
        later, size = chances[len(chances) > 1 :], len(self.used)
        covariance = np.linalg.inv(self.curvature(later)).reshape(len(later), size, len(later), size)
        change = self.uncentred(np.eye(size))[:, self.used]
        errors = np.full((len(later), 1 + len(self.centres)), np.nan)
        for place in range(len(later)):
            errors[place, self.used] = np.sqrt((covariance[place, :, place] @ change * change).sum(axis=0))
        return errors

    def uncentred(self, weights: np.ndarray) -> np.ndarray:
        if len(self.used) > len(self.centres):
            full = weights.copy()
        else:
            full = np.zeros((len(weights), 1 + len(self.centres)))
            full[:, self.used] = weights
        full[:, 0] -= full[:, 1:].dot(self.centres)
        return sealed(full)
