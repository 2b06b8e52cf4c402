"""Logistic regression, as an estimator."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from pellucid.algorithms.learners.logistic import scores_of
from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.base import LearnerClassifier
from pellucid.views.learners.logistic import CAUTIONS


class LogisticRegression(LearnerClassifier):
    """Minimises the summed log loss plus Σ coef² / 2C, or `alpha` × Σ coef² / 2. `penalty=None` removes that.

    `estimates_`, `standard_errors_` and `p_values_` have a row for each later class against the first, and
    start with the intercept. Errors and p-values are NaN unless the fit is unpenalised and finite.
    """

    _learner = "logistic"

    def __init__(
        self,
        penalty: str | None = "l2",
        *,
        C: float = 1.0,
        alpha: float | None = None,
        fit_intercept: bool = True,
        tol: float = 1e-4,
        max_iter: int = 100,
        random_state: Any = 0,
    ) -> None:
        self.penalty, self.C, self.alpha, self.fit_intercept = penalty, C, alpha, fit_intercept
        self.tol, self.max_iter = tol, max_iter
        self.random_state = random_state  # accepted as in scikit-learn; the fit draws no random numbers

    def decision_function(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        scores = scores_of(self.model_.weights, rows)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_log_proba(self, X: Any) -> np.ndarray:
        return np.log(self.predict_proba(X))

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        self.intercept_, self.coef_ = model.weights[:, 0].copy(), model.weights[:, 1:].copy()
        self.estimates_, self.standard_errors_, self.p_values_ = model.inference
        self.n_iter_, self.separated_ = np.array([model.iterations]), model.state == "separated"
        if model.state in CAUTIONS:
            warnings.warn(CAUTIONS[model.state], ConvergenceWarning, stacklevel=3)
        return super()._adopt(lesson, model)
