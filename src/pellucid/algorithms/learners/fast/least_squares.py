"""A least-squares problem factorised once, so that no step reads the table again."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners.fast.factorising import independent, inverted, triangle
from pellucid.algorithms.learners.parts.inference import Inference, judge
from pellucid.algorithms.learners.parts.terms import Terms
from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.replay import sealed


class Problem(NamedTuple):
    """The table, reduced to what every step needs."""

    terms: Terms
    means: np.ndarray  # of the terms, then of y; zeros without an intercept
    reduced: np.ndarray  # the centred terms, then y
    kept: np.ndarray
    parts: np.ndarray  # `reduced`, along each kept term's own direction
    inverse: np.ndarray  # of the kept terms' parts


def reduced_problem(terms: Terms, X: np.ndarray, y: np.ndarray, fit_intercept: bool) -> Problem:
    rows = len(X)
    table = np.empty((rows, len(terms.columns) + 1), order="F")
    for block in blocks(rows, 1024):  # a block changes its layout within the cache
        table[block, :-1] = terms.of(X[block])
    table[:, -1] = y
    means = np.zeros(table.shape[1])
    if fit_intercept:
        means = np.ones(rows) @ table / rows
        means = np.where(_constant(table), table[0], means)
        table -= means
    reduced = triangle(table)
    kept, directions = independent(reduced[:, :-1], abs(means[:-1]) * np.sqrt(rows), rows - fit_intercept)
    parts = directions @ reduced
    inverse = inverted(parts[:, kept])
    return Problem(terms, *map(sealed, (means, reduced, kept, parts, inverse)))


def inference_of(problem: Problem, loss: float, rows: int, freedom: int, fit_intercept: bool) -> Inference:
    terms, means, reduced, kept, parts, inverse = problem
    total = float(reduced[:, -1] @ reduced[:, -1])
    exact = freedom < 1 or loss * rows <= 1e-28 * (total + rows * means[-1] ** 2)
    # Each column is the effect on the weights of one independent unit of noise, if any; the last is the fit.
    units = inverse[:, :0] if exact else inverse
    effects = np.zeros((len(means), units.shape[1] + 2))
    effects[1 + kept, 1:] = np.column_stack([units, inverse @ parts[:, -1]])
    effects[0] = -means[:-1] @ effects[1:]
    effects[0, 0], effects[0, -1] = fit_intercept / np.sqrt(rows), effects[0, -1] + means[-1]
    effects = terms.expand(effects)
    noise = np.nan if exact else np.sqrt(loss * rows / freedom)
    used = np.full(len(means), np.nan)
    used[1 + kept], used[0] = 1, 1 if fit_intercept else np.nan
    errors = noise * np.sqrt(np.einsum("ij,ij->i", effects[:, :-1], effects[:, :-1]))
    return judge((effects[:, -1] * used)[None], (errors * used)[None], max(freedom, 1))


def taken_over(weights: np.ndarray, recipes: np.ndarray) -> np.ndarray:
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
