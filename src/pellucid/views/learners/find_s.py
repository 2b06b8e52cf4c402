"""Find-S: the hypothesis after each row."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pellucid.algorithms.learners.find_s import Model, Step, covered_negatives
from pellucid.algorithms.learners.parts.conjunctions import EMPTY
from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.data.notes import listed
from pellucid.views.figures import Frame
from pellucid.views.learners import hypotheses
from pellucid.views.learners.hypotheses import bracketed, rule, side_by_side
from pellucid.views.scene import Panel, Text
from pellucid.views.wording import counted


def frames(run: Run) -> Iterator[Frame]:
    lesson, names = run.lesson, run.lesson.names
    for step in run.recording.steps:
        row, after = lesson.data.X[step.row], bracketed(names, step.hypothesis)
        working = f"{bracketed(names, step.before)} ∨ {bracketed(names, row)} = " if step.positive else ""
        lines = (
            ("Before", step.before),
            (f"Row {lesson.row_number(step.row):,}", row),
            ("After", step.hypothesis),
        )
        yield Frame(
            f"{hypotheses.row_is(lesson, step.row, step.positive)}{_change(lesson, step)}.",
            f"h = {working}{after}",
            (side_by_side(names, lines, "The hypothesis"),),
        )


def _change(lesson: Lesson, step: Step) -> str:
    if not step.positive:
        return ", so Find-S ignores it"
    if step.before[0] == EMPTY:
        return ", the first such row, so the hypothesis becomes exactly this row"
    freed = [lesson.names.columns[column] for column in np.flatnonzero(step.before != step.hypothesis)]
    return f", so {listed(freed)} may now be anything" if freed else " and is already accepted"


def result(lesson: Lesson, model: Model) -> Iterator[Panel]:
    names = lesson.names
    yield Text(
        (f"{hypotheses.concept(lesson)}: the hypothesis accepts {rule(names, model.hypothesis)}.",), "lead"
    )
    yield side_by_side(names, [("h", model.hypothesis)], "The most specific hypothesis")
    if model.hypothesis[0] == EMPTY:
        yield Text(("No training row is positive, so there was nothing to learn from.",), "warning")
    if model.negatives_covered:
        rows = [f"{lesson.row_number(row):,}" for row in covered_negatives(lesson.data, model.hypothesis)]
        which = f" ({listed(rows, 8)})" if rows else ""
        warning = (
            f"The hypothesis is inconsistent: it also accepts {counted(model.negatives_covered, 'negative row')}"
            f"{which}. No single conjunction fits this table; try ID3."
        )
        yield Text((warning,), "warning")


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> Iterator[Panel]:
    missed = [lesson.names.columns[column] for column in np.flatnonzero(~model.explain(row).met)]
    verdict = (
        f"Rejected: it misses on {listed(missed)}." if missed else "Accepted: it meets every constraint."
    )
    yield Text((verdict,))
    yield hypotheses.constraints(lesson.names, model.hypothesis, row, hypotheses.concept(lesson))


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    return {
        "hypothesis": hypotheses.cells(lesson.names, model.hypothesis),
        "negatives_covered": model.negatives_covered,
        "consistent": not model.negatives_covered,
    }
