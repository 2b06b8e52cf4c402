"""How a frozen model does on new rows whose outcome is known, beside how it did in training."""

import re
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.scores import Estimate, mean_estimate
from pellucid.algorithms.targets import Targets
from pellucid.analysis import curves
from pellucid.analysis.mapping.fit import score_of
from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.mapping.predictor import Training
from pellucid.analysis.mapping.result import Outcome, Score, Subgroup
from pellucid.analysis.mapping.subgroup_figures import risk_by_horizon
from pellucid.analysis.predicting.models import Model
from pellucid.analysis.predicting.sample import Sample
from pellucid.analysis.study.outcome import reread_outcome, targets_of
from pellucid.analysis.study.preparing import outcome_in
from pellucid.analysis.study.subjects import find_subjects, subjects_from
from pellucid.data.batches.reading import typed
from pellucid.data.kinds.missing import is_usual_mark
from pellucid.data.names import has_name
from pellucid.data.notes import counted, quoted
from pellucid.data.table import Table
from pellucid.errors import InputError

FEWEST_SCORED = 5  # records; below this an interval means nothing
FEWEST_CONCLUSIVE = 30
_HORIZON_ADVICE = re.compile(r" Choose a horizon .*|: choose another horizon \S+\)")  # a saved one is fixed


class Agreement(NamedTuple):
    """Of the event's risk, the number, or with many classes the predicted class's probability."""

    predicted: float
    observed: Estimate
    bands: curves.Calibration


class SubgroupCheck(NamedTuple):
    trained: Subgroup
    size: int  # new rows with an outcome
    outcome: Estimate | None


class Validation(NamedTuple):
    outcome: Outcome  # in the new rows
    rows: int  # that have one
    score: Score | None  # None if the rows allow none
    calibration: Agreement
    training_calibration: Agreement
    subgroups: tuple[SubgroupCheck, ...]


def validate(model: Model, sample: Sample, group: str | None) -> tuple[Validation | None, list[str]]:
    """The figures if the table holds the outcome, and whatever must be read before they are believed."""
    trained, answers = model.outcome, sample.answers
    if model.score is None or not has_name(sample.table.cells.columns, trained.name):
        return None, []
    table, values = typed(sample.table), model.schema.encode_with_notes(sample.table)[0]
    warnings = _unreadable_outcomes(trained, table, sample.rows)
    is_category = np.array([feature.kind == "category" for feature in model.schema.features])
    if trained.follow_up and not has_name(table.cells.columns, trained.follow_up.column):
        return None, [f"Not validated: the table lacks the follow-up time, {trained.follow_up.column}."]
    try:
        outcome = outcome_in(trained, table, values, is_category)
    except InputError as error:  # the predictions are still good
        return None, [*warnings, f"Not validated. {_HORIZON_ADVICE.sub('', str(error))}"]
    if outcome is None:
        return None, warnings
    known, targets = ~np.isnan(outcome.values), targets_of(outcome)
    subjects = subjects_from(table, table.column(group).name) if group else None
    if not group:
        others = [c.name for c in table.columns if c.name != table.column(trained.name).name]
        subjects = find_subjects(table, others, model.schema, values, outcome.values)
    if subjects and subjects.of_row.max() + 1 < len(values):
        warnings.append(f"Rows with the same {subjects.column} count as one subject in the intervals.")
    of_row = subjects.of_row[known] if subjects else None
    units = Training.of(values[known], is_category, targets, of_row, 0)[1].units
    prediction = answers.prediction[known]
    obstacle = _why_no_score(outcome, targets, units)
    if obstacle or units.max() + 1 < FEWEST_CONCLUSIVE:
        warnings.append(obstacle or f"Only {len(units)} rows have an outcome, so these figures are rough.")
    then = targets_of(trained)
    return Validation(
        outcome,
        len(units),
        None if obstacle else score_of(prediction, targets, units),
        _agreement(prediction, targets, outcome.positive, units),
        _agreement(
            model.prediction[~np.isnan(trained.values)], then, trained.positive, np.arange(len(then.value))
        ),
        _subgroups(model, outcome, answers.columns["subgroup"], units) if isinstance(model, MapModel) else (),
    ), warnings


def _unreadable_outcomes(trained: Outcome, table: Table, places: np.ndarray) -> list[str]:
    name = table.column(trained.name).name
    rows = np.flatnonzero(np.isnan(reread_outcome(trained, table).values))
    marks = {"", *table.column(name).reading.missing, *table.options.missing}
    cells = [str(cell if cell == cell else "").strip() for cell in table.cells[name].gather(rows)]
    empty = table.cells[name].gather(rows).is_null()
    odd = [at for at, cell in enumerate(cells) if not (empty[at] or cell in marks or is_usual_mark(cell))]
    if not odd:
        return []
    row = int(rows[odd[0]])
    where = table.place(int(places[row]) if table.lines is None else row)
    what = "a class that the model never saw" if trained.classes else "not a number"
    return [
        f"In {counted(len(odd), 'row')}, {name} is {what}, like {quoted(cells[odd[0]])} in "
        f"{where}. They are left out of the validation, which may flatter it."
    ]


def _why_no_score(outcome: Outcome, targets: Targets, units: np.ndarray) -> str | None:
    if units.max() + 1 < FEWEST_SCORED:
        return f"There is no score: it needs at least {FEWEST_SCORED} separate cases with an outcome."
    if targets.outputs <= 2 and np.nanmin(outcome.values) == np.nanmax(outcome.values):
        return f"There is no score: {outcome.name} is the same in every row, so nothing can be told apart."
    return None


def _agreement(prediction: np.ndarray, targets: Targets, event: int | None, units: np.ndarray) -> Agreement:
    if targets.is_number:
        predicted, observed = prediction[:, 0], targets.value
    elif event is not None:
        predicted, observed = prediction[:, event], targets.output == event
    else:
        predicted, observed = prediction.max(axis=1), prediction.argmax(axis=1) == targets.output
    return Agreement(
        float(np.average(predicted, weights=targets.weight)),
        _mean(observed, targets.weight, units, not targets.is_number),
        curves.calibration(predicted, observed, targets.weight),
    )


def _mean(observed: np.ndarray, weight: np.ndarray, units: np.ndarray, is_share: bool) -> Estimate:
    estimate = mean_estimate(observed, weight, units, is_share)
    return estimate if is_share or np.ptp(units) else Estimate(estimate.value, np.nan, np.nan)


def _subgroups(
    model: MapModel, outcome: Outcome, labels: np.ndarray, units: np.ndarray
) -> tuple[SubgroupCheck, ...]:
    known, checks = ~np.isnan(outcome.values), []
    for number in model.hierarchy.default_ids():
        group, rows = model.hierarchy.subgroups[number], labels == number
        observed, theirs = outcome.values[rows & known], units[rows[known]]
        if group.outcome_class is not None:
            observed = observed == outcome.classes.index(group.outcome_class)
        if not len(theirs):
            estimate = None
        elif outcome.follow_up:
            estimate = risk_by_horizon(outcome.follow_up, rows, theirs)
        else:
            estimate = _mean(observed, np.ones(len(theirs)), theirs, bool(outcome.classes))
        checks.append(SubgroupCheck(group, len(theirs), estimate))
    return tuple(checks)
