"""Candidate Elimination: S, G and the version space's size after each row."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np

from pellucid.algorithms.learners.candidate_elimination import Model, Step
from pellucid.analysis.learning.lesson import Lesson, Names, Run
from pellucid.views.figures import Frame
from pellucid.views.learners import hypotheses
from pellucid.views.learners.hypotheses import bracketed, cells, rule, side_by_side
from pellucid.views.scene import Bar, Bars, Figure, Figures, Grid, Panel, Text
from pellucid.views.wording import counted, percent

_MEMBERS_IN_FRAME, _MEMBERS_IN_RESULT, _MEMBERS_IN_FORMULA = 12, 50, 6


def frames(run: Run) -> Iterator[Frame]:
    lesson, names = run.lesson, run.lesson.names
    for step in run.recording.steps:
        size, row = step.size, (f"Row {lesson.row_number(step.row):,}", lesson.data.X[step.row])
        yield Frame(
            f"{hypotheses.row_is(lesson, step.row, step.positive)}{_change(step)}.",
            f"S = {_set(names, step.specific)}; G = {_set(names, step.general)}; |VS| = {_count(size)}",
            (_sizes(step, size), _boundaries(names, step, _MEMBERS_IN_FRAME, row)),
        )


def _change(step: Step) -> str:
    if not len(step.general):
        return ", which every remaining hypothesis gets wrong: the version space collapses"
    members = f"{counted(step.dropped, 'member')} of G"
    if step.positive and step.widened:
        return ", so S widens to accept it" + (
            f", and we drop {members} for rejecting it" if step.dropped else ""
        )
    if step.dropped:
        return f", so we replace {members} that accepted it by {counted(step.added, 'narrower one')}"
    return ", which every remaining hypothesis gets right"


def _count(size: int | None) -> str:
    return "not counted" if size is None else f"{size:,}" if size < 10**15 else f"{Decimal(size):.3e}"


def _set(names: Names, members: np.ndarray) -> str:
    if len(members) > 1 and members.size > _MEMBERS_IN_FORMULA * 6:
        return f"{len(members):,} hypotheses"
    return f"{{{', '.join(bracketed(names, member) for member in members)}}}"


def _sizes(state: Step | Model, size: int | None) -> Figures:
    return Figures(
        (
            Figure("Version space", _count(size), "hypotheses that fit the rows read"),
            Figure("S", f"{len(state.specific):,}", "most specific"),
            Figure("G", f"{len(state.general):,}", "most general"),
        )
    )


def _boundaries(names: Names, state: Step | Model, most: int, *above: tuple[str, np.ndarray]) -> Grid:
    lines = [
        *above,
        *(("S", each) for each in state.specific),
        *(("G", each) for each in state.general[:most]),
    ]
    note = f"{most} of G's {len(state.general):,} members are shown." if len(state.general) > most else ""
    return side_by_side(names, lines, "The boundaries", note)


def _collapse(lesson: Lesson, model: Model) -> Text:
    warning = (
        f"The version space collapsed at row {lesson.row_number(model.collapsed_at):,}: no conjunction fits "
        "both it and the rows read before. A label is wrong, or the concept needs an 'or'; try ID3. With no "
        "hypothesis left to vote, every case gets the class shares of the training rows."
    )
    return Text((warning,), "warning")


def result(lesson: Lesson, model: Model) -> Iterator[Panel]:
    if not len(model.general):
        yield _collapse(lesson, model)
        return
    size = model.size
    left = (
        "one hypothesis is left, and it"
        if size == 1
        else f"{_count(size)} hypotheses are left. The narrowest"
    )
    yield Text(
        (f"{hypotheses.concept(lesson)}: {left} accepts {rule(lesson.names, model.specific[0])}.",), "lead"
    )
    yield _sizes(model, size)
    yield _boundaries(lesson.names, model, _MEMBERS_IN_RESULT)


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> Iterator[Panel]:
    vote = model.explain(row)
    if not vote.size:
        yield _collapse(lesson, model)
        return
    sides = ("Accept", vote.yes, model.positive), ("Reject", vote.size - vote.yes, int(not model.positive))
    tie = " The vote is tied, so the first class in order is given." if 2 * vote.yes == vote.size else ""
    yield Bars(
        tuple(
            Bar(side, votes / vote.size, f"{_count(votes)} ({percent(votes / vote.size)})", style)
            for side, votes, style in sides
        ),
        title=f"The version space's vote on {hypotheses.concept(lesson)}",
        caption=f"Accepted by {_count(vote.yes)} of {_count(vote.size)} hypotheses, and by "
        f"{vote.general_accepts.sum():,} of {len(model.general):,} in G.{tie}",
    )
    yield hypotheses.constraints(lesson.names, model.specific[0], row, "Against S")


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    return {
        "S": [cells(lesson.names, member) for member in model.specific],
        "G": [cells(lesson.names, member) for member in model.general],
        "size": model.size,
        "collapsed_at_row": None if len(model.general) else lesson.row_number(model.collapsed_at),
    }
