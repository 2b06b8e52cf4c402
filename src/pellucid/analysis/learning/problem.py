"""What is to be learned from a table: the target, the inputs, and the rows that belong together."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pellucid.algorithms.copies import find_units, fingerprints, first_twins, join_units
from pellucid.algorithms.learners.parts.limits import one_of
from pellucid.analysis.learning.registry import Learner
from pellucid.analysis.mapping.result import Outcome
from pellucid.analysis.study.follow_up import follow_up_columns
from pellucid.analysis.study.leaks import telltale_columns
from pellucid.analysis.study.outcome import read_outcome
from pellucid.analysis.study.preparing import SUBJECT_REASON, TIME_REASON
from pellucid.analysis.study.subjects import Subjects, find_subjects, subjects_from
from pellucid.data.kinds.categories import as_text
from pellucid.data.notes import counted, listed, quoted
from pellucid.data.schema import Feature, Schema
from pellucid.data.table import Table
from pellucid.errors import InputError

MOST_NUMBERED_CLASSES = 20
FEWEST_ROWS_FOR_LEAKS = 50  # in a textbook's table, a column that settles the outcome is the lesson


@dataclass(frozen=True)
class Question:
    target: str | None = None
    columns: tuple[str, ...] = ()  # the only inputs, if any are named
    ignore: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    group: str | None = None
    task: str | None = None  # "classification" or "regression", where a learner can do either
    drop_duplicates: bool = False
    keep: tuple[str, ...] = ()  # inputs that would be left out

    def __post_init__(self) -> None:
        if self.task is not None:
            one_of("task", self.task, "classification", "regression")


@dataclass(frozen=True)
class Problem:
    """Every array has an entry for each of the table's rows."""

    table: Table
    schema: Schema
    values: np.ndarray  # as `Schema.encode` gives them, or (rows,) texts
    outcome: Outcome | None  # None for clustering
    reference: Outcome | None  # known classes, which clusters are only compared with
    rows: np.ndarray  # those to learn from and to test on
    units: np.ndarray  # copies of a record, and one subject's rows, share a number
    reasons: dict[str, str | None]  # for every column: why it is left out, or None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def pose(table: Table, learner: Learner, question: Question) -> Problem:
    """Learners that take and give the same kinds of thing get the same problem."""
    clustering, notes, warnings = "clusters" in learner.gives, list[str](), list[str]()
    chosen, ignored, kept = (
        [table.column(x).name for x in names] for names in (question.columns, question.ignore, question.keep)
    )
    kept = chosen or kept
    group = question.group and table.column(question.group).name
    target = question.target or (table.target if table.target not in (*chosen, *ignored) else None)
    target = target and table.column(target).name
    aside = dict.fromkeys(ignored, "it is to be ignored") | ({group: SUBJECT_REASON} if group else {})
    if learner.takes == "text":
        chosen = [_text_column(table, chosen, {*aside, target})]
    if target is None and not clustering:
        target = _last_column(table, {*aside, *chosen})
        notes.append(
            f"The target is {quoted(target)}, the last column that could be. Another can be chosen (--target)."
        )
    if clustering and target and target not in chosen and _is_measured(table, target, question):
        aside[target], target = "it is the target, and has no classes to compare with the clusters", None
    outcome, rows = None, np.arange(table.cells.height)
    if target is not None:
        if target in chosen:
            raise InputError(
                f"{table.name}: {quoted(target)} is the target, so it cannot be an input too (--columns)."
            )
        aside[target] = "it is only compared with the clusters" if clustering else "it is the target"
        task = _task(table, target, learner, question)
        outcome, said = read_outcome(table, target, task, question.positive, learner.learns_a_concept)
        notes += said
    if outcome and not clustering:
        if learner.learns_a_concept and len(outcome.classes) > 2:
            raise InputError(
                f"{table.name}: {learner.title} needs two classes, and {quoted(outcome.name)} has "
                f"{len(outcome.classes)}. Name the one to learn as the positive class (--positive)."
            )
        rows = np.flatnonzero(~np.isnan(outcome.values))
        if unlabelled := table.cells.height - len(rows):
            notes.append(f"Left out {counted(unlabelled, 'row')} with no {quoted(outcome.name)}.")
    if question.drop_duplicates:
        once = rows[table.frame.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()[rows]]
        notes.append(f"Left out {counted(len(rows) - len(once), 'duplicate row')}.")
        rows = once

    leaks = dict[str, str]()
    wary = not clustering and outcome and len(rows) >= FEWEST_ROWS_FOR_LEAKS and np.ptp(outcome.values[rows])
    if outcome and wary:
        leaks = {name: how for name, how in _leaks(table, outcome).items() if name not in aside}
    barred = {name: how for name, how in leaks.items() if name not in kept}
    if learner.takes == "text" and chosen[0] in barred and _texts(table, {*aside, *barred}):
        chosen = [_text_column(table, [], {*aside, *barred})]
    aside |= {} if question.columns else barred
    reasons = _reasons(table, chosen, kept, aside)
    warnings += [
        f"{quoted(name)} is kept, although {how}. That may flatter the score."
        for name, how in leaks.items()
        if reasons[name] is None
    ]
    if barred and not question.columns:
        warnings.append(
            f"Left out for giving the outcome away: {listed(map(quoted, barred))}. "
            "If a column was known before the outcome, keep it (--keep)."
        )
    subjects = subjects_from(table, group) if group else None
    if learner.takes == "text":
        schema = Schema((Feature(chosen[0], "category"),))
        values = texts_of(table, chosen[0])
        units = table.cells[chosen[0]].rank("dense").fill_null(0).to_numpy().astype(int)
    else:
        schema, values = _encoded(table, reasons, chosen)
        if outcome and wary:
            subjects = subjects or _found_subjects(table, outcome, schema, values, kept, barred)
            if subjects and subjects.is_code and reasons[subjects.column] is None:
                reasons = _reasons(table, chosen, kept, aside | {subjects.column: SUBJECT_REASON})
                schema, values = _encoded(table, reasons, chosen)
        units = record_units(values)
    if subjects:
        units = join_units(units, subjects.of_row)
        notes.append(f"Rows with the same {quoted(subjects.column)} are taken as one subject's.")
    learned, reference = (None, outcome) if clustering else (outcome, None)
    return Problem(
        table, schema, values, learned, reference, rows, units, reasons, tuple(notes), tuple(warnings)
    )


