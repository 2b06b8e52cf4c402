"""Hold-out and k-fold evaluation. Whatever the estimator learns, it learns from training rows alone."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from pellucid.analysis.comparing.ranking import error_of, random_accuracy
from pellucid.analysis.learning.fitted import guess
from pellucid.analysis.learning.folds import DEALS, Fold, Splits, first_rows, k_folds
from pellucid.analysis.learning.folds import hold_out as split_off
from pellucid.analysis.learning.marking import Marks
from pellucid.analysis.learning.problem import Problem
from pellucid.analysis.mapping.fit import score_of
from pellucid.analysis.study.outcome import targets_of
from pellucid.api.evaluation.arrays import problem_of
from pellucid.api.figures.figure import Figure
from pellucid.errors import InputError
from pellucid.views.learning.evaluation import evaluation_panels
from pellucid.views.scene import Panel


class _Answers(NamedTuple):
    marks: Marks  # the outputs are what `predict` said
    scores: np.ndarray | None  # (rows, classes), for ranking rows


class Evaluation(Figure):
    """Held-out predictions, pooled over the folds. A field that does not apply is None."""

    def __init__(
        self, estimator: Any, X: Any, y: np.ndarray, problem: Problem, splits: Splits, seed: int
    ) -> None:
        outcome = problem.outcome
        assert outcome is not None
        self.title, self._outcome = f"{name_of(estimator)} on held-out rows", outcome
        self.classes = np.unique(y) if outcome.classes else None
        self.models = [clone(estimator).fit(_safe_indexing(X, x.train), y[x.train]) for x in splits.folds]
        tests, trains = [], []
        for model, fold in zip(self.models, splits.folds, strict=True):
            tests.append(self._answer(model, X, problem, fold, scored=True))
            trains.append(self._answer(model, X, problem, Fold(fold.train, fold.train), scored=False).marks)
        self._marks = marks = Marks.pooled([test.marks for test in tests])
        self._ranked = None
        if all(test.scores is not None for test in tests):
            self._ranked = Marks.pooled(
                [test.marks._replace(outputs=np.asarray(test.scores)) for test in tests]
            )

        self.rows, self.actual, self.total = marks.rows, y[marks.rows], len(marks.rows)
        self.predicted = (
            marks.outputs[:, 0] if self.classes is None else self.classes[marks.outputs.argmax(axis=1)]
        )
        self.probabilities = (
            self._ranked.outputs if self._ranked and hasattr(estimator, "predict_proba") else None
        )
        self.train_error = float(np.mean([error_of(train, outcome) for train in trains]))
        self.test_error = error_of(marks, outcome)
        self.fold_scores = np.array([test.marks.score(outcome) for test in tests])
        self.mean, self.sd = float(self.fold_scores.mean()), float(self.fold_scores.std())
        self.variance = self.sd**2
        self.notes = (*splits.warnings, *splits.notes)

        figures = marks.figures(outcome)
        self.accuracy, self.right = figures.get("accuracy"), figures.get("right")
        self.mse, self.r2, self.baseline = figures.get("mse"), figures.get("r2"), figures["baseline"]
        self.confusion = self.precision = self.recall = self.wrong_rows = self.random_guess = None
        if self.classes is not None:
            self.confusion, self.wrong_rows = (
                np.array(figures["confusion"]),
                self.rows[self.predicted != self.actual],
            )
            self.precision, self.recall = (
                {
                    label: x[name]
                    for label, x in zip(self.classes.tolist(), figures["by_class"].values(), strict=True)
                }
                for name in ("precision", "recall")
            )
            count = len(self.classes)
            self.random_guess = {"expected": 1 / count, "measured": random_accuracy(marks.truth, count, seed)}
        self.auc = self.auc_interval = None
        if self._ranked and len(outcome.classes) == 2 and np.ptp(marks.truth):
            units = np.unique(problem.units[marks.rows], return_inverse=True)[1]
            estimate = score_of(self._ranked.outputs, targets_of(outcome.at(marks.rows)), units).estimate
            self.auc, self.auc_interval = estimate.value, (estimate.low, estimate.high)

    def _answer(self, model: Any, X: Any, problem: Problem, fold: Fold, scored: bool) -> _Answers:
        rows, truth = _safe_indexing(X, fold.test), self._outcome.values[fold.test]
        said, scores = np.asarray(model.predict(rows)).reshape(-1, 1), None
        if self.classes is not None:
            said = said == self.classes
            if scored and hasattr(model, "predict_proba"):
                scores = np.zeros(said.shape)
                scores[:, np.searchsorted(self.classes, model.classes_)] = model.predict_proba(rows)
            elif scored and len(self.classes) == 2 and hasattr(model, "decision_function"):
                scores = np.outer(model.decision_function(rows), (-1, 1))
        return _Answers(Marks(fold.test, truth, said.astype(float), guess(problem, fold)), scores)

    def panels(self) -> tuple[Panel, ...]:
        ranked = None if self.auc is None else self._ranked
        return evaluation_panels(
            self._marks, ranked, self._outcome, self.train_error, self.fold_scores, self.notes
        )


def hold_out(
    estimator: Any, X: Any, y: Any, share: float = 0.3, *, first: int | None = None, seed: int = 0,
    deal: str = "stratified", groups: Any = None,
) -> Evaluation:  # fmt: skip
    """Test on `share` of the rows, or train on the `first` so many and test on the rest.

    `deal` is "stratified", "random" or "in-order". Copies of a row, and rows of one group, stay on one side.
    """
    _check_deal(deal)
    X, y, problem = problem_of(estimator, X, y, groups)
    if not (0 < share < 1 and (first is None or 1 <= first < len(y))):
        raise InputError(f"Give a share between 0 and 1, or a first from 1 to {len(y) - 1}.")
    splits = split_off(problem, share, seed, deal) if first is None else first_rows(problem, first)
    return Evaluation(estimator, X, y, problem, splits, seed)


def cross_validate(
    estimator: Any, X: Any, y: Any, folds: int = 10, *, seed: int = 0, deal: str = "stratified", groups: Any = None
) -> Evaluation:  # fmt: skip
    """Test every row once. `deal` and `groups` are as in `hold_out`."""
    _check_deal(deal)
    X, y, problem = problem_of(estimator, X, y, groups)
    if not 2 <= folds <= len(y):
        raise InputError(f"There are {len(y):,} rows, so give from 2 to {len(y):,} folds.")
    return Evaluation(estimator, X, y, problem, k_folds(problem, folds, seed, deal), seed)


def name_of(estimator: Any) -> str:
    return type(estimator[-1] if isinstance(estimator, Pipeline) else estimator).__name__


def _check_deal(deal: str) -> None:
    if deal not in DEALS:
        raise InputError(f"deal is {deal!r}. Choose one of: {', '.join(DEALS)}.")
