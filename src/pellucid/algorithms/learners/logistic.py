"""Logistic regression by Newton's method, or by L-BFGS where exact curvature would cost too much."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.limits import one_of, shaped, whole, within
from pellucid.algorithms.learners.log_odds import indicators, log_loss, probabilities
from pellucid.algorithms.learners.regression import (
    Inference,
    cached_blocks,
    independent,
    judge,
    require_finite,
    triangle,
)
from pellucid.algorithms.replay import drain, frozen
from pellucid.errors import InputError

MOST_CURVED = 160  # weights; beyond that a penalised fit uses only each column's spread
MOST_UNPENALISED = 3000
CURVATURE_ROWS = 2500
FEWEST_SAMPLES = 10  # in a table, for the fit on one of them to be a cheap first move


@dataclass(frozen=True)
class Settings:
    C: float = 1.0
    penalty: str | None = "l2"
    fit_intercept: bool = True
    tol: float = 1e-4
    max_iter: int = 100

    def __post_init__(self) -> None:
        within("C", self.C, 0, ends="(]")
        one_of("penalty", self.penalty, "l2", None, "none")
        one_of("fit_intercept", self.fit_intercept, True, False)
        within("tol", self.tol, 0)
        whole("max_iter", self.max_iter, 1)

    @property
    def strength(self) -> float:
        return 1 / self.C if self.penalty == "l2" else 0.0


class Step(NamedTuple):
    iteration: int
    weights: np.ndarray  # (scores, 1 + columns), the intercept first
    loss: float  # summed log loss, plus the penalty
    length: float  # the share of the proposed move that was taken
    method: str  # "Newton", "L-BFGS", or "sample" for a first move to the fit on some of the rows
    state: str  # "moving", "converged" or "separated"
    means: np.ndarray  # of the columns
    errors: np.ndarray | None = None  # standard errors, once an unpenalised fit has converged


class Evidence(NamedTuple):
    """For each score, baseline + contributions = score."""

    baseline: np.ndarray  # at the training means
    contributions: np.ndarray  # (scores, columns)
    scores: np.ndarray
    probabilities: np.ndarray


class Model(NamedTuple):
    weights: np.ndarray
    means: np.ndarray
    inference: Inference  # each later class against the first
    loss: float
    iterations: int
    state: str

    def predict(self, X: np.ndarray) -> np.ndarray:
        return probabilities(scores_of(self.weights, X))

    def explain(self, row: np.ndarray) -> Evidence:
        baseline, scores = scores_of(self.weights, np.stack([self.means, row]))
        return Evidence(
            baseline, self.weights[:, 1:] * (row - self.means), scores, probabilities(scores[None])[0]
        )

    def check(self, columns: int) -> None:
        scores = max(self.weights.size // (1 + columns), 1)
        shaped(self.weights, scores, 1 + columns)
        shaped(self.means, columns)
        self.inference.check(max(scores - 1, 1), columns)


def scores_of(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    return X @ weights[:, 1:].T + weights[:, 0]


class Objective:
    """The loss, on centred columns. Its weights are (scores, used terms), the intercept first if any."""

    def __init__(self, data: Data, settings: Settings) -> None:
        assert data.y is not None
        X, self.free = data.X, int(settings.fit_intercept)
        self.means = frozen(np.ones(len(X)) @ X / len(X))
        self.centres = self.means * self.free
        self.design = np.empty((len(X), self.free + X.shape[1]))
        self.squares = np.zeros(self.design.shape[1])
        for block in cached_blocks(X):
            part = self.design[block]
            part[:, : self.free] = 1
            np.subtract(X[block], self.centres, out=part[:, self.free :])
            self.squares += np.einsum("ij,ij->j", part, part)
        require_finite(self.squares)
        self.used = np.arange(1 - self.free, 1 + X.shape[1])
        if not settings.strength:
            removed = np.append([0] * self.free, abs(self.centres)) * np.sqrt(len(X))
            kept = independent(triangle(self.design), removed, len(X)).kept
            if len(kept) < len(self.used):
                self.design, self.used, self.squares = (
                    self.design[:, kept],
                    self.used[kept],
                    self.squares[kept],
                )
        self.mixing: tuple[np.ndarray, np.ndarray] | None = None
        if settings.strength and X.shape[1] > 2 * len(X):
            self._keep_to_the_rows()
        self.ridge = settings.strength * (self.used > 0)
        self.truth = indicators(data.y, data.classes)

    def _keep_to_the_rows(self) -> None:
        """A penalised optimum is a mixture of the rows, so a wide table needs only a term for each of its
        principal axes. Their products would lose small columns beside huge ones, so such a table stays wide."""
        rows, squares = self.design[:, self.free :], self.squares[self.free :]
        if not 0 < squares.max() <= 1e4 * np.median(squares):
            return
        sizes, axes = np.linalg.eigh(rows @ rows.T)
        real = sizes > 1e-14 * sizes[-1]
        sizes, axes = sizes[real], axes[:, real]
        self.mixing = (axes / np.sqrt(sizes)).T, rows
        self.design = np.hstack([self.design[:, : self.free], axes * np.sqrt(sizes)])
        self.squares, self.used = (
            np.append(self.squares[: self.free], sizes),
            self.used[: self.free + len(sizes)],
        )

    def at(self, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The loss, the probabilities and the gradient, reading each block of rows from memory once."""
        chances, gradient = np.empty_like(self.truth), weights * self.ridge
        total = float(np.vdot(gradient, weights)) / 2
        for block in cached_blocks(self.design):
            part, truth = self.design[block], self.truth[:, block]
            loss, chances[:, block] = log_loss(weights @ part.T, truth)
            total += loss
            gradient += (chances[:, block] - truth) @ part
        return total, chances, gradient

    def curvature(self, design: np.ndarray, chances: np.ndarray) -> np.ndarray:
        """The log loss's second derivatives, summed over some rows."""
        size = len(self.used)
        curvature = np.empty((len(chances) * size,) * 2)
        blocks = curvature.reshape(len(chances), size, len(chances), size)
        for a, chance in enumerate(chances):
            for b in range(a + 1):
                block = (design.T * (chance * ((a == b) - chances[b]))) @ design
                blocks[a, :, b] = blocks[b, :, a] = block
        return curvature

    def stiffness(self, chances: np.ndarray, stride: int) -> np.ndarray:
        """The whole loss's curvature, made safe to solve with."""
        sample, count = np.ascontiguousarray(self.design[::stride]), len(chances)
        matrix = self.curvature(sample, chances[:, ::stride]) * stride
        diagonal = self.ridge + 1e-15 * self.squares
        if stride > 1:  # a sample can miss a rare column altogether
            sampled = np.einsum("ij,ij->j", sample, sample) * stride
            if (missed := sampled < self.squares / 4).any():
                diagonal = diagonal + missed * self.squares * (chances * (1 - chances)).mean()
        if count > 1:  # adding the same to every class's score changes nothing, so hold that still
            terms = np.flatnonzero(self.ridge == 0)
            matrix.reshape(count, len(diagonal), count, -1)[:, terms, :, terms] += (
                self.squares[terms, None, None] / 100
            )
        matrix.flat[:: len(matrix) + 1] += np.tile(diagonal, count)
        return matrix

    def errors(self, chances: np.ndarray) -> np.ndarray:
        """Standard errors for each later class against the first, from the curvature at the optimum."""
        later, size = chances[len(chances) > 1 :], len(self.used)
        covariance = np.linalg.inv(self.curvature(self.design, later)).reshape(
            len(later), size, len(later), size
        )
        change = self.uncentred(np.eye(size))[:, self.used]
        errors = np.full((len(later), 1 + len(self.centres)), np.nan)
        for place in range(len(later)):
            errors[place, self.used] = np.sqrt((covariance[place, :, place] @ change * change).sum(axis=0))
        return errors

    def uncentred(self, weights: np.ndarray) -> np.ndarray:
        full = np.zeros((len(weights), 1 + len(self.centres)))
        if self.mixing:
            shares, rows = self.mixing
            full[:, : self.free], full[:, 1:] = (
                weights[:, : self.free],
                weights[:, self.free :] @ shares @ rows,
            )
        else:
            full[:, self.used] = weights
        full[:, 0] -= full[:, 1:] @ self.centres
        return full


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    if data.classes < 2:
        raise InputError("Logistic regression needs at least two classes, and there is only one class.")
    objective = Objective(data, settings)
    if not settings.strength and len(objective.truth) * len(objective.used) > MOST_UNPENALISED:
        raise InputError(f"A fit without a penalty takes at most {MOST_UNPENALISED:,} coefficients. Set C=1.")
    return _descend(objective, settings)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    weights = last.weights
    estimates = weights.copy() if len(weights) == 1 else weights[1:] - weights[0]
    errors = np.full_like(estimates, np.nan)
    if last.errors is not None:
        errors = last.errors
        estimates[np.isnan(errors)] = np.nan
    return Model(weights, last.means, judge(estimates, errors), last.loss, last.iteration, last.state)


