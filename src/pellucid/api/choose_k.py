"""Choosing k-NN's k without looking at the test rows."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.metrics import accuracy_score, root_mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline

from pellucid.analysis.learning.choosing_k import KCurve, k_curve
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
    random_state: int = 0,
) -> KChoice:
    """Score every k up to `max_k` inside the training rows, take the best, and score the test rows once.

    `test` is the share of rows to hold out, an `(X, y)` pair of other rows, or None for no test.
    `estimator` is a pellucid k-NN, or a pipeline that ends in one; it lends its other settings.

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
        X, new, y, truth = _split(X, y, test, is_classifier(knn), random_state)
    if len(y) < 2:
        raise InputError("Choosing k needs at least 2 training rows. Give more, or hold fewer out.")
    knn.set_params(n_neighbors=1)
    estimator.fit(X, y)
    curve = k_curve(knn.model_, min(int(max_k), len(y) - 1))
    knn.set_params(n_neighbors=curve.best)
    estimator.fit(X, y)
    if new is None:
        return KChoice(curve, estimator, None, 0)
    measure = accuracy_score if is_classifier(knn) else root_mean_squared_error
    return KChoice(curve, estimator, float(measure(truth, estimator.predict(new))), len(truth))


def _is_number(y: Any) -> bool:
    """Whole numbers are classes, unless there are many and few rows share each."""
    values = np.asarray(y)
    if values.dtype.kind not in "fiu":
        return False
    return bool((values % 1).any()) or len(np.unique(values)) > max(20, len(values) / 10)


def _split(X: Any, y: Any, test: Any, classes: bool, seed: int) -> Any:
    if test is None:
        return X, None, y, None
    if isinstance(test, tuple | list) and len(test) == 2:
        return X, test[0], y, test[1]
    if not isinstance(test, float) or not 0 < test < 1:
        raise InputError(f"test must be a share between 0 and 1, an (X, y) pair or None, not {test!r}.")
    counts = np.unique(np.asarray(y), return_counts=True)[1]
    evenly = classes and counts.min() > 1 and min(test, 1 - test) * len(y) >= len(counts)
    return train_test_split(X, y, test_size=test, random_state=seed, stratify=y if evenly else None)
