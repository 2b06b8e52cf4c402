"""`learn`: a lesson on a table as it comes."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from os import PathLike, fspath
from typing import Any

import numpy as np
import polars as pl

from pellucid.analysis.learning import job
from pellucid.analysis.learning.preparation import Recipe
from pellucid.analysis.learning.problem import Question, pose
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.analysis.learning.saving import saved_lesson
from pellucid.analysis.mapping.result import Outcome
from pellucid.analysis.model_files.saving import write_model
from pellucid.api.figures.figure import Figure, Panels
from pellucid.api.learners.keywords import naming_keywords
from pellucid.api.learners.rows import values_of
from pellucid.api.replay import Replay, Step
from pellucid.api.report import Report, path_of
from pellucid.api.tables import names, table_from
from pellucid.data.table import Table
from pellucid.data.writing import check_outputs
from pellucid.errors import InputError
from pellucid.render.terminal import scene_text
from pellucid.views.learning.export import learned_dict
from pellucid.views.learning.report import case_panels, learned_scene
from pellucid.views.scene import Scene


class Learning(Report):
    """A learner's preparation, steps and test. It prints, shows itself in a notebook, and indexes by step."""

    def __init__(self, learned: job.Learned, source: str | None = None) -> None:
        self._learned, self._source = learned, source

    def predict(self, X: Any) -> np.ndarray:
        """The last step's answers for rows as the table had them: a frame, or one row as a dictionary or list."""
        outputs, outcome = self._outputs(X), self._learned.problem.outcome
        if outcome and not outcome.classes:
            return outputs[:, 0]
        places = outputs.argmax(axis=1)
        return _labels(self._learned.problem.table, outcome)[places] if outcome else places

    def predict_proba(self, X: Any) -> np.ndarray:
        """A column for each class, in sorted order, or for each cluster."""
        if (outcome := self._learned.problem.outcome) and not outcome.classes:
            raise InputError("This learner predicts a number, so it has no probabilities. Use predict.")
        return self._outputs(X)

    def explain(self, X: Any) -> list[Figure]:
        """For each row, the last step's answer and the evidence for it."""
        fitted = self._learned.fitted
        values = values_of(fitted.preparation, X)
        title = f"{fitted.lesson.learner.title}: one prediction"
        cases = (job.Case("", row, fitted.predict(row)[0]) for row in values[:, None])
        return [Panels(*case_panels(self._learned, case), title=title) for case in cases]

    def to_dict(self) -> dict[str, Any]:
        """What `pellucid learn --json` prints."""
        return learned_dict(self._learned)

    def save_model(self, path: str | PathLike[str]) -> None:
        """Write a model fitted on every labelled row, for `pellucid.load`. It holds those rows."""
        check_outputs([fspath(path)], [self._source])
        write_model(fspath(path), saved_lesson(self._learned))

    @cached_property
    def _replay(self) -> Replay:
        return Replay(self._learned.run, None)

    def _outputs(self, X: Any) -> np.ndarray:
        fitted = self._learned.fitted
        return fitted.predict(values_of(fitted.preparation, X))

    def _scene(self, row_data: bool) -> Scene:
        if not row_data:
            raise InputError("A replay is made of the table's rows, so it cannot be saved without them.")
        return learned_scene(self._learned, on_page=True)

    def _pictured(self, row_data: bool) -> Scene:
        return self._replay._pictured(row_data)

    def __len__(self) -> int:
        return len(self._replay)

    def __getitem__(self, place: int | slice) -> Any:
        return self._replay[place]

    def __iter__(self) -> Iterator[Step]:
        return iter(self._replay)

    def __str__(self) -> str:
        return scene_text(learned_scene(self._learned, on_page=False))

    def __repr__(self) -> str:
        return f"<Learning: {self._replay.title} on {self._learned.problem.table.name}, {len(self)} steps>"


@naming_keywords()
def learn(
    algorithm: str, table: Any, target: str | None = None, *, columns: Any = None, ignore: Any = None,
    keep: Any = None, positive: Any = None, group: str | None = None, task: str | None = None,
    drop_duplicates: bool = False,
    scale: str | None = None, scale_target: str | float | None = None, encode: str | None = None,
    weight: Mapping[str, float] | None = None, draw: Any = None, split: float | None = None,
    first: int | None = None, folds: int | None = None, deal: str = "stratified", seed: int = 0,
    **settings: Any,
) -> Learning:  # fmt: skip
    """Replay a learner on a path, a built-in or any data frame, with its text columns and gaps.

    The options are those of `pellucid learn`. Any other keyword is one of the learner's settings.

    >>> learn("id3", "example:tennis", max_depth=2).predict(["Rainy", "Cool", "High", False]).tolist()
    ['Yes']
    """
    if not isinstance(algorithm, str) or algorithm.lower() not in LEARNERS:
        raise InputError(f"The algorithm is {algorithm!r}. Name one of: {', '.join(LEARNERS)}.")
    if not isinstance(target, str | int | None):
        raise InputError(
            "The target is the name of one of the table's columns. For X and y, use an estimator."
        )
    learner = LEARNERS[algorithm.lower()]
    task = task or ("regression" if scale_target else None)
    question = Question(
        None if target is None else str(target), names(columns), names(ignore), names(positive), group, task,
        drop_duplicates, names(keep),
    )  # fmt: skip
    recipe = Recipe(scale, scale_target, encode, tuple((weight or {}).items()), names(draw))
    changes = tuple(f"{name}={_typed(value)}" for name, value in settings.items())
    testing = job.Testing(split, first, folds, deal, seed)
    learned = job.learn(pose(table_from(table), learner, question), learner, changes, recipe, testing)
    return Learning(learned, path_of(table))


def _labels(table: Table, outcome: Outcome) -> np.ndarray:
    """The classes as the target's own values, so that they compare equal to it. Pooled ones have only names."""
    given = table.cells[outcome.name]
    cells = given if given.dtype == pl.Boolean else table.frame[outcome.name]
    members = [cells.filter(outcome.values == place).unique() for place in range(len(outcome.classes))]
    if any(len(values) != 1 for values in members):
        return np.array(outcome.classes, object)
    return np.concatenate([values.to_numpy() for values in members])


def _typed(setting: Any) -> str:
    """As it would be typed after --set."""
    if isinstance(setting, str) or setting is None:
        return str(setting)
    return json.dumps(setting, default=lambda array: np.asarray(array).tolist())
