"""What a model file and `predict` need from a fitted model, and the list of models that offer it."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from pellucid.analysis.learning.model import PARTS, LearnerModel, check_learner
from pellucid.analysis.mapping.export import added_columns
from pellucid.analysis.mapping.forest_map import USUAL
from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.mapping.result import Outcome, Score
from pellucid.analysis.model_files.checks import check_map
from pellucid.data.schema import UNSEEN, Schema


class Model(Protocol):
    @property
    def schema(self) -> Schema: ...

    @property
    def outcome(self) -> Outcome:
        """Of the training rows. A clustering gives its clusters as the classes."""

    @property
    def prediction(self) -> np.ndarray:
        """Per training row, held out where it can be: (rows, classes) probabilities or (rows, 1) values."""

    @property
    def score(self) -> Score | None:
        """None for a model with no true outcome, which is then never validated."""


class Answers(NamedTuple):
    """One entry a row, which must not depend on the other rows."""

    prediction: np.ndarray
    columns: dict[str, np.ndarray]  # what --rows adds; one of them is "prediction"
    unusual: np.ndarray
    copies: np.ndarray  # identical to a training row


class ModelKind(NamedTuple):
    record: type
    check: Callable[[Any], None]  # raises DamagedError unless the record is safe to use
    answer: Callable[[Any, np.ndarray, int], Answers]  # from the model, encoded rows and a thread count
    parts: dict[str, type] = {}  # noqa: RUF012 (further records that it holds, by their names in a file)


def _map_answers(model: MapModel, values: np.ndarray, threads: int) -> Answers:
    prediction, placed = model.arrays.predict(values, threads), model.arrays.place(values, threads)
    added = added_columns(model, placed.position, model.hierarchy.lift(placed.finest), prediction)
    columns = {name: np.asarray(cells) for name, cells in added.items()}
    return Answers(prediction, columns, placed.oddity != USUAL, model.arrays.memory.twins(values) >= 0)


def _learner_answers(model: LearnerModel, values: np.ndarray, _threads: int) -> Answers:
    prediction, classes = model.fitted.predict(values), model.outcome.classes
    said = np.array(classes, object)[prediction.argmax(axis=1)] if classes else prediction[:, 0]
    columns = {"prediction": said} | {f"p_{name}": prediction[:, at] for at, name in enumerate(classes)}
    categories = [feature.kind == "category" for feature in model.schema.features]
    unusual = np.zeros(len(values), bool) if model.texts else (values[:, categories] == UNSEEN).any(axis=1)
    return Answers(prediction, columns, unusual, model.copies(values))


# The keys are written in users' files, so they never change.
MODELS = {
    "map": ModelKind(MapModel, check_map, _map_answers),
    "learner": ModelKind(LearnerModel, check_learner, _learner_answers, PARTS),
}


def kind_of(model: object) -> ModelKind | None:
    return next((kind for kind in MODELS.values() if type(model) is kind.record), None)
