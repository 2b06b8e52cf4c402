"""The map as scikit-learn estimators."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
)

from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.mapping.result import Outcome
from pellucid.analysis.mapping.settings import MapSettings
from pellucid.analysis.model_files.saving import Wrapping
from pellucid.analysis.study.outcome import MOST_CLASSES, default_event
from pellucid.api.mapping.base import PARAMETERS, ForestMapEstimator
from pellucid.errors import InputError


@dataclass(eq=False, repr=False)
class ForestMapClassifier(ClassifierMixin, ForestMapEstimator):
    """A forest that predicts classes, maps its rows, finds their subgroups and explains itself.

    Numbers, categories and missing values need no preparation, and a data frame's ids and free text are left
    out. Every setting that is None adapts to the table. `bootstrap=False` draws bags without replacement.
    `class_weight` guides the splits and `predict`; probabilities always keep the table's own prevalence.
    A row identical to a training row is answered only by the trees that never saw it.

    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = ForestMapClassifier(random_state=0).fit(X, y)
    >>> model.embedding_.shape, model.predict(X[:1]).tolist()
    ((150, 2), [0])
    """

    _: KW_ONLY
    class_weight: Any = None

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._prediction(X)

    def predict(self, X: Any) -> np.ndarray:
        probabilities = self._prediction(X)
        return self.classes_[self.model_.decide(probabilities)]

    def _outcome(self, y: np.ndarray, name: str) -> Outcome:
        check_classification_targets(y)
        self.classes_, places = np.unique(y, return_inverse=True)
        classes = [str(label) for label in self.classes_]
        if not 2 <= len(classes) <= MOST_CLASSES:
            raise InputError(
                f"A map needs from 2 to {MOST_CLASSES} classes, and y has {len(classes)} class(es)."
            )
        return Outcome(name, tuple(classes), default_event(classes, places), places.astype(float))

    def _settings(self) -> MapSettings:
        settings = super()._settings()
        if not isinstance(settings.class_weight, Mapping):
            return settings
        # 1, 1.0 and True are one label, though they are spelled differently.
        spellings = {label: str(label) for label in self.classes_}
        weights = {spellings.get(label, label): weight for label, weight in settings.class_weight.items()}
        return replace(settings, class_weight=weights)

    def _adopt(self, model: MapModel, columns: list[str]) -> Self:
        self.oob_decision_function_ = model.prediction.copy()
        right = model.decide(model.prediction) == model.outcome.values
        self.oob_score_ = float(np.average(right, weights=model.outcome.weights()))
        return super()._adopt(model, columns)


class ForestMapRegressor(RegressorMixin, ForestMapEstimator):
    """`ForestMapClassifier` for an outcome that is a number."""

    def predict(self, X: Any) -> np.ndarray:
        return self._prediction(X)[:, 0]

    def _outcome(self, y: np.ndarray, name: str) -> Outcome:
        return Outcome(
            name, (), None, check_array(y, ensure_2d=False, dtype=np.float64, copy=True, input_name="y")
        )

    def _adopt(self, model: MapModel, columns: list[str]) -> Self:
        self.oob_prediction_, self.oob_score_ = model.prediction[:, 0].copy(), model.score.estimate.value
        return super()._adopt(model, columns)


def estimator_of(
    model: MapModel, wrapping: Wrapping | None = None, notes: Iterable[str] = ()
) -> ForestMapClassifier | ForestMapRegressor:
    """Wrap a model as it was wrapped when it was saved, or else as one that was fitted on a table."""
    settings = model.settings
    estimator = ForestMapClassifier() if model.outcome.classes else ForestMapRegressor()
    given = {
        theirs: getattr(settings, ours) for theirs, ours in PARAMETERS.items() if hasattr(estimator, theirs)
    }
    estimator.set_params(**given, random_state=settings.seed, n_jobs=settings.threads)
    wrapping = wrapping or Wrapping(tuple(feature.name for feature in model.schema.features), named=True)
    estimator.set_params(**wrapping.parameters)
    columns = list(wrapping.columns)
    estimator.n_features_in_, estimator.notes_ = len(columns), list(notes)
    if wrapping.named:
        estimator.feature_names_in_ = np.array(columns, object)
    if model.outcome.classes:
        estimator.classes_ = wrapping.labels(model.outcome.classes)
    return estimator._adopt(model, columns)
