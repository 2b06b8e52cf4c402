"""The problem that every entrant is set, with the map's traps removed."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.copies import join_units
from pellucid.analysis.learning.problem import FEWEST_ROWS_FOR_LEAKS, Problem, Question, pose, record_units
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.analysis.mapping.notes import MOST_NAMED, exclusions
from pellucid.analysis.mapping.settings import MapOptions
from pellucid.analysis.study.outcome import read_outcome
from pellucid.analysis.study.preparing import Study, prepare_study
from pellucid.data.notes import counted, exactly, quoted
from pellucid.data.table import Table


class Field(NamedTuple):
    """The same rows and units, as columns and as text. At least one of the two is there."""

    columns: Problem | None
    text: Problem | None

    @property
    def problem(self) -> Problem:
        either = self.columns or self.text
        assert either is not None
        return either


def set_field(table: Table, target: str, options: MapOptions) -> Field:
    outcome, notes = read_outcome(table, target, options.task, options.positive)
    barred = {table.column(name).name for name in (target, *options.ignore, options.group) if name}
    free = [column for column in table.columns if column.name not in barred]
    texts = [column.name for column in free if column.kind == "text"]
    text = None
    if texts and outcome.classes:
        longest = max(texts, key=lambda name: table.frame[name].str.len_chars().sum())
        question = Question(target, (longest,), (), options.positive, options.group, "classification")
        text = pose(table, LEARNERS["naive-bayes"], question)
        if not (options.keep or any(column.kind in ("number", "category", "date") for column in free)):
            return Field(None, text)
    study = prepare_study(table, outcome, options)
    if study.telltales and np.count_nonzero(~np.isnan(outcome.values)) < FEWEST_ROWS_FOR_LEAKS:
        study = prepare_study(table, outcome, replace(options, keep=(*options.keep, *study.telltales)))
    units = record_units(study.values)
    if study.subjects:
        units = join_units(units, study.subjects.of_row)
    if text and text.schema.features[0].name in study.telltales:
        text = None
    if text:
        units = join_units(_repeated(text.values), units)
    rows = np.flatnonzero(~np.isnan(study.outcome.values))
    warnings = tuple(
        f"{name} is left out: {study.reasons[name]}. If it was known before the outcome, keep it (--keep)."
        for name in study.telltales[:MOST_NAMED]
    )
    said = (*notes, *_notes(study, len(study.values) - len(rows)))
    columns = Problem(
        table, study.schema, study.values, study.outcome, None, rows, units, study.reasons, said, warnings
    )
    return Field(columns, text and replace(columns, schema=text.schema, values=text.values))


def _repeated(texts: np.ndarray) -> np.ndarray:
    """Equal texts share a number, but empty cells are not copies of one another."""
    _, first, places = np.unique(texts, return_index=True, return_inverse=True)
    return np.where(texts == "", np.arange(len(texts)), first[places])


def _notes(study: Study, unlabelled: int) -> list[str]:
    outcome = study.outcome
    said = [f"Left out {names}: {why}." for why, names in exclusions(study.reasons, outcome.name).items()]
    if unlabelled:
        said.append(f"Left out {counted(unlabelled, 'row')} with no known {quoted(outcome.name)}.")
    if study.subjects:
        said.append(f"Rows with the same {quoted(study.subjects.column)} are taken as one subject's.")
    if follow_up := outcome.follow_up:
        said.append(
            f"The outcome is the event by the horizon {follow_up.column} = {exactly(follow_up.horizon)}. The "
            "ranked score and the forests allow for censoring; the other learners and figures do not."
        )
    return said
