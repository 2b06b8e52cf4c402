"""From a table and its outcome to what a model may learn from, with the traps that inflate a score removed."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.values import Values
from pellucid.analysis.mapping.result import Outcome
from pellucid.analysis.mapping.settings import MapOptions
from pellucid.analysis.study.follow_up import by_horizon, ending_event, follow_up_columns
from pellucid.analysis.study.inputs import choose_inputs
from pellucid.analysis.study.leaks import telltale_columns
from pellucid.analysis.study.outcome import reread_outcome
from pellucid.analysis.study.subjects import Subjects, find_subjects, subjects_from
from pellucid.data.schema import Schema
from pellucid.data.table import Table
from pellucid.errors import InputError

FEWEST_GROUPS = 5
TIME_REASON = "it is follow-up time, which is not known in advance"
SUBJECT_REASON = "it tells which rows belong to one subject"


class Study[Cells: Values = np.ndarray](NamedTuple):
    schema: Schema
    values: Cells
    outcome: Outcome
    reasons: dict[str, str | None]  # for every column in file order: why it is left out, or None
    subjects: Subjects | None = None
    telltales: tuple[str, ...] = ()  # left out for giving the outcome away

    def is_category(self) -> np.ndarray:
        return np.array([feature.kind == "category" for feature in self.schema.features])


def prepare_study(table: Table, outcome: Outcome, options: MapOptions) -> Study:
    def named(names: tuple[str | None, ...]) -> list[str]:
        return [table.column(name).name for name in names if name is not None]

    kept, group = named(options.keep), named((options.group,))
    times = _follow_up_times(table, outcome, options, [*kept, *named(options.ignore), *group])
    set_aside = {
        **dict.fromkeys(named(options.ignore), "it was left out on request"),
        **dict.fromkeys(named(options.ids), "it names the rows"),
        **dict.fromkeys(times, TIME_REASON),
        **{name: SUBJECT_REASON for name in group if name not in kept},
        **({outcome.name: "it is the outcome"} if outcome.name in table.typed else {}),
    }
    telltales = {
        n: how for n, how in telltale_columns(table, outcome).items() if n not in kept and n not in set_aside
    }
    set_aside |= telltales
    study = _encode(table, outcome, choose_inputs(table, set_aside, options.keep))

    if group:
        subjects: Subjects | None = named_subjects(table, outcome, group[0])
    else:
        barred = {outcome.name, *times, *telltales, *kept}
        candidates = [name for name in study.reasons if name not in barred]
        subjects = find_subjects(table, candidates, study.schema, study.values, outcome.values)
        if subjects and subjects.is_code:
            study = _without(
                study, choose_inputs(table, {subjects.column: SUBJECT_REASON} | set_aside, options.keep)
            )
    if _nothing_varies(study.values, np.flatnonzero(~np.isnan(outcome.values))):
        raise InputError(f"{table.name} has no usable column to learn from: each is the same in every row.")
    if times and outcome.positive is not None:
        outcome = outcome if options.positive else ending_event(outcome)
        outcome = by_horizon(
            table,
            outcome,
            times[0],
            options.horizon,
            study.values,
            study.is_category(),
            options.settings.seed,
        )
    return study._replace(outcome=outcome, subjects=subjects, telltales=tuple(telltales))


def outcome_in(trained: Outcome, table: Table, values: np.ndarray, is_category: np.ndarray) -> Outcome | None:
    """A model's outcome in a new table, with its pooling and its horizon; None if the table lacks it."""
    needed = [trained.name, *([trained.follow_up.column] if trained.follow_up else [])]
    present = {name.strip().lower() for name in table.frame.columns}
    if any(name.strip().lower() not in present for name in needed):
        return None
    outcome = reread_outcome(trained, table)
    if np.isnan(outcome.values).all():
        return None
    if follow_up := trained.follow_up:
        return by_horizon(table, outcome, follow_up.column, follow_up.horizon, values, is_category)
    return outcome


def _follow_up_times(table: Table, outcome: Outcome, options: MapOptions, spoken_for: list[str]) -> list[str]:
    """Every follow-up time stays out of the inputs; the first one times the outcome."""
    found = (
        [name for name in follow_up_columns(table, outcome.name) if name not in spoken_for]
        if outcome.classes
        else []
    )
    if options.time is not None:
        chosen = table.column(options.time).name
        if chosen == outcome.name:
            raise InputError(
                "The follow-up time (--time) cannot be the outcome (--target), which says how follow-up ended."
            )
        found = [chosen, *(name for name in found if name != chosen)]
    if options.horizon is not None and not found:
        raise InputError("A horizon (--horizon) needs a follow-up time: name its column (--time).")
    if (options.time is not None or options.horizon is not None) and outcome.positive is None:
        raise InputError(
            f"A follow-up time needs a yes/no outcome. Name the event in {outcome.name!r} (--positive)."
        )
    return found


def named_subjects(table: Table, outcome: Outcome, name: str) -> Subjects:
    subjects = subjects_from(table, name)
    if (count := len(np.unique(subjects.of_row[~np.isnan(outcome.values)]))) < FEWEST_GROUPS:
        raise InputError(
            f"{table.name}: {name} gives only {count} subjects (--group). "
            f"A score needs at least {FEWEST_GROUPS}. Name the column that identifies each patient or sample."
        )
    return subjects


def _encode(table: Table, outcome: Outcome, reasons: dict[str, str | None]) -> Study:
    used, labelled = [name for name, why in reasons.items() if why is None], ~np.isnan(outcome.values)
    schema = Schema.of(table, used, None if labelled.all() else labelled)
    return Study(schema, schema.encode(table), outcome, reasons)


def _without(study: Study, reasons: dict[str, str | None]) -> Study:
    used = [reasons[feature.name] is None for feature in study.schema.features]
    schema = Schema(
        tuple(feature for feature, stays in zip(study.schema.features, used, strict=True) if stays)
    )
    return study._replace(
        schema=schema,
        values=study.values if all(used) else study.values.compress(used, axis=1),
        reasons=reasons,
    )


def _nothing_varies(values: np.ndarray, rows: np.ndarray) -> bool:
    parts = (values[rows[block]] for block in chain([slice(2)], blocks(len(rows), 256)))  # two rows mostly do
    return all(
        np.array_equal(part, np.broadcast_to(values[rows[0]], part.shape), equal_nan=True) for part in parts
    )
