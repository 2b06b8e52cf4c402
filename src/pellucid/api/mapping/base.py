"""What the map's classifier and regressor share."""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from os import PathLike, fspath
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
)

from pellucid.analysis.mapping.export import score_dict, subgroup_dict
from pellucid.analysis.mapping.model import MapModel, fit_model
from pellucid.analysis.mapping.notes import notes
from pellucid.analysis.mapping.result import Outcome
from pellucid.analysis.mapping.settings import MapOptions, MapSettings
from pellucid.analysis.model_files.saving import Saved, Wrapping, write_model
from pellucid.api.mapping.explanation import MapExplanation
from pellucid.api.mapping.inputs import check_size, checked, checked_leaves, new_values, study_of
from pellucid.data.table import Table
from pellucid.errors import InputError

# scikit-learn's name for each of the map's settings
PARAMETERS = {
    "forest": "forest",
    "n_estimators": "trees",
    "min_samples_leaf": "leaf_size",
    "max_features": "columns_per_split",
    "bootstrap": "bootstrap",
    "class_weight": "class_weight",
    "in_sample": "in_sample",
    "cut_height": "cut_height",
}


@dataclass(eq=False, repr=False)
class ForestMapEstimator(TransformerMixin, BaseEstimator):
    n_estimators: int | None = None
    _: KW_ONLY
    forest: str = "extra-trees"
    min_samples_leaf: int | None = None
    max_features: float | str | None = None
    bootstrap: bool = False
    in_sample: bool = False
    cut_height: float | None = None
    random_state: Any = None
    n_jobs: int | None = None

    def fit(self, X: Any, y: Any, groups: Any = None, leaves: Any = None) -> Self:
        """`groups` names each row's subject. `leaves` is any forest's (rows, trees) leaf matrix to draw from."""
        # If this fit fails, the last model must not answer with its classes.
        self.__dict__.pop("model_", None)
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        data, name = checked(self, X, reset=True), getattr(y, "name", None)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        leaves = None if leaves is None else checked_leaves(leaves)
        check_consistent_length(data.frame if isinstance(data, Table) else X, y, groups, leaves)
        check_size(data, len(y))
        outcome = self._outcome(y, name if isinstance(name, str) and name else "y")
        options = MapOptions(settings=self._settings())
        study = study_of(data, outcome, options, groups)
        fitted = fit_model(study, options.settings, leaves)
        self.notes_ = notes(fitted, options)
        return self._adopt(fitted.model, list(study.reasons))

    def transform(self, X: Any) -> np.ndarray:
        """Each row's place on the map. A row identical to a training row takes that row's place."""
        values = new_values(self, X)
        return self.model_.arrays.place(values, self._threads()).position

    def predict_subgroup(self, X: Any) -> np.ndarray:
        """Each row's subgroup at the default level, or -1."""
        values = new_values(self, X)
        return self.model_.hierarchy.lift(self.model_.arrays.subgroups(values, self._threads()))

    def explain(self, X: Any) -> list[MapExplanation]:
        """For each row: the training rows behind its prediction, the columns that pushed it, and any oddity."""
        values = new_values(self, X)
        return [MapExplanation(**vars(each)) for each in self.model_.explain(values)]

    def apply(self, X: Any) -> np.ndarray:
        """The (rows, trees) leaf matrix. Leaves are names: compare them only for equality, within a tree."""
        values = new_values(self, X)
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
        return Saved(self.model_, wrapping, tuple(self.notes_))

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
        given = {ours: getattr(self, theirs) for theirs, ours in PARAMETERS.items() if hasattr(self, theirs)}
        return MapSettings(**given, seed=int(seed), threads=self._threads())

    def _prediction(self, X: Any) -> np.ndarray:
        values = new_values(self, X)
        return self.model_.arrays.predict(values, self._threads())
