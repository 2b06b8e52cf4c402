"""LOWESS: a weighted line in a moving window, refitted with less trust in outliers (Cleveland, 1979)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.sliding_window import fit_along
from pellucid.algorithms.learners.parts.limits import shaped, whole, within
from pellucid.algorithms.learners.parts.lowess_windows import Window, window_at
from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.replay import frozen, sealed
from pellucid.errors import InputError

STOPS = 16  # steps in one pass
MOST_ROWS_OF_MANY_COLUMNS = 5000


@dataclass(frozen=True)
class Settings:
    frac: float = 2 / 3
    it: int = 3
    delta: float = 0.0

    def __post_init__(self) -> None:
        within("frac", self.frac, 0, 1, "(]")
        whole("it", self.it, 0)
        within("delta", self.delta, 0)


class Evidence(NamedTuple):
    windows: tuple[Window, ...]  # two, where `delta` interpolates
    rows: np.ndarray  # places among the training rows
    shares: np.ndarray  # the prediction is the sum of shares × outcomes
    outcomes: np.ndarray
    prediction: float


class Model(NamedTuple):
    X: np.ndarray  # sorted by the first column
    y: np.ndarray
    order: np.ndarray  # each sorted row's place among the training rows
    trust: np.ndarray  # robustness weights
    size: int  # rows in a window
    anchors: np.ndarray  # the rows at which a line is fitted
    fitted: np.ndarray  # at the anchors
    interpolates: bool

    def window(self, point: np.ndarray) -> Window:
        return window_at(self.X, self.y, self.trust, self.size, point)

    def fit_at(self, points: np.ndarray) -> np.ndarray:
        """`points` are sorted, like `X`."""
        if self.X.shape[1] > 1:
            return np.array([self.window(point).value for point in points])
        fitted = np.empty(len(points))
        fit_along(self.X[:, 0], self.y, self.trust, self.size, np.ascontiguousarray(points[:, 0]), fitted)
        return fitted

    def training_fit(self) -> np.ndarray:
        x = self.X[:, 0]
        return np.interp(x, x[self.anchors], self.fitted) if self.X.shape[1] == 1 else self.fitted

    def predict(self, X: np.ndarray) -> np.ndarray:
        if X.shape[1] > 1:
            return self.fit_at(X)[:, None]
        x, known = X[:, 0], self.X[self.anchors, 0]
        values = np.interp(x, known, self.fitted)
        if self.interpolates:
            new = (x < known[0]) | (x > known[-1])
        else:
            new = known.take(known.searchsorted(x), mode="clip") != x
        if new.any():
            points, places = np.unique(x[new], return_inverse=True)
            values[new] = self.fit_at(points[:, None])[places]
        return values[:, None]

    def explain(self, row: np.ndarray) -> Evidence:
        known, parts = self.X[self.anchors, 0], [(row, 1.0)]
        if self.interpolates and known[0] < row[0] < known[-1] and row[0] not in known:
            after = known.searchsorted(row[0])
            along = (row[0] - known[after - 1]) / (known[after] - known[after - 1])
            parts = [(known[after - 1, None], 1 - along), (known[after, None], along)]
        windows, shares = tuple(self.window(point) for point, _ in parts), np.zeros(len(self.y))
        for window, (_, part) in zip(windows, parts, strict=True):
            shares[window.rows] += part * window.shares
        rows = np.flatnonzero(shares)
        return Evidence(
            windows, self.order[rows], shares[rows], self.y[rows], float(self.predict(row[None])[0, 0])
        )

    def check(self, columns: int) -> None:
        rows, anchors = self.y.size, self.anchors.size
        shaped(self.X, rows, columns)
        shaped(self.y, rows)
        shaped(self.trust, rows)
        shaped(self.order, rows, kind="i")
        shaped(self.anchors, anchors, kind="i")
        shaped(self.fitted, anchors)
        places = np.append(self.order, self.anchors)
        if not (anchors and 1 <= self.size <= rows and places.min() >= 0 and places.max() < rows):
            raise ValueError("the window does not fit the rows")
        if (np.diff(self.X[:, 0]) < 0).any() or self.trust.min() < 0:
            raise ValueError("the rows are out of order, or have negative weights")


class Step(NamedTuple):
    sweep: int  # 0 for the first fit, then each robustness pass
    fitted: np.ndarray  # at the anchors passed so far; empty when the rows have just been reweighted
    cutoff: float  # six times the last sweep's median absolute residual
    smoother: Model  # with this sweep's trust, and the last sweep's fit


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    assert data.y is not None
    rows, columns = data.X.shape
    if columns > 1 and (settings.delta or rows > MOST_ROWS_OF_MANY_COLUMNS):
        raise InputError(
            f"With {columns} columns LOWESS takes at most {MOST_ROWS_OF_MANY_COLUMNS:,} rows, and no delta. "
            "Give it one column."
        )
    order = data.X[:, 0].argsort()
    if not np.diff(data.X[order, 0]).all():  # a slower sort, so that the order of tied rows cannot matter
        order = np.lexsort((data.y, data.X[:, 0]))
    X, size = data.X[order], min(max(int(settings.frac * rows + 1e-7), 2), rows)
    anchors = _anchors(X[:, 0], settings.delta) if columns == 1 else np.arange(rows)
    y = data.y[order].astype(np.float64)
    X, y, order, trust, anchors, fitted = map(frozen, (X, y, order, np.ones(rows), anchors, np.zeros(0)))
    return _smooth(Model(X, y, order, trust, size, anchors, fitted, bool(settings.delta)), settings)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    return last.smoother._replace(fitted=last.fitted)


def _smooth(model: Model, settings: Settings) -> Iterator[Step]:
    points, cutoff = model.X[model.anchors], 0.0
    for sweep in range(settings.it + 1):
        fitted = np.empty(len(points))
        for block in blocks(len(points), -(-len(points) // STOPS)):
            fitted[block] = model.fit_at(points[block])
            yield Step(sweep, sealed(fitted[: block.stop]), cutoff, model)
        if sweep == settings.it:
            return
        misses = abs(model.y - model._replace(fitted=fitted).training_fit())
        cutoff = 6 * float(np.median(misses))
        if cutoff <= 1e-7 * misses.mean() + 1e-13 * abs(model.y).mean():
            return  # most rows are fitted exactly, so there is no scale to judge the rest by
        trust = (1 - np.minimum(misses / cutoff, 1) ** 2) ** 2
        model = model._replace(trust=frozen(trust), fitted=frozen(fitted))
        yield Step(sweep + 1, frozen(fitted[:0]), cutoff, model)


def _anchors(x: np.ndarray, delta: float) -> np.ndarray:
    """One row for each distinct x, skipping as far as `delta` allows."""
    first = np.flatnonzero(np.append(True, x[1:] != x[:-1]))
    distinct = x[first]
    if not delta:
        return first
    reach, chosen = distinct.searchsorted(distinct + delta, side="right") - 1, [0]
    while chosen[-1] < len(distinct) - 1:
        chosen.append(max(reach[chosen[-1]], chosen[-1] + 1))
    return first[chosen]
