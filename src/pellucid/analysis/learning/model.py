"""A fitted learner as a model file holds it, and as `pellucid predict` uses it."""

from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Any, get_args, get_type_hints

import numpy as np

from pellucid.algorithms.copies import fingerprints
from pellucid.algorithms.learners import Data
from pellucid.analysis.learning.fitted import Fitted
from pellucid.analysis.learning.lesson import Lesson, Names
from pellucid.analysis.learning.preparation import Preparation, Scaling, Treatment
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.analysis.mapping.result import Outcome, Score
from pellucid.analysis.model_files.checks import FINITE, POSITIVE, check_array, check_outcome
from pellucid.analysis.model_files.records import DamagedError, NewerError, require
from pellucid.data.schema import Schema

PARTS: dict[str, type] = {
    "preparation": Preparation, "treatment": Treatment, "scaling": Scaling, "names": Names, "data": Data,
}  # fmt: skip


@dataclass(frozen=True)
class LearnerModel:
    learner: str
    settings: dict[str, Any]
    preparation: Preparation
    model: Any  # the algorithm's own record
    data: Data  # the prepared training rows, which explanations draw; X is empty if they are `texts`
    texts: tuple[str, ...]
    outcome: Outcome  # a clustering's classes are its clusters
    prediction: np.ndarray  # cross-validated, if there is a `score`
    score: Score | None = None

    @property
    def schema(self) -> Schema:
        return self.preparation.schema

    @cached_property
    def fitted(self) -> Fitted:
        learner, preparation = LEARNERS[self.learner], self.preparation
        data = self.data._replace(X=np.array(self.texts, object)) if self.texts else self.data
        lesson = Lesson(learner, learner.algorithm.Settings(**self.settings), data, preparation.names)
        return Fitted(preparation, lesson, self.model)

    def copies(self, values: np.ndarray) -> np.ndarray:
        """Which rows equal a training row, once prepared."""
        if self.texts:
            return np.array(list(map(set(self.texts).__contains__, values)), bool)
        return np.isin(fingerprints(self.preparation.inputs(values)), fingerprints(self.data.X))


def records_of(learner: str) -> dict[str, type]:
    """The kinds of record in one learner's model, found from the hints of what its `finish` returns."""
    if learner not in LEARNERS:
        raise NewerError(f"the learner {learner[:40]!r}")
    found: dict[str, type] = {}
    waiting = [_model_type(learner)]
    while waiting:
        hint = waiting.pop()
        waiting += get_args(hint)
        if (is_dataclass(hint) or hasattr(hint, "_fields")) and hint not in found.values():
            found[f"{learner}/{hint.__name__}"] = hint
            waiting += get_type_hints(hint).values()
    return found


def _model_type(learner: str) -> Any:
    return get_type_hints(LEARNERS[learner].algorithm.finish)["return"]


def check_learner(saved: LearnerModel) -> None:
    learner, preparation, outcome = LEARNERS[saved.learner], saved.preparation, saved.outcome
    names, columns = preparation.names, len(preparation.names.columns)
    require(isinstance(saved.model, _model_type(saved.learner)), "its model is another learner's")
    require(preparation.takes == learner.takes, "its preparation is another learner's")
    _check_preparation(preparation)
    rows = _check_data(saved)
    try:
        saved.model.check(columns)
        outputs = saved.fitted.model.predict(saved.fitted.lesson.data.X[:1]).shape[1]
    except (ValueError, TypeError) as error:
        raise DamagedError(f"its model is inconsistent ({error})") from None
    require(outputs == (len(outcome.classes) or 1), "its model and its classes do not agree")
    require(names.classes == (() if "clusters" in learner.gives else outcome.classes), "its classes differ")
    check_array("the outcome", outcome.values, float, (rows,), FINITE)
    check_array("the predictions", saved.prediction, float, (rows, outputs))
    if saved.score or outcome.positive is not None:
        check_outcome(outcome)


def _check_preparation(preparation: Preparation) -> None:
    features, treatments, names = preparation.schema.features, preparation.treatments, preparation.names
    scalings = np.array([preparation.target, *(each.scaling for each in treatments)], float)
    check_array("a centre", scalings[:, 0], float, (None,), FINITE)
    check_array("a spread", scalings[:, 1], float, (None,), POSITIVE)
    require(all(0 <= place < len(names.columns) for place in names.shown), "it draws an unknown column")
    if preparation.takes == "text":
        require(len(features) == len(names.columns) == 1 and not treatments, "it has no one column of text")
        return
    require(len(treatments) == len(features), "its columns and their preparation do not agree")
    for each in treatments:
        check_array("a level", np.array([each.fill, *each.known], float), float, (None,), FINITE)
        fits = len(each.labels) == len(each.known) + (each.how == "bins") and (
            each.known or each.how == "number"
        )
        suits = (each.how in ("levels", "bins")) == (preparation.takes == "categories")
        require(fits and suits, "a column is to be prepared in an impossible way")
    require(sum(len(each.names("")) for each in treatments) == len(names.columns), "its inputs do not add up")
    levels = tuple(each.labels for each in treatments) if preparation.takes == "categories" else ()
    require(names.levels == levels, "its levels do not agree")


def _check_data(saved: LearnerModel) -> int:
    data, names, takes = saved.data, saved.preparation.names, saved.preparation.takes
    require(bool(saved.texts) == (takes == "text"), "its training rows are of the wrong kind")
    kind = float if takes == "numbers" else data.X.dtype
    rows = len(saved.texts) or check_array(
        "the training rows", data.X, kind, (None, len(names.columns)), FINITE
    )
    require(rows and data.levels == tuple(map(len, names.levels)), "its training rows do not fit its columns")
    if takes == "categories":
        inside = data.X.dtype.kind == "i" and ((data.X >= -1) & (np.array(data.levels) > data.X)).all()
        require(inside, "a training row has an unknown level")
    require(data.classes == len(names.classes) and data.positive in (None, 0, 1), "its classes do not agree")
    require((data.y is None) == ("clusters" in LEARNERS[saved.learner].gives), "its target is missing")
    if data.y is not None:
        span = (0, data.classes - 1) if data.classes else FINITE
        check_array("the target", data.y, np.int64 if data.classes else float, (rows,), span)
    if data.weights is not None:
        check_array("the weights", data.weights, float, (rows,), (0, FINITE[1]))
    return rows
