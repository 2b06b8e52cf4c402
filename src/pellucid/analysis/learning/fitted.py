"""A learner fitted to some of a table's rows, together with the preparation that those rows gave."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pellucid.analysis.learning.folds import Fold
from pellucid.analysis.learning.lesson import Lesson
from pellucid.analysis.learning.preparation import Preparation, Recipe
from pellucid.analysis.learning.problem import Problem
from pellucid.analysis.learning.registry import Learner


@dataclass(frozen=True)
class Fitted:
    preparation: Preparation
    lesson: Lesson
    model: Any

    def predict(self, values: np.ndarray) -> np.ndarray:
        """For rows like `Problem.values`: a column for each class or cluster, or the number in its own units."""
        outputs = self.model.predict(self.preparation.inputs(values))
        classes, learned = self.preparation.names.classes, self.lesson.names.classes
        if learned == classes:
            return outputs if classes else self.preparation.target.undo(outputs)
        every = np.zeros((len(outputs), len(classes)))
        every[:, [classes.index(name) for name in learned]] = outputs
        return every


def set_lesson(
    problem: Problem, rows: np.ndarray, learner: Learner, settings: Any, recipe: Recipe
) -> tuple[Preparation, Lesson]:
    """Of three or more classes, the learner is told only of those that `rows` hold."""
    preparation = Preparation.fit(problem, rows, learner, recipe)
    data, names = preparation.data(problem, rows), preparation.names
    if data.y is not None and data.classes > 2:
        present, y = np.unique(data.y, return_inverse=True)
        if 1 < len(present) < data.classes:
            data = data._replace(y=y, classes=len(present), positive=1 if len(present) == 2 else None)
            names = replace(names, classes=tuple(names.classes[place] for place in present))
    if for_table := getattr(learner.algorithm, "for_table", None):
        settings = for_table(data, settings)
    return preparation, Lesson(learner, settings, data, names, tuple(rows.tolist()))


def fit_rows(problem: Problem, rows: np.ndarray, learner: Learner, settings: Any, recipe: Recipe) -> Fitted:
    preparation, lesson = set_lesson(problem, rows, learner, settings, recipe)
    return Fitted(preparation, lesson, lesson.fit())


def guess(problem: Problem, fold: Fold) -> np.ndarray:
    """The baseline for a fold's test rows: the training rows' class shares, or their mean."""
    assert problem.outcome is not None
    y, classes = problem.outcome.values[fold.train], len(problem.outcome.classes)
    answer = np.bincount(y.astype(int), minlength=classes) / len(y) if classes else y.mean(keepdims=True)
    return np.tile(answer, (len(fold.test), 1))


def held_out(problem: Problem, fold: Fold, learner: Learner, settings: Any, recipe: Recipe) -> np.ndarray:
    """Outputs for a fold's test rows. Training rows of one class teach most learners only that class."""
    outcome = None if learner.learns_a_concept else problem.outcome
    if outcome and outcome.classes and not np.ptp(outcome.values[fold.train]):
        return guess(problem, fold)
    return fit_rows(problem, fold.train, learner, settings, recipe).predict(problem.values[fold.test])
