"""What goes into a learner's model file, from the command or from an estimator."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from pellucid.analysis.learning.fitted import Fitted, held_out
from pellucid.analysis.learning.folds import k_folds
from pellucid.analysis.learning.job import Learned
from pellucid.analysis.learning.lesson import Lesson
from pellucid.analysis.learning.model import LearnerModel
from pellucid.analysis.learning.preparation import Preparation, Treatment
from pellucid.analysis.mapping.fit import score_of
from pellucid.analysis.mapping.result import Outcome
from pellucid.analysis.model_files.saving import Saved
from pellucid.analysis.study.outcome import targets_of
from pellucid.data.schema import Feature, Schema
from pellucid.errors import InputError

FOLDS, FEWEST_SCORED = 5, 10


def saved_lesson(learned: Learned) -> Saved:
    """Fitted on every labelled row, with a cross-validated score for `predict` to validate against."""
    problem, model = learned.problem, _model_of(learned.on_every_row())
    if problem.outcome is None:
        return Saved(model, notes=problem.notes)
    outcome = problem.outcome.at(problem.rows)
    model, units = (
        replace(model, outcome=outcome),
        np.unique(problem.units[problem.rows], return_inverse=True)[1],
    )
    scorable = units.max() + 1 >= FEWEST_SCORED and np.ptp(outcome.values)
    if scorable and (prediction := _cross_validated(learned)) is not None:
        model = replace(model, prediction=prediction, score=score_of(prediction, targets_of(outcome), units))
    return Saved(model, notes=problem.notes)


def unprepared(lesson: Lesson, model: Any) -> LearnerModel:
    """An estimator's model, which takes a table's columns as they are."""
    names, X, takes = lesson.names, lesson.data.X, lesson.learner.takes
    features, treatments = [Feature(names.columns[0], "category")], []
    if takes == "numbers":
        features = [Feature(name, "number") for name in names.columns]
        treatments = [Treatment("number", median) for median in np.median(X, axis=0).tolist()]
    elif takes == "categories":
        features = [Feature(name, "category", x) for name, x in zip(names.columns, names.levels, strict=True)]
        treatments = [
            Treatment("levels", int(np.bincount(cells.clip(0)).argmax()), tuple(range(len(levels))), levels)
            for levels, cells in zip(names.levels, X.T, strict=True)
        ]
    return _model_of(
        Fitted(Preparation(takes, Schema(tuple(features)), tuple(treatments), names), lesson, model)
    )


def plain(value: Any) -> Any:
    """A setting without arrays."""
    if isinstance(value, list | tuple):
        return tuple(map(plain, value))
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value


def _model_of(fitted: Fitted) -> LearnerModel:
    lesson, data = fitted.lesson, fitted.lesson.data
    prediction = np.asarray(fitted.preparation.target.undo(fitted.model.predict(data.X)), float)
    if data.y is None:
        clusters = tuple(map(str, range(prediction.shape[1])))
        outcome = Outcome("cluster", clusters, None, prediction.argmax(axis=1).astype(float))
    else:
        outcome = Outcome(lesson.names.target, lesson.names.classes, data.positive, data.y.astype(float))
    texts = tuple(map(str, data.X)) if lesson.learner.takes == "text" else ()
    settings = {field.name: plain(getattr(lesson.settings, field.name)) for field in fields(lesson.settings)}
    stored = data._replace(X=np.empty(0)) if texts else data
    return LearnerModel(
        lesson.learner.name, settings, fitted.preparation, fitted.model, stored, texts, outcome, prediction
    )


def _cross_validated(learned: Learned) -> np.ndarray | None:
    """None if the settings need more rows than a fold has."""
    if len(learned.tests) > 1:
        return learned.judged().outputs
    problem, lesson = learned.problem, learned.run.lesson
    outputs = np.empty((len(problem.values), learned.train.outputs.shape[1]))
    try:
        for fold in k_folds(problem, FOLDS).folds:
            outputs[fold.test] = held_out(problem, fold, lesson.learner, lesson.settings, learned.recipe)
    except InputError:
        return None
    return outputs[problem.rows]
