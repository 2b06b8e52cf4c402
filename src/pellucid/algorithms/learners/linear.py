"""Least squares, one term at a time (the QR method) or by gradient descent. Both end at the exact fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.least_squares import Problem, inference_of, reduced_problem, taken_over
from pellucid.algorithms.learners.parts.inference import Inference
from pellucid.algorithms.learners.parts.limits import one_of, shaped, whole, within
from pellucid.algorithms.learners.parts.terms import Terms, numbered, terms_of
from pellucid.algorithms.replay import sealed
from pellucid.errors import InputError

MOST_DEGREE = 20


@dataclass(frozen=True)
class Settings:
    fit_intercept: bool = True
    degree: int = 1
    solver: Literal["qr", "gd"] = "qr"
    learning_rate: float = 0.1  # this and `max_iter` are for gradient descent
    max_iter: int = 50

    def __post_init__(self) -> None:
        one_of("fit_intercept", self.fit_intercept, True, False)
        whole("degree", self.degree, 1, MOST_DEGREE)
        one_of("solver", self.solver, "qr", "gd")
        within("learning_rate", self.learning_rate, 0, ends="()")
        whole("max_iter", self.max_iter, 1)


class Step(NamedTuple):
    kind: str  # "start", "term", "descent", "exact" or "share"
    term: int  # the one just added, or -1
    weights: np.ndarray  # the constant, then one for each term
    loss: float  # mean squared error
    problem: Problem


class Evidence(NamedTuple):
    baseline: float  # the prediction at the training means
    contributions: np.ndarray  # one for each column
    prediction: float


class Model(NamedTuple):
    terms: Terms
    weights: np.ndarray
    means: np.ndarray  # of the terms
    inference: Inference
    r2: float  # about the mean, or about zero without an intercept; 0 if y does not vary
    loss: float
    rank: int  # of the terms
    freedom: int

    @property
    def coefficients(self) -> np.ndarray:
        return self.terms.expand(self.weights)

    @property
    def r(self) -> float:
        """The correlation with a single term; with more, that of the fitted values with y."""
        return float(np.sqrt(self.r2) * (np.sign(self.weights[1]) if len(self.weights) == 2 else 1))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return (self.terms.of(X) @ self.weights[1:] + self.weights[0])[:, None]

    def explain(self, row: np.ndarray) -> Evidence:
        parts = (self.terms.of(row[None])[0] - self.means) * self.weights[1:]
        baseline = float(self.weights[0] + self.means @ self.weights[1:])
        return Evidence(
            baseline, np.bincount(self.terms.columns, parts), float(self.predict(row[None])[0, 0])
        )

    def check(self, columns: int) -> None:
        count = self.terms.columns.size
        for array in (self.terms.columns, self.terms.powers):
            shaped(array, count, kind="i")
        for array in (self.terms.centres, self.terms.scales, self.means):
            shaped(array, count)
        shaped(self.weights, 1 + count)
        self.inference.check(1, count)
        counts = np.unique(self.terms.columns, return_counts=True)[1]
        if len(counts) != columns or not all(
            map(np.array_equal, self.terms[:2], numbered(counts), strict=False)
        ):
            raise ValueError("the terms do not fit the columns")


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    assert data.y is not None
    terms = terms_of(data.X, settings.degree, settings.fit_intercept)
    problem, rows = reduced_problem(terms, data.X, data.y, settings.fit_intercept), len(data.X)
    return _solve(problem, rows, settings)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    terms, means, reduced, kept, *_ = last.problem
    rows, total = len(data.X), float(reduced[:, -1] @ reduced[:, -1])
    freedom = rows - len(kept) - int(settings.fit_intercept)
    inference = inference_of(last.problem, last.loss, rows, freedom, settings.fit_intercept)
    r2 = max(1 - last.loss * rows / total, 0.0) if total else 0.0
    return Model(terms, last.weights, means[:-1], inference, r2, last.loss, len(kept), freedom)


def _solve(problem: Problem, rows: int, settings: Settings) -> Iterator[Step]:
    _, means, reduced, kept, parts, inverse = problem
    terms, y = reduced[:, :-1], reduced[:, -1]
    weights = np.zeros(terms.shape[1])

    def measured(
        slopes: np.ndarray, used: np.ndarray | slice = slice(None)
    ) -> list[tuple[np.ndarray, float]]:
        """For each row of the `used` terms' slopes, all its weights and their loss."""
        full = np.zeros((len(slopes), len(means)))
        full[:, 0], full[:, 1:][:, used] = means[-1] - slopes @ means[:-1][used], slopes
        losses = ((y - slopes @ terms[:, used].T) ** 2).sum(axis=1) / rows
        return list(zip(sealed(full), losses.tolist(), strict=True))

    def step(kind: str) -> Step:
        return Step(kind, -1, *measured(weights[None])[0], problem)

    yield (start := step("start"))
    if settings.solver == "gd":
        squares = (terms[:, kept] ** 2).sum(axis=0)  # dividing by these standardises the terms
        for _ in range(settings.max_iter):
            weights[kept] += settings.learning_rate * ((y - terms @ weights) @ terms)[kept] / squares
            if (taken := step("descent")).loss > 1e6 * start.loss:
                raise InputError(
                    f"Gradient descent diverges. Set learning_rate below {settings.learning_rate:g}."
                )
            yield taken
        weights[kept] = inverse @ parts[:, -1]
        yield step("exact")
    elif len(kept):
        path = (inverse * parts[:, -1]).cumsum(axis=1).T  # each term adds its own correction
        for term, reached in zip(kept.tolist(), measured(path, kept), strict=True):
            yield Step("term", term, *reached, problem)
        weights[kept] = path[-1]
    if 0 < len(kept) < len(weights):
        # Many weights fit equally well; take the smallest, as scikit-learn does.
        redundant = np.delete(np.arange(len(weights)), kept)
        trailing = redundant[0] == len(kept)  # as in most wide tables, which then need no copy
        recipes = inverse @ (parts[:, len(kept) : -1] if trailing else parts.take(redundant, axis=1))
        weights[redundant] = taken_over(weights[kept], recipes)
        weights[kept] -= recipes @ weights[redundant]
        yield step("share")
