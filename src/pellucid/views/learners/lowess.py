"""LOWESS: the moving window, its weights and local line, and each robustness pass."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pellucid.algorithms.learners.lowess import Model, Step
from pellucid.algorithms.learners.parts.lowess_windows import Window
from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.views.figures import Dots, Frame, Plot, Stroke
from pellucid.views.learners import fits
from pellucid.views.learners.fits import short
from pellucid.views.learners.plane import Plane
from pellucid.views.scene import Axis, Figure, Figures, Grid, Panel, Text
from pellucid.views.wording import counted

MOST_POINTS = 300  # of a curve
MOST_ROWS = 10


class _Pictures:
    def __init__(self, lesson: Lesson, model: Model) -> None:
        self.plane, self.single = Plane(lesson), model.X.shape[1] == 1
        self.drawn = np.argsort(model.order)[self.plane.rows]  # places among the sorted rows

    def drawn_weights(self, model: Model, window: Window) -> np.ndarray:
        weights = np.zeros(len(model.y), np.float32)
        weights[window.rows] = window.weights
        return weights[self.drawn]

    def dots(self, weights: np.ndarray) -> Dots:
        return Dots(self.plane.x, self.plane.y, opacity=(0.15 + 0.85 * weights).astype(np.float32))

    def curve(self, model: Model, fitted: np.ndarray, style: int = 1) -> tuple[Stroke, ...]:
        if not (self.single and len(fitted)):
            return ()
        kept = np.linspace(0, len(fitted) - 1, min(len(fitted), MOST_POINTS)).round().astype(int)
        return (Stroke(model.X[model.anchors[kept], 0], fitted[kept], style, dashed=style < 0, width=2),)

    def window(self, model: Model, window: Window, point: np.ndarray, *curves: Stroke) -> Plot:
        plane, dots = self.plane, self.dots(self.drawn_weights(model, window))
        if not self.single:
            x, y = plane.project(point[None]).T
            return plane.plot(dots, Dots(x, y, 2, "star"), title="The window: darker rows count more")
        ends = np.clip(point[0] + np.array([-1, 1]) * window.radius, *plane.spans[0])
        band = Stroke(
            ends[[0, 1, 1, 0, 0]], np.array(plane.spans[1])[[0, 0, 1, 1, 0]], -1, filled=True, width=0.5
        )
        line = Stroke(ends, window.value + window.slopes[0] * (ends - point[0]), 2, width=2)
        centre = Dots(point, np.array([window.value]), 2, "star")
        return plane.plot(band, dots, *curves, line, centre, title="The window and its line")

    def weights(self, weights: np.ndarray) -> Plot:
        marks = (Dots(self.plane.x, weights.astype(np.float32)),)
        return Plot(
            self.plane.axes[0], Axis("Weight", (-0.05, 1.05)), marks, title="Each row's weight", width="half"
        )


def frames(run: Run) -> Iterator[Frame]:
    pictures = _Pictures(run.lesson, run.model)
    for step in run.recording.steps:
        yield _moved(run.lesson, pictures, step) if len(step.fitted) else _reweighted(pictures, step)


def result(lesson: Lesson, model: Model) -> Iterator[Panel]:
    pictures = _Pictures(lesson, model)
    yield Figures((
        Figure("Window", counted(model.size, "row"), f"of {len(model.y):,}"),
        Figure("Root mean squared error", short(_error(model)), "on the training rows"),
        Figure("Outliers", f"{(model.trust == 0).sum():,}", "rows given no weight"),
    ))  # fmt: skip
    if pictures.single:
        curve = pictures.curve(model, model.fitted)
        yield pictures.plane.plot(pictures.plane.dots(), *curve, title="The smooth curve")
    else:
        yield fits.FitPicture(lesson).plot(model.predict)


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> Iterator[Panel]:
    evidence, pictures, target = model.explain(row), _Pictures(lesson, model), lesson.names.target
    how = "between two windows' lines" if len(evidence.windows) > 1 else "from one window's line"
    rows = counted(len(evidence.rows), "row")
    yield Text((f"{target} = Σ share × {target} over {rows} = {short(evidence.prediction)}, read {how}.",))
    if ((row < model.X.min(axis=0)) | (row > model.X.max(axis=0))).any():
        yield Text(("This case lies outside the training rows, so the nearest line is extended.",), "warning")
    yield pictures.window(model, model.window(row), row, *pictures.curve(model, model.fitted))
    order, parts = np.argsort(-abs(evidence.shares), kind="stable"), evidence.shares * evidence.outcomes
    table = [
        (
            f"{lesson.row_number(evidence.rows[i]):,}",
            *(short(x[i]) for x in (evidence.outcomes, evidence.shares, parts)),
        )
        for i in order[:MOST_ROWS]
    ]
    if len(rest := order[MOST_ROWS:]):
        table.append(
            (counted(len(rest), "other"), "", short(evidence.shares[rest].sum()), short(parts[rest].sum()))
        )
    yield Grid(
        ("Row", target, "Share", "Contribution"),
        tuple(table),
        (1, 2, 3),
        title="The rows behind it",
        width="half",
    )


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    places = np.argsort(model.order)
    return {
        "window": model.size,
        "rmse": _error(model),
        "fitted": model.training_fit()[places].tolist(),
        "robustness_weights": model.trust[places].tolist(),
    }


def _error(model: Model) -> float:
    return float(np.sqrt(((model.y - model.training_fit()) ** 2).mean()))


def _moved(lesson: Lesson, pictures: _Pictures, step: Step) -> Frame:
    model, names = step.smoother, lesson.names
    point = model.X[model.anchors[len(step.fitted) - 1]]
    window = model.window(point)
    place = f"{names.columns[0]} = {short(point[0])}" + ("" if pictures.single else ", …")
    sweep = f"Robustness pass {step.sweep}" if step.sweep else "First pass"
    sentence = f"{sweep}: at {place}, fit a line to the nearest {counted(model.size, 'row')}, the nearer counting more."
    weight = f"(1 − (distance / {short(window.radius)})³)³" if window.radius else "1 for each tied row"
    line = fits.equation(np.append(window.value - window.slopes @ point, window.slopes), names.columns)
    weight += " × trust" if step.sweep else ""
    formula = f"weight = {weight};  {names.target} = {line} = {short(step.fitted[-1])}"
    curves = *pictures.curve(model, model.fitted, -1), *pictures.curve(model, step.fitted)
    panels = (
        pictures.window(model, window, point, *curves),
        pictures.weights(pictures.drawn_weights(model, window)),
    )
    return Frame(sentence, formula, panels)


def _reweighted(pictures: _Pictures, step: Step) -> Frame:
    model = step.smoother
    trust, ignored = model.trust[pictures.drawn], int((model.trust == 0).sum())
    sentence = (
        f"Before robustness pass {step.sweep}, trust each row less the farther it lies from the curve, "
        f"which leaves {counted(ignored, 'row')} with no weight."
    )
    formula = f"trust = (1 − (residual / {short(step.cutoff)})²)², where {short(step.cutoff)} = 6 × median |residual|"
    plot = pictures.plane.plot(
        pictures.dots(trust), *pictures.curve(model, model.fitted), title="Paler rows are trusted less"
    )
    return Frame(sentence, formula, (plot, pictures.weights(trust)))
