"""Every entrant on the same folds, ranked by its pooled held-out score."""

import time
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.kernels import on_compile
from pellucid.algorithms.machinery.workers import distribute
from pellucid.algorithms.scores import Estimate
from pellucid.analysis.comparing.entrants import (
    GUESSING,
    Absence,
    Entrant,
    entrants,
    fit_guess,
    training_of,
)
from pellucid.analysis.comparing.field import set_field
from pellucid.analysis.learning.fitted import guess
from pellucid.analysis.learning.folds import Fold, k_folds
from pellucid.analysis.learning.marking import Marks
from pellucid.analysis.learning.problem import FEWEST_ROWS_FOR_LEAKS, Problem
from pellucid.analysis.mapping.fit import score_of
from pellucid.analysis.mapping.predictor import fit_predictor
from pellucid.analysis.mapping.result import Outcome, Score
from pellucid.analysis.mapping.settings import MapOptions, MapSettings
from pellucid.analysis.study.leaks import NEARLY_PERFECT, suspects_in
from pellucid.analysis.study.outcome import targets_of
from pellucid.data.notes import listed
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.progress import Progress, silently

FOLDS, FEWER_FOLDS, LONG_TABLE = 5, 3, 10_000
MOST_TRAINING_ROWS_MARKED, WARMING_ROWS = 1000, 60


class Standing(NamedTuple):
    name: str
    title: str
    score: Score
    tests: tuple[Marks, ...]  # one for each fold
    train_error: float  # the share wrong, or the MSE, on rows that it was fitted to
    fit_seconds: float  # for one fold, on average
    predict_seconds: float

    @property
    def marks(self) -> Marks:
        return Marks.pooled(self.tests)


@dataclass(frozen=True)
class Ranking:
    problem: Problem
    outcome: Outcome
    folds: int
    standings: tuple[Standing, ...]  # best first
    absent: tuple[Absence, ...]
    at_random: float | None  # the accuracy measured for classes drawn with equal chances
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


class _Contest(NamedTuple):
    entrants: list[Entrant]
    problem: Problem
    folds: tuple[Fold, ...]
    warm: set[str]  # whose kernels are loaded; on a cluster each job starts with none


_Run = tuple[Marks, float, float, float]  # the test, the training error, and seconds to fit and to predict


def error_of(marks: Marks, outcome: Outcome) -> float:
    """The share wrong, or the mean squared error."""
    return 1 - marks.score(outcome) if outcome.classes else marks.score(outcome)


def random_accuracy(truth: np.ndarray, classes: int, seed: int) -> float:
    return float(np.mean(np.random.default_rng([seed, 16]).integers(classes, size=len(truth)) == truth))


def rank_learners(
    table: Table, target: str, options: MapOptions, folds: int | None = None, progress: Progress = silently
) -> Ranking:
    field, seed = set_field(table, target, options), options.settings.seed
    problem, outcome = field.problem, field.problem.outcome
    assert outcome is not None
    usual = min(FOLDS if len(problem.rows) <= LONG_TABLE else FEWER_FOLDS, len(problem.rows))
    splits = k_folds(problem, usual if folds is None else folds, seed)
    standings, absent, notes = list[Standing](), list[Absence](), list[str]()
    everyone = entrants(field, seed, options.settings.threads)
    present = [entrant for entrant in everyone if isinstance(entrant, Entrant)]
    jobs = product(range(len(present)), range(len(splits.folds)))
    trials = distribute(_test_fold, _Contest(present, problem, splits.folds, set()), jobs, 1)
    for place, entrant in enumerate(everyone):
        if isinstance(entrant, Absence):
            absent.append(entrant)
            continue
        progress(f"Testing {entrant.title}", place / len(everyone))
        runs = list(islice(trials, len(splits.folds)))
        try:
            standings.append(_stand(entrant, problem, outcome, runs))
            notes += filter(None, [entrant.note])
        except InputError as error:
            absent.append(Absence(entrant.name, entrant.title, str(error)))
    standings.sort(key=lambda x: (-x.score.estimate.value, x.name != GUESSING))
    classes = len(outcome.classes)
    return Ranking(
        problem,
        outcome,
        len(splits.folds),
        tuple(standings),
        tuple(absent),
        random_accuracy(outcome.values[problem.rows], classes, seed) if classes else None,
        (*table.notes, *problem.notes, *splits.notes, *notes),
        (*_too_good(field.columns, standings[0].score, seed), *problem.warnings, *splits.warnings),
    )


