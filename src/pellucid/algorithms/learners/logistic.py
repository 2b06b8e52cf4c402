"""Logistic regression by Newton's method, or by L-BFGS where exact curvature would cost too much."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.logistic_loss import Objective
from pellucid.algorithms.learners.fast.quasi_newton import Curvature
from pellucid.algorithms.learners.parts.inference import Inference, judge
from pellucid.algorithms.learners.parts.limits import one_of, shaped, whole, within
from pellucid.algorithms.learners.parts.log_odds import probabilities
from pellucid.algorithms.replay import drain, sealed
from pellucid.errors import InputError

MOST_CURVED = 3000  # weights, for their curvature to be held as a matrix
MOST_NEWTON_WORK = 600_000  # rows × weights², with a penalty
FEWEST_SAMPLES = 5  # in a table, for the fit on one of them to be a cheap first move


@dataclass(frozen=True)
class Settings:
    C: float = 1.0
    alpha: float | None = None  # 1 / C
    penalty: Literal["l2", "none"] | None = "l2"
    fit_intercept: bool = True
    tol: float = 1e-4
    max_iter: int = 100

    def __post_init__(self) -> None:
        within("C", self.C, 0, ends="(]")
        if self.alpha is not None:
            within("alpha", self.alpha, 0)
            if self.C != 1:
                raise InputError("alpha is 1 / C. Give only one of them.")
        one_of("penalty", self.penalty, "l2", None, "none")
        one_of("fit_intercept", self.fit_intercept, True, False)
        within("tol", self.tol, 0)
        whole("max_iter", self.max_iter, 1)

    @property
    def strength(self) -> float:
        if self.penalty != "l2":
            return 0.0
        return 1 / self.C if self.alpha is None else self.alpha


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


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    if data.classes < 2:
        raise InputError("Logistic regression needs at least two classes, and there is only one class.")
    objective = Objective(data, settings.strength, settings.fit_intercept)
    if not settings.strength and objective.size > MOST_CURVED:
        raise InputError(f"A fit without a penalty takes at most {MOST_CURVED:,} coefficients. Set C=1.")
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
    rows, penalised = objective.rows, bool(settings.strength)
    newton = not penalised or (objective.stride == 1 and rows * objective.size**2 <= MOST_NEWTON_WORK)
    method, patience = ("Newton", 1) if newton else ("L-BFGS", _patience(objective))
    # Newton's last step squares the error, so going on to the exact optimum is nearly free.
    enough = max(min(settings.tol**3, 1e-12) if newton else 0, 1e-15) * rows
    gentle = 0.0 if newton else settings.tol / 2 * objective.units()
    weights, curvature = np.zeros((len(objective.truth), len(objective.used))), Curvature(objective.size)
    loss, chances, gradient = objective.at(weights)
    if patience > 1:
        curvature.assume(objective.rough_stiffness())
    yield Step(0, objective.uncentred(weights), loss, 0.0, method, "moving", objective.means)
    for iteration in range(1, settings.max_iter + 1):
        if iteration % patience == 0:
            curvature.assume(objective.stiffness(chances))
            if objective.stride == 1:  # it is exact, so earlier moves have nothing to add
                curvature.forget()
        move = -curvature.divide(gradient.ravel()).reshape(weights.shape)
        opening = iteration == 1 and objective.stride >= FEWEST_SAMPLES
        if opening and (opening := np.vdot(gradient, guess := _sample_fit(objective, settings)) < 0):
            move = guess
        promised, before, previous = -float(np.vdot(gradient, move)), loss, gradient
        for halvings in range(60):
            length = 0.5**halvings
            loss, chances, gradient = objective.at(reached := weights + length * move)
            if loss <= before - 1e-4 * length * promised + 1e-13 * rows:
                break
        weights = reached
        level = not newton and (abs(gradient) <= gentle).all()
        state = "converged" if (level or promised <= enough) and not opening else "moving"
        if not penalised and _separated(objective, chances, move, state):
            state = "separated"
        errors = sealed(objective.errors(chances)) if state == "converged" and not penalised else None
        made_by = "sample" if opening else method
        yield Step(
            iteration, objective.uncentred(weights), loss, length, made_by, state, objective.means, errors
        )
        if state != "moving":
            return
        if not (newton or opening):
            curvature.remember(length * move.ravel(), (gradient - previous).ravel())


def _patience(objective: Objective) -> float:
    """The moves between measurements of the curvature: about as many as one measurement costs."""
    size, rows = objective.size, objective.rows
    if size > MOST_CURVED:
        return math.inf
    measuring = size**2 * (rows / objective.stride + size / 2) / 8  # matrix products run that much quicker
    return math.ceil(measuring / (rows * size + 50_000))


def _sample_fit(objective: Objective, settings: Settings) -> np.ndarray:
    """Near enough the optimum for the objective's sample of rows, in its own weights."""
    truth = objective.truth[:, :: objective.stride]
    y = truth[0].astype(int) if len(truth) == 1 else truth.argmax(axis=0)
    data = Data(objective.sample[objective.free :].T, y, max(len(truth), 2))
    sample = Objective(data, settings.strength, settings.fit_intercept)
    return drain(_descend(sample, replace(settings, tol=0.01, max_iter=8))).weights[:, objective.used]


def _separated(objective: Objective, chances: np.ndarray, move: np.ndarray, state: str) -> bool:
    """Either every row is on its own side, or some scores still run away though the loss has settled."""
    if abs(chances - objective.truth).max() < 0.499:
        return True
    return state == "converged" and bool(abs(move @ objective.sample).max() > 0.1)
