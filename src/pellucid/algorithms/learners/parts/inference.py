"""Coefficients with their standard errors and p-values."""

from typing import NamedTuple

import numpy as np
lazy from scipy.special import ndtr, stdtr

from pellucid.algorithms.learners.parts.limits import shaped


class Inference(NamedTuple):
    """(equations, 1 + terms), the intercept first. NaN where a figure would not be valid.

    A redundant term is left out, so that the rest of a one-hot group is measured against it.
    """

    estimates: np.ndarray
    errors: np.ndarray
    p_values: np.ndarray

    def check(self, equations: int, terms: int) -> None:
        for array in self:
            shaped(array, equations, 1 + terms, finite=False)


def judge(estimates: np.ndarray, errors: np.ndarray, freedom: int | None = None) -> Inference:
    """Two-sided tests against zero: Student's t, or normal without degrees of `freedom`."""
    tail = -abs(estimates) / np.where(errors > 0, errors, np.nan)
    return Inference(estimates, errors, 2 * (ndtr(tail) if freedom is None else stdtr(freedom, tail)))
