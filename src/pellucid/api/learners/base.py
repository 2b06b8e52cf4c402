"""What every learner's estimator shares: checking input, fitting, replaying and explaining."""

import math
from copy import deepcopy
from dataclasses import fields
from functools import lru_cache
from numbers import Integral
from os import PathLike, fspath
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier, is_regressor
from sklearn.utils import check_array, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pellucid.algorithms.learners import Data
from pellucid.analysis.learning.lesson import Lesson, Names
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.analysis.study.outcome import default_event
from pellucid.api.learners.rows import as_columns, naming_faults, one_row
from pellucid.api.replay import Explained, Replay
from pellucid.data.frames import is_missing
from pellucid.data.names import find_name, numbered_names
lazy from pellucid.analysis.learning.saving import plain, unprepared
lazy from pellucid.analysis.model_files.saving import Saved, Wrapping, write_model


@lru_cache(maxsize=4)
def _numbered(columns: int) -> tuple[str, ...]:
    return tuple(numbered_names(columns))


def _is_plain(array: Any, dimensions: int) -> bool:
    """Such an array of finite numbers can skip scikit-learn's checks, which take longer than a small fit."""
    if type(array) is not np.ndarray or array.ndim != dimensions or array.dtype.kind not in "fiub":
        return False
    flat = array.ravel("K")
    return bool(array.size and (array.dtype.kind != "f" or math.isfinite(np.vdot(flat, flat))))


def _classes(y: np.ndarray) -> np.ndarray:
    """A few whole numbers or strings are plainly classes. scikit-learn judges the rest, which is slower."""
    if y.dtype.kind in "biuU" and 2 * len(classes := np.unique(y)) <= len(y):
        return classes
    check_classification_targets(y)
    return np.unique(y)


