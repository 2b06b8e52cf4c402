"""Linear regression, as an estimator."""

from typing import Any, Self

from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.base import LearnerRegressor


class LinearRegression(LearnerRegressor):
    """Least squares, on each column's powers up to `degree`.

    `estimates_`, `standard_errors_` and `p_values_` start with the intercept, and are NaN where not valid.

    >>> round(LinearRegression().fit([[0], [1], [2]], [1, 3, 5]).intercept_, 6)
    1.0
    """

    _learner = "linear"

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        degree: int = 1,
        solver: str = "qr",
        learning_rate: float = 0.1,
        max_iter: int = 50,
    ) -> None:
        self.fit_intercept, self.degree, self.solver = fit_intercept, degree, solver
        self.learning_rate, self.max_iter = learning_rate, max_iter

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        coefficients = model.coefficients.copy()
        self.intercept_, self.coef_ = float(coefficients[0]), coefficients[1:]
        self.estimates_, self.standard_errors_, self.p_values_ = (array[0] for array in model.inference)
        self.r_, self.r2_, self.rank_ = model.r, model.r2, model.rank
        self.n_iter_ = self.max_iter if self.solver == "gd" else model.rank
        return super()._adopt(lesson, model)
