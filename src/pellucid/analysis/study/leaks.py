"""Columns that know the outcome too well."""

from typing import NamedTuple

import numpy as np

from pellucid.analysis.mapping.result import Outcome, Score
from pellucid.analysis.mapping.settings import MapSettings
from pellucid.data.table import Table
lazy from pellucid.analysis.mapping.fit import MapFit, score_of
lazy from pellucid.analysis.mapping.predictor import Training, fit_predictor

EXCEPTIONS = 0.07  # of those that chance would give
LUCK = 1e-4  # over all columns
NEARLY_PERFECT = {"auc": 0.98, "accuracy": 0.97, "r2": 0.95}
MOST_SUSPECTS = 4


def telltale_columns(table: Table, outcome: Outcome) -> dict[str, str]:
    """Columns whose being filled in, or empty, gives the outcome away; and how."""
    known = ~np.isnan(outcome.values)
    truth, found = outcome.values[known], {}
    gappy = [column for name, column in table.typed.items() if column.null_count() and name != outcome.name]
    for column in gappy:
        filled = column.is_not_null().to_numpy()[known]
        for state, side in (("filled in", filled), ("empty", ~filled)):
            if 5 <= side.sum() <= len(side) - 5 and (how := _tells(truth, side, outcome, LUCK / len(gappy))):
                found[column.name] = f"it gives the outcome away by being {state} ({how})"
                break
    return found


def _tells(truth: np.ndarray, side: np.ndarray, outcome: Outcome, luck: float) -> str | None:
    count = int(side.sum())
    if not outcome.classes:
        explained = (
            count / (len(side) - count) * (truth[side].mean() - truth.mean()) ** 2 / (truth.var() or np.inf)
        )
        return f"that alone explains {explained:.0%} of {outcome.name}" if explained >= 0.8 else None
    counts = np.bincount(truth[side].astype(int))
    usual = int(counts.argmax())
    base, seen = float(np.mean(truth[~side] != usual)), 1 - counts[usual] / count
    if not seen <= EXCEPTIONS * base or base == 0:
        return None
    overall = float(np.mean(truth != usual))
    surprise = seen * np.log(max(seen, 1e-300) / overall) + (1 - seen) * np.log((1 - seen) / (1 - overall))
    if np.exp(-count * surprise) > luck:  # Chernoff's bound
        return None
    return f"{outcome.name} is {outcome.classes[usual]} in {counts[usual]:,} of {count:,} such rows"


class Suspects(NamedTuple):
    """Inputs that are nearly perfect alone. Each may be a good test, or may have been recorded afterwards."""

    alone: dict[int, Score]
    without: Score | None  # None when there is no other column


def find_suspects(fit: MapFit, settings: MapSettings) -> Suspects | None:
    return suspects_in(fit.training, fit.importance, fit.score, settings) if fit.signal else None


def suspects_in(
    training: Training, importance: np.ndarray, overall: Score, settings: MapSettings
) -> Suspects | None:
    # With one class far the commonest, a high accuracy is no feat.
    bar = max(NEARLY_PERFECT[overall.metric], 1 - (1 - overall.chance) / 4)
    if overall.estimate.value < bar - 0.05:
        return None
    quick = MapSettings(trees=48, seed=settings.seed, threads=settings.threads)
    leading = np.argsort(-importance, kind="stable")[:MOST_SUSPECTS].tolist()
    scores = {c: _score(training, np.array([c]), quick) for c in leading if _at_best(training, c) >= bar}
    alone = {column: score for column, score in scores.items() if score.estimate.value >= bar}
    if not alone:
        return None
    rest = np.setdiff1d(np.arange(len(importance)), list(alone))
    return Suspects(alone, _score(training, rest, settings) if len(rest) else None)


def _at_best(training: Training, column: int) -> float:
    """A cheap bound on a column's score: each of its bins predicts its own rows' mean."""
    codes, targets = training.codes[:, column], training.targets
    sums = np.column_stack([np.bincount(codes, targets.weight * part) for part in targets.matrix().T])
    means = sums / np.bincount(codes, targets.weight).clip(1e-300)[:, None]
    return score_of(means[codes], targets, training.units).estimate.value


def _score(training: Training, columns: np.ndarray, settings: MapSettings) -> Score:
    training = training.with_columns(columns)
    predictor, fitted = fit_predictor(training, settings, None)
    return score_of(predictor.out_of_bag(training.codes, fitted.out_of_bag), training.targets, training.units)
