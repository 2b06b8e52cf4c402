"""Least squares, one term at a time (the QR method) or by gradient descent. Both end at the exact fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import Literal, NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.limits import one_of, shaped, whole, within
from pellucid.algorithms.learners.regression import Inference, independent, inverted, judge, triangle
from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.replay import frozen, sealed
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


class Problem(NamedTuple):
    """The table, reduced to what every step needs."""

    terms: Terms
    means: np.ndarray  # of the terms, then of y; zeros without an intercept
    reduced: np.ndarray  # the centred terms, then y
    kept: np.ndarray
    parts: np.ndarray  # `reduced`, along each kept term's own direction
    inverse: np.ndarray  # of the kept terms' parts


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
            map(np.array_equal, self.terms[:2], _numbered(counts), strict=False)
        ):
            raise ValueError("the terms do not fit the columns")


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    assert data.y is not None
    terms, rows = _terms(data.X, settings), len(data.X)
    table = np.empty((rows, len(terms.columns) + 1), order="F")
    for block in blocks(rows, 1024):  # a block changes its layout within the cache
        table[block, :-1] = terms.of(data.X[block])
    table[:, -1] = data.y
    means = np.zeros(table.shape[1])
    if settings.fit_intercept:
        means = np.ones(rows) @ table / rows
        means = np.where(_constant(table), table[0], means)
        table -= means
    reduced = triangle(table)
    kept, directions = independent(
        reduced[:, :-1], abs(means[:-1]) * np.sqrt(rows), rows - settings.fit_intercept
    )
    parts = directions @ reduced
    inverse = inverted(parts[:, kept])
    problem = Problem(terms, *map(sealed, (means, reduced, kept, parts, inverse)))
    return _solve(problem, rows, settings)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    terms, means, reduced, kept, parts, inverse = last.problem
    rows, total = len(data.X), float(reduced[:, -1] @ reduced[:, -1])
    freedom = rows - len(kept) - int(settings.fit_intercept)
    exact = freedom < 1 or last.loss * rows <= 1e-28 * (total + rows * means[-1] ** 2)
    # Each column is the effect on the weights of one independent unit of noise, if any; the last is the fit.
    units = inverse[:, :0] if exact else inverse
    effects = np.zeros((len(means), units.shape[1] + 2))
    effects[1 + kept, 1:] = np.column_stack([units, inverse @ parts[:, -1]])
    effects[0] = -means[:-1] @ effects[1:]
    effects[0, 0], effects[0, -1] = settings.fit_intercept / np.sqrt(rows), effects[0, -1] + means[-1]
    effects = terms.expand(effects)
    noise = np.nan if exact else np.sqrt(last.loss * rows / freedom)
    used = np.full(len(means), np.nan)
    used[1 + kept], used[0] = 1, 1 if settings.fit_intercept else np.nan
    errors = noise * np.sqrt(np.einsum("ij,ij->i", effects[:, :-1], effects[:, :-1]))
    inference = judge((effects[:, -1] * used)[None], (errors * used)[None], max(freedom, 1))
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
        weights[redundant] = _taken_over(weights[kept], recipes)
        weights[kept] -= recipes @ weights[redundant]
        yield step("share")


def _taken_over(weights: np.ndarray, recipes: np.ndarray) -> np.ndarray:
    """The redundant terms' weights w that minimise |w|² + |weights - recipes @ w|²."""
    if max(recipes.max(), -recipes.min()) < 1e3:  # quicker, but squares the condition
        if len(recipes) < recipes.shape[1]:
            return np.linalg.solve(np.eye(len(recipes)) + recipes @ recipes.T, weights) @ recipes
        return np.linalg.solve(np.eye(recipes.shape[1]) + recipes.T @ recipes, weights @ recipes)
    left, sizes, right = np.linalg.svd(recipes, full_matrices=False)
    return (weights @ left * sizes / (1 + sizes**2)) @ right


def _constant(table: np.ndarray) -> np.ndarray:
    """A rounded mean would leave such a column with noise to fit."""
    constant = (table[:64] == table[0]).all(axis=0)
    constant[constant] = (table[:, constant] == table[0, constant]).all(axis=0)
    return constant


def _terms(X: np.ndarray, settings: Settings) -> Terms:
    counts = np.ones(X.shape[1], np.int64)
    centres, scales = np.zeros(X.shape[1]), np.ones(X.shape[1])
    if settings.degree > 1:
        low, high = X.min(axis=0), X.max(axis=0)
        curved = ((low < X) & (high > X)).any(axis=0)  # powers of a two-valued column add nothing
        if (abs(np.log10(np.maximum(high, -low)[curved])) * settings.degree > 140).any():
            raise InputError(
                "Some powers are too large or small to hold. Rescale the columns, or lower degree."
            )
        counts[curved] = settings.degree
        centres[curved] = (low + high)[curved] / 2 * settings.fit_intercept
        scales[curved] = 2 ** np.round(np.log2(np.maximum(high - centres, centres - low)[curved]))
    columns, powers = _numbered(counts)
    return Terms(*map(frozen, (columns, powers, centres[columns], scales[columns])))


def _numbered(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    columns = np.repeat(np.arange(len(counts)), counts)
    return columns, 1 + np.arange(len(columns)) - (counts.cumsum() - counts)[columns]