def _descend(objective: Objective, settings: Settings) -> Iterator[Step]:
    rows, penalised = len(objective.design), bool(settings.strength)
    weights = np.zeros((len(objective.truth), len(objective.used)))
    curved = not penalised or weights.size <= MOST_CURVED
    stride = max(rows // max(CURVATURE_ROWS, 40 * weights.size), 1) if penalised else 1
    newton = curved and stride == 1
    method = "Newton" if newton else "L-BFGS"
    # Newton's last step squares the error, so going on to the exact optimum is nearly free.
    enough = max(min(settings.tol**3, 1e-12) if newton else settings.tol**2, 1e-15) * rows
    memory: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=10)
    loss, chances, gradient = objective.at(weights)
    stiffness = np.tile(objective.squares / 4 / len(weights) + objective.ridge, len(weights))
    yield Step(0, frozen(objective.uncentred(weights)), loss, 0.0, method, "moving", objective.means)
    for iteration in range(1, settings.max_iter + 1):
        if curved:
            stiffness = objective.stiffness(chances, stride)
        move = -_direction(gradient.ravel(), stiffness, memory).reshape(weights.shape)
        opening = iteration == 1 and curved and stride >= FEWEST_SAMPLES
        if opening and (opening := np.vdot(gradient, guess := _sample_fit(objective, settings, stride)) < 0):
            move = guess
        promised, before, previous = -float(np.vdot(gradient, move)), loss, gradient
        for halvings in range(60):
            length = 0.5**halvings
            loss, chances, gradient = objective.at(weights + length * move)
            if loss <= before - 1e-4 * length * promised + 1e-13 * rows:
                break
        weights = weights + length * move
        state = "converged" if promised <= enough and not opening else "moving"
        if not penalised and _separated(objective, chances, move, state):
            state = "separated"
        errors = frozen(objective.errors(chances)) if state == "converged" and not penalised else None
        reached = frozen(objective.uncentred(weights))
        yield Step(
            iteration, reached, loss, length, "sample" if opening else method, state, objective.means, errors
        )
        if state != "moving":
            return
        if not (newton or opening) and np.vdot(move, gradient - previous) > 0:
            memory.append((length * move.ravel(), (gradient - previous).ravel()))


