"""Sides for estimators that have scikit-learn's interface, and so differ only in where they come from."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any

import numpy as np

from benchmarks.case import Measured, Side, Trial
from benchmarks.timing import timed

Data = Callable[[Trial], tuple[Any, Any]]


def fitting(estimator: str, data: Data, judge: Callable[..., Any], **options: Any) -> Side:
    """Times `fit`, and answers with `judge(model, X, y)`. An option may be a function of X."""
    return partial(_fit, estimator, data, judge, options)


def replaying(fit: Side) -> Side:
    """The same fit, with its steps recorded."""
    return partial(fit, record=True)


def _fit(
    estimator: str, data: Data, judge: Callable, options: dict, trial: Trial, record: bool = False
) -> Measured:
    X, y = data(trial)
    model = resolve_name(estimator)(
        **{key: value(X) if callable(value) else value for key, value in options.items()}
    )
    if "random_state" in model.get_params():
        model.set_params(random_state=trial.seed)
    fit = (lambda *given: model.replay(*given).estimator) if record else model.fit
    return timed(lambda: fit(X, y)).judged(lambda fitted: judge(fitted, X, y))


def score(model: Any, X: Any, y: Any) -> float:
    return model.score(X, y)


def blobs(rows: int, columns: int, trial: Trial) -> tuple[np.ndarray, np.ndarray]:
    """Eight groups, which overlap."""
    from sklearn.datasets import make_blobs

    return make_blobs(trial.scaled(rows), columns, centers=8, cluster_std=3, random_state=trial.seed)