def record_units(values: np.ndarray) -> np.ndarray:
    """Copies of a record share a number."""
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in values.T])
    return find_units(codes, first_twins(fingerprints(values)))


def texts_of(table: Table, name: str) -> np.ndarray:
    return as_text(table.cells[table.column(name).name]).fill_null("").to_numpy().astype(object)


def _leaks(table: Table, outcome: Outcome) -> dict[str, str]:
    """The columns that the map leaves out for giving the outcome away; and how they do."""
    times = follow_up_columns(table, outcome.name) if outcome.classes else []
    timed = dict.fromkeys(times, TIME_REASON)
    return timed | telltale_columns(table, outcome)


def _texts(table: Table, barred: set[str | None]) -> list[str]:
    return [x.name for x in table.columns if x.name not in barred and table.frame[x.name].dtype == pl.String]


def _text_column(table: Table, chosen: list[str], barred: set[str | None]) -> str:
    """The column with the most writing in it."""
    if len(chosen) > 1:
        raise InputError("A learner of text reads one column. Name only that one as the input (--columns).")
    words = _texts(table, barred)
    if not (chosen or words):
        raise InputError(
            f"{table.name} has no column of text to learn from. "
            "Choose a table that has one, or name the input (--columns)."
        )

    def writing(name: str) -> tuple[bool, float]:
        return table.column(name).kind != "id", float(table.frame[name].unique().str.len_chars().sum())

    return chosen[0] if chosen else max(words, key=writing)


def _last_column(table: Table, barred: set[str]) -> str:
    usable = [x.name for x in table.columns if x.name not in barred and x.kind in ("number", "category")]
    if not usable:
        raise InputError(f"{table.name} has no column that could be the target. Choose one (--target).")
    filled = [name for name in usable if table.frame[name].null_count() < 0.95 * table.frame.height]
    return (filled or usable)[-1]


def _is_measured(table: Table, target: str, question: Question) -> bool:
    """Whether the target has too many numbers to be classes, unless the user says that it is."""
    cells = table.frame[target].drop_nulls()
    many = cells.dtype.is_numeric() and cells.n_unique() > MOST_NUMBERED_CLASSES
    return many and not (question.task or question.positive)


def _task(table: Table, target: str, learner: Learner, question: Question) -> str | None:
    cells = table.frame[target].drop_nulls()
    numeric, distinct = cells.dtype.is_numeric(), cells.n_unique()
    if learner.gives == ("number",):
        if question.positive or question.task == "classification":
            raise InputError(
                f"{learner.title} predicts a number. Do not ask for classes (--positive or --task)."
            )
        return "regression"
    if "number" in learner.gives:
        nothing_repeats = numeric and distinct == len(cells) > 2 and not question.positive
        return question.task or ("regression" if nothing_repeats else None)
    if question.task == "regression":
        raise InputError(
            f"{learner.title} does not predict a number. Do not ask for one (--task or --scale-target)."
        )
    if _is_measured(table, target, question):
        raise InputError(
            f"{table.name}: {learner.title} needs classes, and {quoted(target)} holds {distinct:,} different "
            "numbers. Choose another column to predict (--target), or predict it as "
            "classes (--task classification)."
        )
    return "classification" if numeric else None


def _reasons(
    table: Table, chosen: list[str], kept: list[str], aside: dict[str, str]
) -> dict[str, str | None]:
    reasons: dict[str, str | None] = {}
    for column in table.columns:
        usable = column.kind in ("number", "category", "date") or column.name in kept
        unfit = None if usable else column.reason or column.kind
        if chosen:
            unfit = None if column.name in chosen else unfit or "it is not among the chosen columns"
        reasons[column.name] = aside.get(column.name, unfit)
    if None not in reasons.values():
        listing = listed((f"{name} ({reason})" for name, reason in reasons.items()), 6)
        raise InputError(
            f"{table.name} has no column left to learn from: {listing}. "
            "Leave fewer out, or name the inputs (--columns)."
        )
    return reasons


def _encoded(table: Table, reasons: dict[str, str | None], chosen: list[str]) -> tuple[Schema, np.ndarray]:
    schema = Schema.of(table, [name for name in dict.fromkeys(chosen or reasons) if reasons[name] is None])
    return schema, schema.encode(table)


def _found_subjects(
    table: Table, outcome: Outcome, schema: Schema, values: np.ndarray, kept: list[str], leaks: dict[str, str]
) -> Subjects | None:
    candidates = [column.name for column in table.columns if column.name not in (outcome.name, *leaks)]
    found = find_subjects(table, candidates, schema, values, outcome.values)
    return found._replace(is_code=False) if found and found.column in kept else found
