"""Which rows train and which test. Copies of a record, and one subject's rows, stay on one side."""

import math
import warnings
from typing import NamedTuple

import numpy as np
lazy from sklearn.model_selection import KFold, StratifiedKFold

from pellucid.analysis.learning.problem import Problem
from pellucid.data.notes import counted, listed, quoted
from pellucid.errors import InputError

DEALS = ("stratified", "random", "in-order")


class Fold(NamedTuple):
    train: np.ndarray  # places in the table, in its order
    test: np.ndarray


class Splits(NamedTuple):
    folds: tuple[Fold, ...]
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def first_rows(problem: Problem, count: int) -> Splits:
    """The user has said which rows train, so copies across the cut are counted and not moved."""
    rows = problem.rows
    if count not in range(1, len(rows)):
        raise InputError(
            f"{problem.table.name} has {counted(len(rows), 'usable row')}, "
            f"so train on 1 to {len(rows) - 1} of them (--first)."
        )
    fold = Fold(rows[:count], rows[count:])
    said = _unlearned(problem, fold)
    if shared := int(np.isin(problem.units[fold.test], problem.units[fold.train]).sum()):
        said += (
            f"Test rows that copy a training row or share its subject: {shared:,} of {len(fold.test):,}. "
            "That flatters the score; a split by share keeps such rows on one side.",
        )
    return Splits((fold,), (), said)


def hold_out(problem: Problem, share: float, seed: int = 0, deal: str = "stratified") -> Splits:
    """`share` of the rows test. Dealt at "random", they are those of scikit-learn's `train_test_split`."""
    if not 0 < share < 1:
        raise InputError("The share of rows to test on (--split) lies between 0 and 1, such as 0.3.")
    rows, (unit_of, strata) = problem.rows, _units(problem)
    order = (
        np.random.RandomState(seed).permutation(len(rows)) if deal != "in-order" else slice(None, None, -1)
    )
    queue = unit_of[order][np.sort(np.unique(unit_of[order], return_index=True)[1])]
    if deal == "stratified":
        turn = np.empty(len(queue))
        for stratum in np.unique(strata):
            members = np.flatnonzero(strata[queue] == stratum)
            turn[members] = (np.arange(len(members)) + 0.5) / len(members)
            turn[members[-1]] = 2  # every class keeps something to learn from
        queue = queue[np.argsort(turn, kind="stable")]
    wanted = math.ceil(round(share * len(rows), 9))
    taken = min(int(np.searchsorted(np.bincount(unit_of)[queue].cumsum(), wanted)) + 1, len(queue) - 1)
    tested = np.isin(unit_of, queue[:taken])
    fold = Fold(rows[~tested], rows[tested])
    return Splits((fold,), _kept_together(unit_of), _unlearned(problem, fold))


def k_folds(problem: Problem, count: int, seed: int = 0, deal: str = "stratified") -> Splits:
    """Every row is tested once. As many folds as rows leaves out one record at a time."""
    rows, (unit_of, strata) = problem.rows, _units(problem)
    if count not in range(2, len(rows) + 1):
        raise InputError(
            f"{problem.table.name} has {counted(len(rows), 'usable row')}, "
            f"so choose 2 to {len(rows)} folds (--folds)."
        )
    notes, sizes = _kept_together(unit_of), np.bincount(strata)
    if count > len(strata):
        count = len(strata)
        notes += (f"There are only {count:,} separate records or subjects, and so as many folds.",)
    kind = StratifiedKFold if deal == "stratified" and sizes.max() >= count else KFold
    splitter = KFold(count) if deal == "in-order" else kind(count, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        tests = [np.isin(unit_of, test) for _, test in splitter.split(strata, strata)]
    classes = problem.outcome.classes if problem.outcome else ()
    fewest = count if count < len(strata) else 2
    rare = [
        f"{quoted(name)} ({size})" for name, size in zip(classes, sizes, strict=False) if 0 < size < fewest
    ]
    said = (
        f"Too rare to be in each of {count} folds: {listed(rare)}. Scores are pooled over the folds, and a "
        "class that a fold's training rows lack cannot be predicted there."
    )
    return Splits(tuple(Fold(rows[~test], rows[test]) for test in tests), notes, (said,) if rare else ())


def _units(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Each usable row's unit, numbered in order of appearance; and each unit's class, or 0."""
    _, first, unit_of = np.unique(problem.units[problem.rows], return_index=True, return_inverse=True)
    if len(first) < 2:
        raise InputError(f"{problem.table.name} holds one record or subject, so nothing can be held out.")
    outcome = problem.outcome
    labels = outcome.values[problem.rows] if outcome and outcome.classes else np.zeros(len(unit_of))
    return np.argsort(np.argsort(first))[unit_of], labels[np.sort(first)].astype(int)


def _kept_together(unit_of: np.ndarray) -> tuple[str, ...]:
    repeats = len(unit_of) - int(unit_of.max()) - 1
    said = f"Kept on the same side as an earlier row of their record or subject: {counted(repeats, 'row')}."
    return (said,) if repeats else ()


def _unlearned(problem: Problem, fold: Fold) -> tuple[str, ...]:
    if not (problem.outcome and problem.outcome.classes):
        return ()
    values, classes = problem.outcome.values, problem.outcome.classes
    lacking = [quoted(classes[int(place)]) for place in np.setdiff1d(values[fold.test], values[fold.train])]
    return (f"No training row is {listed(lacking)}, so that is never predicted.",) if lacking else ()
