"""Panels for held-out predictions, whoever made them."""

from collections.abc import Sequence

import numpy as np

from pellucid.analysis.curves import roc
from pellucid.analysis.learning.marking import Marks
from pellucid.analysis.map_result import Outcome
from pellucid.views.figures import Dots, Plot, Stroke
from pellucid.views.learn_scores import _by_class
from pellucid.views.learners.plane import MOST_DOTS
from pellucid.views.map_pictures import sample_rows
from pellucid.views.scene import Axis, Line, Lines, Panel

MOST_CLASSES_DRAWN = 40


def class_panels(marks: Marks, outcome: Outcome) -> tuple[Panel, ...]:
    """The confusion heat map, and each class's precision and recall."""
    confusion, by_class = _by_class(marks.figures(outcome), outcome)
    return (confusion, by_class) if len(outcome.classes) <= MOST_CLASSES_DRAWN else (by_class,)


def roc_panel(curves: Sequence[tuple[str, int, Marks]], outcome: Outcome) -> Lines:
    """A curve for each (name, style, marks)."""
    event, ends = outcome.positive or 0, np.array([0.0, 1.0])
    lines = []
    for name, style, marks in curves:
        x, y, *_ = roc(marks.outputs[:, event], marks.truth == event, weight=outcome.weights()[marks.rows])
        lines.append(Line(name, x, y, style))
    return Lines(
        Axis("False positive rate", (0, 1), percent=True),
        Axis("Recall", (0, 1), percent=True),
        (*lines, Line("Guessing", ends, ends, -1, dashed=True)),
        title=f"ROC for {outcome.classes[event]}",
        width="half",
    )


def fit_panel(marks: Marks) -> Plot:
    drawn, ends = sample_rows(len(marks.rows), MOST_DOTS), np.array([marks.truth.min(), marks.truth.max()])
    return Plot(
        Axis("Actual"),
        Axis("Predicted"),
        (Stroke(ends, ends, -1, dashed=True), Dots(marks.truth[drawn], marks.outputs[drawn, 0])),
        title="Held-out predictions",
        caption=f"A random {len(drawn):,} rows are drawn." * (len(drawn) < len(marks.rows)),
        width="half",
    )
