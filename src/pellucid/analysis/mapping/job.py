"""The whole job: from a table to everything that its report shows."""

import time
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.workers import blocks
from pellucid.analysis.mapping import notes as map_notes
from pellucid.analysis.mapping.forest_map import USUAL
from pellucid.analysis.mapping.methods import methods
from pellucid.analysis.mapping.model import Explanation, MapModel, TableFit, fit_model
from pellucid.analysis.mapping.result import Cases, ColumnUse, ForestTrial, MapResult, Outcome
from pellucid.analysis.mapping.settings import FORESTS, MapOptions, MapSettings
from pellucid.analysis.study.leaks import find_suspects
from pellucid.analysis.study.outcome import read_outcome
from pellucid.analysis.study.preparing import Study, prepare_study
from pellucid.data.notes import counted
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.progress import Progress, silently

FEWEST_ROWS = 30


class MapRun(NamedTuple):
    result: MapResult
    model: MapModel
    values: np.ndarray  # the table in the model's terms

    def leaves(self) -> np.ndarray:
        """(rows, trees). Unless the map is in-sample, a leaf is NaN where its tree saw the row."""
        seen = _seen(self.model, self.values)
        return self.model.arrays.leaves(
            self.values, np.full_like(seen, -1) if self.result.optimistic else seen
        )

    def explain(self, row: int) -> Explanation:
        return self.model.explain(self.values[[row]], _seen(self.model, self.values)[[row]])[0]


def map_with_model(
    table: Table, options: MapOptions, leaves: np.ndarray | None = None, progress: Progress = silently
) -> MapRun:
    """`leaves` is another forest's (rows, trees) leaf matrix, to draw the map from."""
    outcome, outcome_notes = read_outcome(table, _target(table, options), options.task, options.positive)
    _check_rows(table, outcome, leaves)
    if options.threshold is not None and (outcome.positive is None or not 0 < options.threshold < 1):
        raise InputError("The risk threshold (--threshold) lies between 0 and 1, and needs two classes.")
    study = prepare_study(table, outcome, options)
    values, reasons = study.values, study.reasons
    fitted = fit_model(study, options.settings, leaves, progress)
    model = _with_threshold(fitted.model, options.threshold)
    optimistic = options.settings.in_sample if leaves is None else not np.isnan(leaves).any()
    odd = np.flatnonzero(fitted.oddity != USUAL)
    suspects = find_suspects(fitted.fit, options.settings)
    used = np.flatnonzero([reason is None for reason in reasons.values()])
    result = MapResult(
        table=table,
        outcome=study.outcome,
        columns=_column_uses(table, reasons, fitted),
        id_columns=tuple(table.column(name).name for name in options.ids),
        signal=fitted.fit.signal,
        score=model.score,
        prediction=model.prediction,
        threshold=threshold_of(model),
        position=model.position,
        optimistic=optimistic,
        hierarchy=model.hierarchy,
        unusual={int(row): model.oddity_reason(fitted.oddity[row]) or "" for row in odd},
        cases=partial(find_cases, model, values, _seen(model, values), used),
        warnings=map_notes.warnings(fitted, optimistic, suspects),
        notes=(*table.notes, *outcome_notes, *map_notes.notes(fitted, options)),
        methods=methods(table, fitted, leaves is not None, optimistic),
        trials=_trials(study, options.settings, progress) if options.compare_forests else (),
    )
    return MapRun(result, model, values)


def _target(table: Table, options: MapOptions) -> str:
    if (target := table.target if options.target is None else options.target) is None:
        names = [column.name for column in table.columns]
        shown = names if len(names) <= 20 else [*names[:10], "...", *names[-10:]]
        raise InputError(
            f"{table.name}: name the outcome column (--target). The columns are {', '.join(shown)}."
        )
    return target