def _sample_fit(objective: Objective, settings: Settings, stride: int) -> np.ndarray:
    """Near enough the optimum for every `stride`th row, in the objective's own weights."""
    truth = objective.truth[:, ::stride]
    y = truth[0].astype(int) if len(truth) == 1 else truth.argmax(axis=0)
    rough = replace(settings, tol=0.01, max_iter=8)
    sample = Objective(Data(objective.design[::stride, objective.free :], y, max(len(truth), 2)), rough)
    return drain(_descend(sample, rough)).weights[:, objective.used]


def _separated(objective: Objective, chances: np.ndarray, move: np.ndarray, state: str) -> bool:
    """Either every row is on its own side, or some scores still run away though the loss has settled."""
    if abs(chances - objective.truth).max() < 0.499:
        return True
    return state == "converged" and bool(abs(move @ objective.design.T).max() > 0.1)


def _direction(gradient: np.ndarray, stiffness: np.ndarray, memory: deque) -> np.ndarray:
    """Curvature⁻¹ × gradient, corrected by how the gradient changed over the remembered moves."""
    shares = []
    for moved, changed in reversed(memory):
        shares.append(moved @ gradient / (moved @ changed))
        gradient = gradient - shares[-1] * changed
    if stiffness.ndim == 2:
        direction = np.linalg.solve(stiffness, gradient)
    else:
        direction = gradient / stiffness
        if memory:
            moved, changed = memory[-1]
            direction *= moved @ changed / (changed @ (changed / stiffness))
    for (moved, changed), share in zip(memory, reversed(shares), strict=True):
        direction += (share - changed @ direction / (moved @ changed)) * moved
    return direction
