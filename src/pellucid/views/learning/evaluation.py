"""Panels for held-out predictions, whoever made them."""

from collections.abc import Sequence

import numpy as np

from pellucid.analysis.curves import roc
from pellucid.analysis.learning.marking import Marks
from pellucid.analysis.mapping.result import Outcome
from pellucid.views.figures import Dots, Plot, Stroke
from pellucid.views.learners.plane import MOST_DOTS
from pellucid.views.learning.scores import LISTED_FOLDS, by_class_panels
from pellucid.views.mapping.pictures import sample_rows
from pellucid.views.scene import Axis, Bar, Bars, Figure, Figures, Grid, Line, Lines, Panel, Text
from pellucid.views.wording import counted, number

MOST_CLASSES_DRAWN, MOST_LISTED = 40, 200


def class_panels(marks: Marks, outcome: Outcome) -> tuple[Panel, ...]:
    """The confusion heat map, and each class's precision and recall."""
    confusion, by_class = by_class_panels(marks.figures(outcome), outcome)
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


def evaluation_panels(
    marks: Marks, ranked: Marks | None, outcome: Outcome, train_error: float, fold_scores: np.ndarray,
    notes: tuple[str, ...],
) -> tuple[Panel, ...]:  # fmt: skip
    """`marks` hold the decisions; `ranked` holds scores for the same rows, where a ROC can be drawn."""
    found = marks.figures(outcome)
    if outcome.classes:
        at_random = f"the commonest class; one at random gives {1 / len(outcome.classes):.1%}"
        figures = [
            Figure("Test accuracy", f"{found['right']}/{found['total']} ({found['accuracy']:.1%})"),
            Figure("Training accuracy", f"{1 - train_error:.1%}"),
            Figure("Guessing", f"{found['baseline']:.1%}", at_random),
        ]
        panels = list(class_panels(marks, outcome))
    else:
        figures = [
            Figure(
                "Test MSE", number(found["mse"], 6), "" if found["r2"] is None else f"R² {found['r2']:.3f}"
            ),
            Figure("Training MSE", number(train_error, 6)),
            Figure("Guessing", number(found["baseline"], 6), "the training rows' mean"),
        ]
        panels = [fit_panel(marks)]
    if ranked:
        figures.append(Figure("Test AUC", f"{ranked.figures(outcome)['auc']:.3f}", "guessing gives 0.5"))
        panels.append(roc_panel([("Held-out rows", 0, ranked)], outcome))
    if len(fold_scores) > 1:
        panels.append(_folds_panel(fold_scores, "Accuracy" if outcome.classes else "MSE"))
    if outcome.classes and len(wrong := np.flatnonzero(marks.outputs.argmax(axis=1) != marks.truth)):
        rows = tuple(
            (
                str(marks.rows[i]),
                outcome.classes[int(marks.truth[i])],
                outcome.classes[marks.outputs[i].argmax()],
            )
            for i in wrong[:MOST_LISTED]
        )
        title, header = f"Wrong: {counted(len(wrong), 'row')}", ("Position", "Actual", "Predicted")
        panels.append(Grid(header, rows, page=10, title=title, width="half"))
    return (Figures(tuple(figures)), *panels, *([Text(notes, "list")] if notes else ()))


def _folds_panel(scores: np.ndarray, metric: str) -> Bars:
    bars = tuple(Bar(f"Fold {i + 1}", float(x), number(x, 4)) for i, x in enumerate(scores[:LISTED_FOLDS]))
    mean, sd, variance = (number(x, 4) for x in (scores.mean(), scores.std(), scores.var()))
    caption = f"Over {len(scores):,} folds: mean {mean}, standard deviation {sd}, variance {variance}."
    return Bars(bars, title=f"{metric} in each fold", caption=caption, width="half")