def _check_rows(table: Table, outcome: Outcome, leaves: np.ndarray | None) -> None:
    labelled = int(np.count_nonzero(~np.isnan(outcome.values)))
    if labelled < FEWEST_ROWS:
        raise InputError(
            f"{table.name} has {counted(labelled, 'row')} with a value for {outcome.name!r}. "
            f"A map needs at least {FEWEST_ROWS}."
        )
    if leaves is not None and (
        leaves.ndim != 2 or len(leaves) != len(outcome.values) or np.isnan(leaves).all()
    ):
        raise InputError(
            f"The leaf matrix must have {len(outcome.values):,} rows, as {table.name} has, and a column for each tree."
        )


def _with_threshold(model: MapModel, threshold: float | None) -> MapModel:
    if threshold is None:
        return model
    return model._replace(
        decision_weights=np.where(np.arange(2) == model.outcome.positive, 1 - threshold, threshold)
    )


def threshold_of(model: MapModel) -> float | None:
    event, weights = model.outcome.positive, model.decision_weights
    return None if event is None else round(float(weights[1 - event] / weights.sum()), 12)


def _column_uses(table: Table, reasons: dict[str, str | None], fitted: TableFit) -> tuple[ColumnUse, ...]:
    features = fitted.model.schema.features
    importance = dict(
        zip((feature.name for feature in features), fitted.fit.importance.tolist(), strict=True)
    )
    mapped = {features[column].name for column in fitted.model.arrays.atlas.columns}
    return tuple(
        ColumnUse(
            c.name,
            c.kind,
            c.name in importance,
            reasons[c.name],
            importance.get(c.name, 0.0),
            c.name in mapped,
        )
        for c in table.columns
    )


def _seen(model: MapModel, values: np.ndarray) -> np.ndarray:
    """Which training row each of the table's rows is."""
    known = ~np.isnan(model.outcome.values)
    seen = np.cumsum(known) - 1
    seen[~known] = model.arrays.memory.seen(values[~known])
    return seen


def find_cases(
    model: MapModel, values: np.ndarray, seen: np.ndarray, places: np.ndarray, rows: np.ndarray, count: int,
    columns: int,
) -> Cases:  # fmt: skip
    labelled, parts = model.labelled_rows(), []
    for block in blocks(len(rows), int(np.clip(400_000 // len(places), 16, 8192))):
        evidence = model.arrays.explain(
            values[rows[block]], seen[rows[block]], count, model.explained_output()
        )
        largest, pushes = _largest(evidence.pushes, columns)
        neighbours = np.where(evidence.rows < 0, -1, labelled[evidence.rows])
        others = evidence.pushes.sum(axis=1) - pushes.sum(axis=1)
        parts.append(
            (
                neighbours,
                evidence.weights,
                evidence.baseline,
                np.where(pushes == 0, -1, places[largest]),
                pushes,
                others,
            )
        )
    return Cases(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def _largest(pushes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    sizes, each = np.abs(pushes), np.arange(len(pushes))
    places, kept = np.zeros((len(pushes), count), int), np.zeros((len(pushes), count))
    for rank in range(min(count, pushes.shape[1])):
        places[:, rank] = top = sizes.argmax(axis=1)
        kept[:, rank], sizes[each, top] = pushes[each, top], -1
    return places, kept


def _trials(study: Study, settings: MapSettings, progress: Progress) -> tuple[ForestTrial, ...]:
    """Both forests with the same bags, trees and threads. A short fit first keeps compiling off the clock."""
    trials = []
    for forest in FORESTS:
        name = forest.replace("-", " ").capitalize()
        progress(f"Comparing forests: {name.lower()}", 0.85)
        fit_model(study, replace(settings, forest=forest, trees=4, bootstrap=False))
        started = time.perf_counter()
        model = fit_model(study, replace(settings, forest=forest)).model
        seconds, trees = time.perf_counter() - started, len(model.arrays.predictor.forest.roots)
        trials.append(
            ForestTrial(name, trees, model.score, seconds, model.position, model.hierarchy.labels())
        )
    return tuple(trials)
