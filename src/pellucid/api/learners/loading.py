"""A learner's model file back to an estimator."""

from importlib import import_module
from os import PathLike, fspath
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from pellucid.analysis.learning.model import LearnerModel
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.analysis.model_files.saving import Saved, Wrapping, write_model
from pellucid.api.learners.rows import values_of
from pellucid.api.replay import Explained
from pellucid.errors import InputError


class TableLearner:
    """A model from `pellucid learn --model`. It takes rows as the table had them, and prepares them itself."""

    def __init__(self, model: LearnerModel) -> None:
        self._model, self.notes_ = model, list[str]()
        self.lesson_, self.model_ = model.fitted.lesson, model.model
        self.feature_names_in_ = np.array([feature.name for feature in model.schema.features], object)
        if model.outcome.classes:
            classes = model.outcome.classes
            self.classes_ = np.arange(len(classes)) if model.data.y is None else np.array(classes, object)

    def predict(self, X: Any) -> np.ndarray:
        """`X` is a path, a data frame whose columns are matched by name, rows in the inputs' order, or texts."""
        outputs = self._model.fitted.predict(self._values(X))
        return self.classes_[outputs.argmax(axis=1)] if self._model.outcome.classes else outputs[:, 0]

    def predict_proba(self, X: Any) -> np.ndarray:
        if not self._model.outcome.classes:
            raise InputError("This model predicts a number, so it has no probabilities. Use predict.")
        return self._model.fitted.predict(self._values(X))

    def explain(self, X: Any) -> list[Explained]:
        rows = self._model.preparation.inputs(self._values(X))
        return [Explained(self.lesson_, self.model_, row) for row in rows]

    def save(self, path: str | PathLike[str]) -> None:
        write_model(fspath(path), self._saved())

    def _saved(self) -> Saved:
        return Saved(self._model, notes=tuple(self.notes_))

    def _values(self, X: Any) -> np.ndarray:
        return values_of(self._model.preparation, X)

    def __repr__(self) -> str:
        return f"<TableLearner: {self.lesson_.learner.title}, predicting {self._model.outcome.name}>"


def estimator_type(learner: str, gives_number: bool) -> Any:
    """The public estimator of a learner. Of two, the regressor or the classifier."""
    entry = LEARNERS[learner]
    name = entry.estimators[entry.gives.index("number") if gives_number else 0]
    return getattr(import_module(f"{__package__}.{entry.module}"), name)


def learner_of(model: LearnerModel, wrapping: Wrapping | None) -> Any:
    if wrapping is None:
        return TableLearner(model)
    estimator = estimator_type(model.learner, not model.outcome.classes)().set_params(**wrapping.parameters)
    if not model.texts:
        estimator.n_features_in_ = len(wrapping.columns)
    if wrapping.named:
        estimator.feature_names_in_ = np.array(wrapping.columns, object)
    if is_classifier(estimator):
        estimator.classes_ = wrapping.labels(model.outcome.classes)
    return estimator._adopt(model.fitted.lesson, model.model)