def _too_good(problem: Problem | None, best: Score, seed: int) -> list[str]:
    """Names the inputs that are nearly perfect alone. They stay in, as in the map: each may be a good test."""
    high = best.estimate.value >= NEARLY_PERFECT[best.metric]
    if not (problem and high and len(problem.rows) >= FEWEST_ROWS_FOR_LEAKS):
        return []
    training, settings = training_of(problem, problem.rows, seed)[1], MapSettings(trees=48, seed=seed)
    importance = fit_predictor(training, settings, None)[1].importance(len(training.is_category))
    if not (suspects := suspects_in(training, importance, best, settings)):
        return []
    named = listed([problem.schema.features[column].name for column in suspects.alone], None)
    rest = f" The other columns score {suspects.without.estimate.value:.3f}." if suspects.without else ""
    return [
        f"Almost perfect alone: {named}.{rest} Leave out what was not known before the outcome (--ignore)."
    ]


def _test_fold(contest: _Contest, job: tuple[int, int]) -> _Run | InputError:
    """A refusal is handed back as a result, since it rules out only this entrant."""
    entrant, problem, fold = contest.entrants[job[0]], contest.problem, contest.folds[job[1]]
    assert problem.outcome is not None
    if entrant.name not in contest.warm:
        _warm_up(entrant, fold)
        contest.warm.add(entrant.name)
    compiled = list[bool]()
    try:
        with on_compile(lambda: compiled.append(True)):
            run = _run(entrant, problem, problem.outcome, fold)
        # Longer input can reach kernels that the warm-up did not.
        return _run(entrant, problem, problem.outcome, fold) if compiled else run
    except InputError as error:
        return error


def _stand(entrant: Entrant, problem: Problem, outcome: Outcome, runs: list[_Run | InputError]) -> Standing:
    if refusals := [run for run in runs if isinstance(run, InputError)]:
        raise refusals[0]
    tests, errors, fitting, predicting = zip(*runs, strict=True)
    pooled = Marks.pooled(tests)
    units = np.unique(problem.units[pooled.rows], return_inverse=True)[1]
    score = score_of(pooled.outputs, targets_of(outcome.at(pooled.rows)), units)
    if entrant.name == GUESSING and score.metric == "auc":  # its scores differ only from fold to fold
        score = Score("auc", Estimate(0.5, 0.5, 0.5), 0.5)
    means = (float(np.mean(x)) for x in (errors, fitting, predicting))
    return Standing(entrant.name, entrant.title, score, tests, *means)


def _warm_up(entrant: Entrant, fold: Fold) -> None:
    """A small fit loads the kernels, so that the clock sees only the work."""
    try:
        entrant.fit(_some(fold.train, WARMING_ROWS))(fold.test[:WARMING_ROWS])
    except InputError:  # so few rows may be refused where a whole fold is not
        return


def _run(entrant: Entrant, problem: Problem, outcome: Outcome, fold: Fold) -> _Run:
    """The clock is the thread's own, since a cluster's worker may test several folds at once."""
    started = time.thread_time()
    teachable = np.ptp(outcome.values[fold.train]) > 0
    predict = entrant.fit(fold.train) if teachable else fit_guess(problem, fold.train)
    fitted = time.thread_time()
    outputs = predict(fold.test)
    predicted = time.thread_time()
    if not np.isfinite(outputs).all():
        raise InputError("Its predictions were not finite.")
    seen = _some(fold.train, MOST_TRAINING_ROWS_MARKED)
    train = Marks(seen, outcome.values[seen], again := predict(seen), again)
    test = Marks(fold.test, outcome.values[fold.test], outputs, guess(problem, fold))
    return test, error_of(train, outcome), fitted - started, predicted - fitted


def _some(rows: np.ndarray, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])
