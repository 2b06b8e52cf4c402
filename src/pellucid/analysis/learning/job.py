"""The whole of `pellucid learn`: prepare, replay, test, and answer typed cases."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners.parts.limits import one_of, whole
from pellucid.analysis.learning.cases import read_case
from pellucid.analysis.learning.fitted import Fitted, fit_rows, guess, held_out, set_lesson
from pellucid.analysis.learning.folds import DEALS, Fold, Splits, first_rows, hold_out, k_folds
from pellucid.analysis.learning.lesson import Run
from pellucid.analysis.learning.marking import Marks
from pellucid.analysis.learning.preparation import Recipe
from pellucid.analysis.learning.problem import Problem
from pellucid.analysis.learning.registry import Learner
from pellucid.analysis.learning.settings import settings_from
from pellucid.errors import InputError


@dataclass(frozen=True)
class Testing:
    split: float | None = None
    first: int | None = None
    folds: int | None = None
    deal: str = "stratified"
    seed: int = 0

    def __post_init__(self) -> None:
        one_of("deal", self.deal, *DEALS)
        whole("seed", self.seed, 0, 2**32 - 1)

    def splits(self, problem: Problem) -> Splits:
        given = sum(choice is not None for choice in (self.split, self.first, self.folds))
        if given > 1:
            raise InputError("Choose only one way to test (--split or --first or --folds).")
        if given and problem.outcome is None:
            raise InputError(
                "Clusters have no right answers to test. Hold no rows out (--split or --first or --folds)."
            )
        if self.split is not None:
            return hold_out(problem, self.split, self.seed, self.deal)
        if self.folds is not None:
            return k_folds(problem, self.folds, self.seed, self.deal)
        return Splits(()) if self.first is None else first_rows(problem, self.first)


class Case(NamedTuple):
    text: str
    values: np.ndarray  # one row, like those of `Problem.values`
    outputs: np.ndarray


@dataclass(frozen=True)
class Learned:
    problem: Problem
    recipe: Recipe
    splits: Splits
    run: Run  # on a split's training rows; otherwise on every row
    fitted: Fitted  # what `run` ended with
    train: Marks
    tests: tuple[Marks, ...]  # one for each fold
    cases: tuple[Case, ...]

    def judged(self) -> Marks:
        """Every held-out prediction in the table's order, or else those for the training rows."""
        return Marks.pooled(self.tests) if self.tests else self.train

    def on_every_row(self) -> Fitted:
        if len(self.train.rows) == len(self.problem.rows):
            return self.fitted
        lesson = self.run.lesson
        return fit_rows(self.problem, self.problem.rows, lesson.learner, lesson.settings, self.recipe)


def learn(
    problem: Problem, learner: Learner, changes: tuple[str, ...], recipe: Recipe, testing: Testing,
    cases: tuple[str, ...] = (),
) -> Learned:  # fmt: skip
    """`changes` are NAME=VALUE settings."""
    if recipe.scale_target and not (problem.outcome and not problem.outcome.classes):
        raise InputError("Only a target that is a number can be scaled (--scale-target).")
    splits, typed = testing.splits(problem), [read_case(text, problem) for text in cases]
    rows = splits.folds[0].train if len(splits.folds) == 1 else problem.rows
    fewest = min((len(fold.train) for fold in splits.folds), default=len(rows))
    settings = settings_from(learner, changes, testing.seed, fewest)
    preparation, lesson = set_lesson(problem, rows, learner, settings, recipe)
    run = lesson.replay()
    fitted = Fitted(preparation, lesson, run.model)

    def marked(fold: Fold) -> Marks:
        if fold.train is rows:
            outputs = fitted.predict(problem.values[fold.test])
        else:
            outputs = held_out(problem, fold, learner, settings, recipe)
        if not np.isfinite(outputs).all():
            raise InputError(
                f"{learner.title} gave predictions that are not finite. "
                "Standardise the columns (--scale standard), or change its settings."
            )
        if problem.outcome is None:
            return Marks(fold.test, np.full(len(outputs), np.nan), outputs, outputs)
        return Marks(fold.test, problem.outcome.values[fold.test], outputs, guess(problem, fold))

    answered = tuple(Case(text, row, fitted.predict(row)[0]) for text, row in zip(cases, typed, strict=True))
    tests = tuple(map(marked, splits.folds))
    return Learned(problem, recipe, splits, run, fitted, marked(Fold(rows, rows)), tests, answered)
