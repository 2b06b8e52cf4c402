"""Who takes part, and why the others cannot."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pellucid.analysis.comparing.field import Field
from pellucid.analysis.learning.fitted import fit_rows, guess
from pellucid.analysis.learning.folds import Fold
from pellucid.analysis.learning.preparation import Recipe
from pellucid.analysis.learning.problem import Problem
from pellucid.analysis.learning.registry import LEARNERS, Learner
from pellucid.analysis.learning.settings import settings_from
from pellucid.analysis.mapping.predictor import Training, fit_predictor
from pellucid.analysis.mapping.settings import FORESTS, MapSettings
from pellucid.analysis.study.outcome import targets_of

Predict = Callable[[np.ndarray], np.ndarray]  # from places in the table to outputs
GUESSING = "guessing"
NETWORK_VISITS, FEWEST_EPOCHS = 240_000, 10  # rows × epochs in one fit
LONG_LOWESS = 2000  # rows


class Entrant(NamedTuple):
    name: str
    title: str
    fit: Callable[[np.ndarray], Predict]
    note: str = ""


class Absence(NamedTuple):
    name: str
    title: str
    reason: str


def entrants(field: Field, seed: int, threads: int) -> list[Entrant | Absence]:
    found = [Entrant(GUESSING, "Guessing", partial(fit_guess, field.problem))]
    learners = [_enter(x, field, seed) for x in LEARNERS.values() if "clusters" not in x.gives]
    forests: list[Entrant | Absence] = []
    for name in FORESTS:
        title, settings = name.replace("-", " ").capitalize(), MapSettings(name, seed=seed, threads=threads)
        forests.append(
            Entrant(name, title, partial(_fit_forest, field.columns, settings))
            if field.columns
            else Absence(name, title, "It needs columns of numbers or categories.")
        )
    return [*learners, *forests, *found]


def training_of(problem: Problem, rows: np.ndarray, seed: int) -> tuple[Any, Training]:
    assert problem.outcome is not None
    is_category = np.array([feature.kind == "category" for feature in problem.schema.features])
    units = np.unique(problem.units[rows], return_inverse=True)[1]
    return Training.of(problem.values[rows], is_category, targets_of(problem.outcome.at(rows)), units, seed)


def fit_guess(problem: Problem, train: np.ndarray) -> Predict:
    return lambda rows: guess(problem, Fold(train, rows))


def _fit_forest(problem: Problem, settings: MapSettings, train: np.ndarray) -> Predict:
    bins, training = training_of(problem, train, settings.seed)
    predictor, _ = fit_predictor(training, settings, None)

    def predict(rows: np.ndarray) -> np.ndarray:
        parts = np.array_split(rows, len(rows) // 2048 + 1)
        return np.concatenate(
            [predictor.predict(bins.codes(problem.values[part]), np.full(len(part), -1)) for part in parts]
        )

    return predict


def _fit_learner(problem: Problem, learner: Learner, settings: Any, train: np.ndarray) -> Predict:
    fitted = fit_rows(problem, train, learner, settings, Recipe())
    return lambda rows: fitted.predict(problem.values[rows])


def _enter(learner: Learner, field: Field, seed: int) -> Entrant | Absence:
    problem = field.text if learner.takes == "text" else field.columns
    if reason := _unsuited(learner, field.problem, problem):
        return Absence(learner.name, learner.title, reason)
    assert problem is not None
    given = _shortcuts(learner, problem)
    note = f"{learner.title} ran with {', '.join(given)}, as the table is long." if given else ""
    if learner.takes == "text":
        note = f"{learner.title} read only the text in {problem.schema.features[0].name}."
    fit = partial(_fit_learner, problem, learner, settings_from(learner, given, seed))
    return Entrant(learner.name, learner.title, fit, note)


def _unsuited(learner: Learner, whole: Problem, own: Problem | None) -> str:
    classes = len(whole.outcome.classes) if whole.outcome else 0
    wanted = {"number"} if not classes else {"classes", "two classes"} if classes == 2 else {"classes"}
    if wanted.isdisjoint(learner.gives):
        gives = "a number" if learner.gives == ("number",) else learner.gives[0]
        return (
            f"It predicts {gives}, and the target {f'has {classes} classes' if classes else 'is a number'}."
        )
    if own is None:
        return f"It needs {'a column of text' if learner.takes == 'text' else 'columns of numbers or categories'}."
    kinds = [feature.kind for feature in own.schema.features]
    if learner.gives == ("two classes",) and set(kinds) != {"category"}:
        return "It needs every input to be a category."
    if learner.name == "lowess" and (len(kinds) > 1 or kinds == ["category"]):
        return "It smooths along one column of numbers."
    return ""


def _shortcuts(learner: Learner, problem: Problem) -> list[str]:
    """Settings that bound the work by the table's size, never by the clock, so that results repeat."""
    rows = len(problem.rows)
    if learner.name == "network":
        epochs = max(NETWORK_VISITS // rows, FEWEST_EPOCHS)
        return [f"max_iter={epochs}"] if epochs < learner.algorithm.Settings().max_iter else []
    if learner.name == "lowess" and rows > LONG_LOWESS:
        low, high = np.nanquantile(problem.values[problem.rows], (0.01, 0.99))
        return [f"delta={(high - low) / 100:.3g}"]
    return []
