"""Decision regions for any classifier of two columns."""

from copy import copy
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.utils.validation import check_array, check_is_fitted

from pellucid.analysis.learning.regions import RegionGrid, region_grid
from pellucid.api.figures.figure import Figure, Panels
from pellucid.api.learners.knn import KNeighborsClassifier
from pellucid.api.learners.rows import naming_faults
from pellucid.data.names import numbered_names
from pellucid.data.writing import check_outputs, write_atomically
from pellucid.errors import InputError
from pellucid.views.learners.plane import span
from pellucid.views.learning.regions import regions_plot
from pellucid.views.scene import Panel, Scene
lazy from pellucid.render.region_image import region_png

PICTURED_CELLS = 2000
SCALERS = StandardScaler, MinMaxScaler, MaxAbsScaler, RobustScaler  # these keep a tile a rectangle


class DecisionRegions(Figure):
    """`classes[grid[i, j]]` is the prediction at `(x[j], y[i])`, so row 0 of `grid` is the bottom."""

    title = "Decision regions"

    def __init__(
        self,
        regions: RegionGrid,
        columns: tuple[str, ...],
        classes: np.ndarray,
        X: np.ndarray,
        styles: np.ndarray,
    ) -> None:
        self._regions, self._X, self._styles = regions, X, styles
        self.grid, self.x, self.y, self.bounds = regions
        self.columns, self.classes = columns, classes

    def without_samples(self) -> DecisionRegions:
        """The same regions with no rows drawn over them."""
        bare = copy(self)
        bare._X, bare._styles = self._X[:0], self._styles[:0]
        return bare

    def panels(self) -> tuple[Panel, ...]:
        return (
            regions_plot(self._regions, self.columns, tuple(map(str, self.classes)), self._X, self._styles),
        )

    def save_grid(self, path: str | PathLike[str]) -> None:
        """Write a PNG with one pixel for each cell and y upwards, without axes or samples."""
        if Path(path).suffix.lower() != ".png":
            raise InputError(f"Cannot write the grid to {fspath(path)}. End the name in .png.")
        check_outputs([fspath(path)], [])
        write_atomically(fspath(path), region_png(self.grid, len(self.classes)))

    def _pictured(self, row_data: bool) -> Scene:
        """A chart has far fewer pixels than the finest grids, which would take gigabytes to draw."""
        lines, columns = (
            np.linspace(0, side - 1, min(side, PICTURED_CELLS)).round().astype(int)
            for side in self.grid.shape
        )
        coarse = copy(self)
        coarse._regions = self._regions._replace(places=self.grid[np.ix_(lines, columns)])
        return coarse._scene(row_data)

    def _scene(self, row_data: bool) -> Scene:
        shown = self if row_data else self.without_samples()
        return Panels(*shown.panels(), title=self.title)._scene(True)


def decision_regions(
    estimator: Any,
    X: Any,
    y: Any = None,
    *,
    resolution: int | tuple[int, int] = 500,
    bounds: Any = None,
    samples: bool = True,
) -> DecisionRegions:
    """The class that a classifier of two columns predicts across the plane, with the rows drawn on top.

    A fitted estimator is used as it is; of an unfitted one, a copy is fitted to `X` and `y`. `resolution` is
    one side or (width, height), and `bounds` is ((left, right), (bottom, top)).

    >>> decision_regions(KNeighborsClassifier(1), [[0, 0], [0, 1]], ["low", "high"], resolution=2).grid.tolist()
    [[1, 1], [0, 0]]
    """
    with naming_faults(X):
        points = check_array(X, dtype=np.float64)
    if points.shape[1] != 2:
        raise InputError(f"Decision regions need exactly 2 columns, but X has {points.shape[1]}. Choose two.")
    if y is not None and np.shape(y) not in ((len(points),), (len(points), 1)):
        raise InputError(f"y must hold one class for each of the {len(points):,} rows of X.")
    estimator = _fitted(estimator, X, y)
    if not hasattr(estimator, "classes_"):
        raise InputError(
            f"Decision regions need a classifier, and {type(estimator).__name__} has no classes."
        )
    columns = tuple(
        map(str, getattr(X, "columns", getattr(estimator, "feature_names_in_", numbered_names(2))))
    )
    classes = np.asarray(estimator.classes_)
    spans = (span(points[:, 0]), span(points[:, 1])) if bounds is None else bounds
    regions = _regions(estimator, X, columns, spans, resolution)
    styles = np.full(len(points), -1) if y is None else _places(classes, np.ravel(y))
    figure = DecisionRegions(regions, columns, classes, points, styles)
    return figure if samples else figure.without_samples()


def _fitted(estimator: Any, X: Any, y: Any) -> Any:
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        if y is None:
            raise InputError("The estimator is not fitted. Fit it first, or give y.") from None
        return clone(estimator).fit(X, y)
    return estimator


def _regions(estimator: Any, X: Any, columns: tuple[str, ...], spans: Any, resolution: Any) -> RegionGrid:
    fitted_on = tuple(getattr(estimator, "feature_names_in_", ()))
    if fitted_on and sorted(fitted_on) != sorted(columns):
        raise InputError(
            f"The estimator was fitted on {list(fitted_on)}, but X has {list(columns)}. Give it those."
        )
    library = nw.get_native_namespace(nw.from_native(X)) if hasattr(X, "columns") else pl

    def as_fitted(points: np.ndarray) -> Any:
        if not fitted_on:
            return points
        return nw.from_dict(
            {name: points[:, columns.index(name)] for name in fitted_on}, backend=library
        ).to_native()

    def scaled(points: np.ndarray) -> np.ndarray:
        return np.asarray(estimator[:-1].transform(as_fitted(points))) if before else points

    *before, last = [step for _, step in estimator.steps] if isinstance(estimator, Pipeline) else [estimator]
    tiled = type(last) is KNeighborsClassifier and last.n_features_in_ == 2 and fitted_on in ((), columns)
    if tiled and all(type(step) in SCALERS for step in before):
        return region_grid(last.model_, spans, resolution, scaled)
    classes = np.asarray(estimator.classes_)
    return region_grid(
        lambda points: _places(classes, estimator.predict(as_fitted(points))), spans, resolution
    )


def _places(classes: np.ndarray, labels: Any) -> np.ndarray:
    """-1 for a label that the estimator does not know."""
    distinct, inverse = np.unique(np.ravel(labels), return_inverse=True)
    known = {label: place for place, label in enumerate(classes.tolist())}
    return np.array([known.get(label, -1) for label in distinct.tolist()])[inverse]
