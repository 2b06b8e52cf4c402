"""A regressor's squared error, split by refitting it on many training sets."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils import _safe_indexing

from pellucid.api.evaluation.arrays import indexable
from pellucid.api.evaluation.held_out import name_of
from pellucid.api.figures.figure import Figure
from pellucid.errors import InputError
from pellucid.views.scene import Axis, Bar, Bars, Grid, Line, Lines, Panel
from pellucid.views.wording import number


@dataclass(repr=False, eq=False)
class BiasVariance(Figure):
    """`mse` is `bias2 + variance + noise`. Where the noise is unknown it is None, and `bias2` includes it."""

    bias2: float
    variance: float
    noise: float | None
    mse: float
    predictions: np.ndarray  # (refits, test rows)
    title: str = ""

    def parts(self) -> dict[str, float]:
        if self.noise is None:
            return {"Bias² and noise": self.bias2, "Variance": self.variance, "MSE": self.mse}
        return {"Bias²": self.bias2, "Variance": self.variance, "Noise": self.noise, "MSE": self.mse}

    def panels(self) -> tuple[Panel, ...]:
        bars = tuple(
            Bar(name, x, number(x, 6), style) for style, (name, x) in enumerate(self.parts().items())
        )
        caption = f"Over {len(self.predictions):,} refits. The parts add up to the MSE."
        return (Bars(bars, caption=caption),)


class BiasVarianceCurve(Figure):
    """The split for each value of one setting. `best` is the value with the least MSE."""

    def __init__(self, parameter: str, values: list[Any], splits: list[BiasVariance]) -> None:
        self.parameter, self.values, self.splits, self.title = parameter, values, splits, splits[0].title
        self.bias2, self.variance, self.mse = np.array([(x.bias2, x.variance, x.mse) for x in splits]).T
        self.best = values[int(self.mse.argmin())]

    def panels(self) -> tuple[Panel, ...]:
        names, parts = list(self.splits[0].parts()), np.array([list(x.parts().values()) for x in self.splits])
        numeric = all(isinstance(value, Real) for value in self.values)
        x = np.array(self.values if numeric else range(1, len(self.values) + 1), float)
        order = np.argsort(x)
        lines = tuple(Line(name, x[order], parts[order, style], style) for style, name in enumerate(names))
        rows = tuple(
            (str(value), *(number(x, 4) for x in row)) for value, row in zip(self.values, parts, strict=True)
        )
        caption = f"The MSE is least at {self.parameter} = {self.best}."
        across = Axis(self.parameter if numeric else f"{self.parameter}, by its row in the table")
        return (
            Lines(across, Axis("Squared error"), lines, width="half"),
            Grid(
                (self.parameter, *names), rows, tuple(range(1, len(names) + 1)), caption=caption, width="half"
            ),
        )


def bias_variance(
    estimator: Any, X: Any, y: Any, X_test: Any = None, y_test: Any = None, *, noise: float | None = None,
    refits: int = 200, seed: int = 0,
) -> BiasVariance:  # fmt: skip
    """Split a regressor's error on the test rows.

    For real data, each refit is on a bootstrap sample of the training rows. For generated data, give the
    noiseless truth as `y` and the `noise`'s standard deviation: each refit then gets fresh noise, bias² is
    told apart from noise, and the test rows default to the training rows.
    """
    if is_classifier(estimator):
        raise InputError("The bias-variance split is of squared error. Give a regressor.")
    if refits < 2 or (noise is not None and not 0 <= noise < np.inf):
        raise InputError("Give at least 2 refits, and a noise of 0 or more.")
    if (X_test is None) != (y_test is None) or (X_test is None and noise is None):
        raise InputError("Give X_test and y_test, or else the noiseless truth as y and its noise.")
    X, y = indexable(X, y)
    X_test, truth = (X, y) if X_test is None else indexable(X_test, y_test)
    random, predictions = np.random.RandomState(seed), np.empty((refits, len(truth)))
    for refit in range(refits):
        if noise is None:
            rows = random.randint(0, len(y), len(y))
            model = clone(estimator).fit(_safe_indexing(X, rows), y[rows])
        else:
            model = clone(estimator).fit(X, y + random.normal(0, noise, len(y)))
        predictions[refit] = np.ravel(model.predict(X_test))
    bias2 = float(np.mean((predictions.mean(axis=0) - truth) ** 2))
    variance, floor = float(predictions.var(axis=0).mean()), None if noise is None else noise**2
    title = f"Bias and variance of {name_of(estimator)}"
    return BiasVariance(bias2, variance, floor, bias2 + variance + (floor or 0), predictions, title)


def bias_variance_curve(
    estimator: Any, parameter: str, values: Iterable[Any], *data: Any, **options: Any
) -> BiasVarianceCurve:
    """`bias_variance` for each value of one parameter, on the same training sets."""
    if not (values := list(values)):
        raise InputError(f"Give at least one value of {parameter}.")
    splits = [bias_variance(clone(estimator).set_params(**{parameter: x}), *data, **options) for x in values]
    return BiasVarianceCurve(parameter, values, splits)
