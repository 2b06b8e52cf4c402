"""Choosing k-NN's k without looking at the test rows."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.metrics import accuracy_score, root_mean_squared_error
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from pellucid.analysis.learning.choosing_k import KCurve, k_curve
from pellucid.analysis.learning.folds import hold_out
from pellucid.api.evaluation.arrays import problem_of
from pellucid.api.figures.figure import Figure
from pellucid.api.learners.knn import KNeighborsClassifier, KNeighborsRegressor
from pellucid.api.learners.rows import naming_faults
from pellucid.errors import InputError
from pellucid.views.learning.choosing_k import k_panels
from pellucid.views.scene import Panel


class KChoice(Figure):
    """The best `k`, the leave-one-out `scores` at all `ks`, the fitted `estimator` and its `test_score`."""

    title = "Choosing k"

    def __init__(self, curve: KCurve, estimator: Any, test_score: float | None, test_rows: int) -> None:
        self._curve, self.estimator, self.test_score, self.test_rows = curve, estimator, test_score, test_rows
        self.k, self.ks, self.scores = curve.best, curve.ks, curve.scores
        self.metric = "accuracy" if is_classifier(estimator) else "rmse"

    def panels(self) -> tuple[Panel, ...]:
        return k_panels(self._curve, self.metric == "accuracy", self.test_score, self.test_rows)

    def to_dict(self) -> dict[str, Any]:
        curve = {"ks": self.ks.tolist(), "scores": self.scores.tolist()}
        test = {"test_score": self.test_score, "test_rows": self.test_rows}
        return {"k": self.k, "metric": self.metric, "training_rows": self._curve.rows} | test | curve


def choose_k(
    X: Any,
    y: Any,
    estimator: Any = None,
    *,
    max_k: int = 100,
    test: float | tuple[Any, Any] | None = 0.25,
    groups: Any = None,
    random_state: int = 0,
) -> KChoice:
    """Score every k up to `max_k` inside the training rows, take the best, and score the test rows once.

    `test` is the share of rows to hold out, an `(X, y)` pair of other rows, or None for no test.
    `estimator` is a pellucid k-NN, or a pipeline that ends in one; it lends its other settings.
    Copies of a row, and rows of one group, are held out and left out together.

    >>> choose_k([[0], [1], [2], [7], [8], [9]], list("aaabbb"), test=None).scores.tolist()
    [1.0, 1.0, 1.0, 1.0, 0.0]
    """
    if estimator is None:
        estimator = KNeighborsRegressor() if _is_number(y) else KNeighborsClassifier()
    estimator = clone(estimator)
    knn = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    if not isinstance(knn, KNeighborsClassifier | KNeighborsRegressor) or knn.radius is not None:
        raise InputError("choose_k needs one of pellucid's k-NN estimators, without a radius.")
    if not isinstance(max_k, Integral) or max_k < 1:
        raise InputError(f"max_k must be a whole number of 1 or more, not {max_k!r}.")
    with naming_faults(X, y):
        X, y, units, tested = _split(knn, X, y, groups, test, random_state)
    if not np.ptp(units):
        raise InputError(
            "Choosing k needs at least 2 training rows that are not copies or of one group. "
            "Give more, or hold fewer out."
        )
    knn.set_params(n_neighbors=1)
    estimator.fit(X, y)
    curve = k_curve(knn.model_, int(max_k), units)
    knn.set_params(n_neighbors=curve.best)
    estimator.fit(X, y)
    if tested is None:
        return KChoice(curve, estimator, None, 0)
    new, truth = tested
    measure = accuracy_score if is_classifier(knn) else root_mean_squared_error
    return KChoice(curve, estimator, float(measure(truth, estimator.predict(new))), len(truth))


def _is_number(y: Any) -> bool:
    """Whole numbers are classes, unless there are many and few rows share each."""
    values = np.asarray(y)
    if values.dtype.kind not in "fiu":
        return False
    return bool((values % 1).any()) or len(np.unique(values)) > max(20, len(values) / 10)


def _split(knn: Any, X: Any, y: Any, groups: Any, test: Any, seed: int) -> tuple[Any, Any, np.ndarray, Any]:
    """The training rows' X, y and units, and the test rows as a pair or None."""
    X, _, problem = problem_of(knn, X, y, groups)
    if test is None or (isinstance(test, tuple | list) and len(test) == 2):
        return X, y, problem.units, test
    if not isinstance(test, float) or not 0 < test < 1:
        raise InputError(f"test must be a share between 0 and 1, an (X, y) pair or None, not {test!r}.")
    (fold,) = hold_out(problem, test, seed).folds
    trained, tested = ((_safe_indexing(X, rows), _safe_indexing(y, rows)) for rows in fold)
    return *trained, problem.units[fold.train], tested