class LearnerEstimator(BaseEstimator):
    """Parameters that share a name with the algorithm's settings are passed on to it."""

    _learner: ClassVar[str]

    def fit(self, X: Any, y: Any = None) -> Self:
        self.__dict__.pop("model_", None)
        lesson = self._lesson(X, y)
        return self._adopt(lesson, lesson.fit())

    def replay(self, X: Any, y: Any = None, columns: Any = ()) -> Replay:
        """The fit's steps, to index, print, save or scrub through, drawn on two `columns` if given.

        This estimator is left as it was; the replay's `estimator` is a fitted copy.
        """
        twin = self._unfitted()
        run = twin._lesson(X, y, columns).replay()
        return Replay(run, twin._adopt(run.lesson, run.model))

    def explain(self, X: Any) -> list[Explained]:
        """For each row, the evidence that its prediction was read from."""
        return [Explained(self.lesson_, self.model_, row) for row in self._rows(X)]

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file for `pellucid.load` and `pellucid predict`. It holds the training rows."""
        write_model(fspath(path), self._saved())

    def _unfitted(self) -> Self:
        """As scikit-learn's `clone`, which takes a quarter as long as a small fit."""
        twin = object.__new__(type(self))
        twin.__dict__ = {name: deepcopy(held) for name, held in vars(self).items() if name[-1] != "_"}
        return twin

    def _saved(self) -> Any:
        check_is_fitted(self)
        model = unprepared(self.lesson_, self.model_)
        parameters = {name: plain(value) for name, value in self.get_params().items()}
        if isinstance(parameters.get("random_state"), np.random.RandomState):
            parameters["random_state"] = model.settings["random_state"]  # the seed that was drawn from it
        labels = self.classes_.dtype.str if is_classifier(self) else "|O"
        named = hasattr(self, "feature_names_in_")
        return Saved(model, Wrapping(self.lesson_.names.columns, named, labels, parameters))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        """Subclasses add scikit-learn's attributes here."""
        self.lesson_, self.model_ = lesson, model
        return self

    def _training_rows(self, X: Any, y: Any) -> tuple[np.ndarray, Any, tuple[tuple[str, ...], ...]]:
        """The checked X and y, and each column's levels. Learners of categories or text replace this."""
        supervised = isinstance(self, ClassifierMixin | RegressorMixin)
        if _is_plain(X, 2) and (not supervised or (_is_plain(y, 1) and len(X) == len(y))):
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = X.shape[1]
            return np.ascontiguousarray(X, np.float64), y if supervised else None, ()
        X, y = as_columns(X), y if supervised else None
        with naming_faults(X, y, is_regressor(self)):
            if not supervised:
                return validate_data(self, X, dtype=np.float64, order="C"), None, ()
            X, y = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=is_regressor(self))
            if y.dtype.kind in "OU":  # scikit-learn lets None through, and text in an array of strings
                y = y.astype(np.float64) if is_regressor(self) else y
                if any(map(is_missing, set(y.tolist()))):
                    raise ValueError("y contains NaN.")
            return X, y, ()

    def _rows(self, X: Any) -> np.ndarray:
        """New rows, or just one. A data frame's columns are matched by name."""
        unnamed = hasattr(self, "model_") and not hasattr(self, "feature_names_in_")
        if unnamed and _is_plain(X, 2) and X.shape[1] == self.n_features_in_:
            return np.ascontiguousarray(X, np.float64)
        check_is_fitted(self)
        if row := one_row(X, self.lesson_.names.columns):
            with naming_faults([row]):
                return check_array([row], dtype=np.float64)
        X = self._in_order(as_columns(X))
        with naming_faults(X):
            return validate_data(self, X, reset=False, dtype=np.float64, order="C")

    def _in_order(self, X: Any) -> Any:
        wanted = list(getattr(self, "feature_names_in_", ()))
        return X[wanted] if wanted and sorted(map(str, getattr(X, "columns", ()))) == sorted(wanted) else X

    def _outputs(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.model_.predict(rows)

    def _settings(self) -> Any:
        settings = LEARNERS[self._learner].algorithm.Settings
        given = {
            field.name: getattr(self, field.name) for field in fields(settings) if hasattr(self, field.name)
        }
        if not isinstance(seed := given.get("random_state", 0), Integral):
            given["random_state"] = int(check_random_state(seed).randint(2**31 - 1))
        return settings(**given)

    def _lesson(self, X: Any, y: Any, shown: Any = ()) -> Lesson:
        settings, target = self._settings(), getattr(y, "name", None) or "y"
        heading = getattr(X, "columns", [getattr(X, "name", None)])
        X, y, levels = self._training_rows(X, y)
        columns = tuple(getattr(self, "feature_names_in_", ())) or _numbered(X.shape[1] if X.ndim == 2 else 1)
        if X.ndim == 1 and isinstance(heading[0], str) and heading[0]:  # a named column of texts
            columns = (heading[0],)
        classes, positive = [], None
        if is_classifier(self):
            self.classes_ = _classes(y)
            y = np.searchsorted(self.classes_, y)  # quicker than sorting the rows
            classes = [str(label) for label in self.classes_]
            positive = default_event(classes, y)
        elif y is not None:
            y = y.astype(np.float64)
        places = [
            x if isinstance(x, Integral) else columns.index(find_name(x, columns, "The column"))
            for x in shown
        ]
        data = Data(X, y, len(classes), positive, tuple(map(len, levels)))
        names = Names(columns, levels, str(target), tuple(classes), shown=tuple(map(int, places)))
        return Lesson(LEARNERS[self._learner], settings, data, names)


class LearnerClassifier(ClassifierMixin, LearnerEstimator):
    def predict_proba(self, X: Any) -> np.ndarray:
        return self._outputs(X)

    def predict(self, X: Any) -> np.ndarray:
        places = self._outputs(X).argmax(axis=1)
        return self.classes_[places]


class LearnerRegressor(RegressorMixin, LearnerEstimator):
    def predict(self, X: Any) -> np.ndarray:
        return self._outputs(X)[:, 0]
