"""The map as scikit-learn estimators."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from os import PathLike, fspath
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from pellucid.algorithms.values import SparseValues, Values
from pellucid.analysis.mapping.export import score_dict, subgroup_dict
from pellucid.analysis.mapping.model import MapModel, fit_model
from pellucid.analysis.mapping.notes import notes
from pellucid.analysis.mapping.result import Outcome
from pellucid.analysis.mapping.settings import MapOptions, MapSettings
from pellucid.analysis.model_files.saving import Saved, Wrapping, write_model
from pellucid.analysis.study.outcome import MOST_CLASSES, default_event
from pellucid.analysis.study.preparing import Study, named_subjects, prepare_study
from pellucid.api.mapping.explanation import MapExplanation
from pellucid.data.frames import as_table
from pellucid.data.names import numbered_names
from pellucid.data.schema import Feature, Schema
from pellucid.data.table import Table
from pellucid.errors import InputError

FEWEST_ROWS = 10
MOST_SPARSE_CELLS = 4_000_000_000  # the forest keeps a byte for each, zero or not
# scikit-learn's name for each of the map's settings
_PARAMETERS = {
    "forest": "forest",
    "n_estimators": "trees",
    "min_samples_leaf": "leaf_size",
    "max_features": "columns_per_split",
    "bootstrap": "bootstrap",
    "class_weight": "class_weight",
    "in_sample": "in_sample",
    "cut_height": "cut_height",
}


class _ForestMap(TransformerMixin, BaseEstimator):
    def __init__(
        self,
        n_estimators: int | None = None,
        *,
        forest: str = "extra-trees",
        min_samples_leaf: int | None = None,
        max_features: float | str | None = None,
        bootstrap: bool = False,
        in_sample: bool = False,
        cut_height: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.forest = forest
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.in_sample = in_sample
        self.cut_height = cut_height
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, groups: Any = None, leaves: Any = None) -> Self:
        """`groups` names each row's subject. `leaves` is any forest's (rows, trees) leaf matrix to draw from."""
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        data, name = self._checked(X, reset=True), getattr(y, "name", None)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        leaves = None if leaves is None else np.asarray(leaves, float)
        check_consistent_length(data.frame if isinstance(data, Table) else X, y, groups, leaves)
        if len(y) < FEWEST_ROWS:
            raise InputError(
                f"A map needs at least {FEWEST_ROWS} rows, and got {len(y)} sample{'s' * (len(y) > 1)}."
            )
        if isinstance(data, SparseValues) and len(y) * data.shape[1] > MOST_SPARSE_CELLS:
            raise InputError(
                f"A map keeps a byte for each cell, zero or not, and takes up to {MOST_SPARSE_CELLS:,}. "
                f"X is {len(y):,} × {data.shape[1]:,}: drop its emptiest columns, or fit on a sample of rows."
            )
        outcome = self._outcome(y, name if isinstance(name, str) and name else "y")
        options = MapOptions(settings=self._settings())
        study: Study[Any]
        if isinstance(data, Table):
            study = prepare_study(data, outcome, options)
        else:
            names = numbered_names(data.shape[1])
            study = Study(
                Schema(tuple(Feature(name, "number") for name in names)), data, outcome, dict.fromkeys(names)
            )
        if groups is not None:
            subjects = named_subjects(as_table(np.asarray(groups).reshape(-1, 1), "groups"), outcome, "c1")
            study = study._replace(subjects=subjects._replace(column="groups"))
        fitted = fit_model(study, options.settings, leaves)
        self.notes_ = notes(fitted, options)
        return self._adopt(fitted.model, list(study.reasons))

    def transform(self, X: Any) -> np.ndarray:
        """Each row's place on the map. A row identical to a training row takes that row's place."""
        values = self._values(X)
        return self.model_.arrays.place(values, self._threads()).position

    def predict_subgroup(self, X: Any) -> np.ndarray:
        """Each row's subgroup at the default level, or -1."""
        values = self._values(X)
        return self.model_.hierarchy.lift(self.model_.arrays.subgroups(values, self._threads()))

    def explain(self, X: Any) -> list[MapExplanation]:
        """For each row: the training rows behind its prediction, the columns that pushed it, and any oddity."""
        values = self._values(X)
        return [MapExplanation(**vars(each)) for each in self.model_.explain(values)]

    def apply(self, X: Any) -> np.ndarray:
        """The (rows, trees) leaf matrix. Leaves are names: compare them only for equality, within a tree."""
        values = self._values(X)
        return self.model_.arrays.leaves(values, np.full(len(values), -1)).astype(int)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file for `pellucid.load` and `pellucid predict`. It holds training rows."""
        write_model(fspath(path), self._saved())

    def _saved(self) -> Saved:
        check_is_fitted(self)
        parameters = self.get_params()
        if isinstance(self.random_state, np.random.RandomState):  # the seed drawn from it gives the same fit
            parameters["random_state"] = self.model_.settings.seed
        label_type = self.classes_.dtype.str if self.model_.outcome.classes else "|O"
        wrapping = Wrapping(tuple(self.columns_), hasattr(self, "feature_names_in_"), label_type, parameters)
        return Saved(self.model_, wrapping, tuple(getattr(self, "notes_", ())))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(["map_x", "map_y"], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def _outcome(self, y: np.ndarray, name: str) -> Outcome:
        raise NotImplementedError

    def _adopt(self, model: MapModel, columns: list[str]) -> Self:
        hierarchy = model.hierarchy
        importance = dict(zip((f.name for f in model.schema.features), model.importance, strict=True))
        self.model_, self.columns_ = model, columns
        self.embedding_ = model.position.copy()
        self.subgroups_ = hierarchy.labels()
        self.subgroup_details_ = [
            subgroup_dict(hierarchy.subgroups[number]) for number in hierarchy.default_ids()
        ]
        self.signal_, self.score_ = model.signal, score_dict(model.score)
        self.feature_importances_ = np.array([importance.get(name, 0.0) for name in columns])
        return self

    def _threads(self) -> int:
        return int(effective_n_jobs(self.n_jobs))

    def _settings(self) -> MapSettings:
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        given = {ours: getattr(self, theirs) for theirs, ours in _PARAMETERS.items() if hasattr(self, theirs)}
        return MapSettings(**given, seed=int(seed), threads=self._threads())

    def _checked(self, X: Any, reset: bool) -> Table | Values:
        """Data frames and arrays with text go through the same typing as a file."""
        if hasattr(X, "columns"):
            if reset:
                validate_data(self, X, skip_check_array=True)
            return as_table(X, "X")
        array = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False, accept_sparse="csr")
        if issparse(array):
            return SparseValues(array)
        if array.dtype.kind not in "biuf":
            return as_table(array if isinstance(X, np.ndarray) else np.array(X, dtype=object), "X")
        return np.require(array, np.float64, ["C", "W"])

    def _values(self, X: Any) -> Values:
        """Columns match by name if the model and the rows both have names, and otherwise by place."""
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        schema, named = self.model_.schema, hasattr(self, "feature_names_in_")
        if hasattr(X, "columns"):
            return schema.encode_frame(X, "X", None if named else self._by_place(len(X.columns)))
        # scikit-learn's checks take longer than one row's answer.
        plain = type(X) is np.ndarray and X.dtype == float and X.shape[1:] == (len(self.columns_),) and X.size
        data = (
            np.require(X, requirements=["C", "W"]) if plain and not named else self._checked(X, reset=False)
        )
        if isinstance(data, Table):
            return schema.encode_frame(data.cells, "X", self._by_place(len(data.columns)))
        if schema.all_numbers and len(schema.features) == data.shape[1]:
            return data
        return schema.encode_frame(data[:], "X", self._by_place(data.shape[1]))

    def _by_place(self, width: int) -> list[str]:
        if width != len(self.columns_):
            raise InputError(
                f"X has {width} features, but {type(self).__name__} "
                f"is expecting {len(self.columns_)} features as input."
            )
        return self.columns_

    def _prediction(self, X: Any) -> np.ndarray:
        values = self._values(X)
        return self.model_.arrays.predict(values, self._threads())


class ForestMapClassifier(ClassifierMixin, _ForestMap):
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

    def __init__(
        self,
        n_estimators: int | None = None,
        *,
        forest: str = "extra-trees",
        min_samples_leaf: int | None = None,
        max_features: float | str | None = None,
        bootstrap: bool = False,
        class_weight: Any = None,
        in_sample: bool = False,
        cut_height: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            n_estimators, forest=forest, min_samples_leaf=min_samples_leaf, max_features=max_features,
            bootstrap=bootstrap, in_sample=in_sample, cut_height=cut_height, random_state=random_state, n_jobs=n_jobs,
        )  # fmt: skip
        self.class_weight = class_weight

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


class ForestMapRegressor(RegressorMixin, _ForestMap):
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
    model: MapModel, wrapping: Wrapping | None = None
) -> ForestMapClassifier | ForestMapRegressor:
    """Wrap a model as it was wrapped when it was saved, or else as one that was fitted on a table."""
    settings = model.settings
    estimator = ForestMapClassifier() if model.outcome.classes else ForestMapRegressor()
    given = {
        theirs: getattr(settings, ours) for theirs, ours in _PARAMETERS.items() if hasattr(estimator, theirs)
    }
    estimator.set_params(**given, random_state=settings.seed, n_jobs=settings.threads)
    wrapping = wrapping or Wrapping(tuple(feature.name for feature in model.schema.features), named=True)
    estimator.set_params(**wrapping.parameters)
    columns = list(wrapping.columns)
    estimator.n_features_in_ = len(columns)
    if wrapping.named:
        estimator.feature_names_in_ = np.array(columns, object)
    if model.outcome.classes:
        estimator.classes_ = wrapping.labels(model.outcome.classes)
    return estimator._adopt(model, columns)
