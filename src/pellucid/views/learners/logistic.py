"""Logistic regression: the boundary and its loss at each step, then the coefficients."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pellucid.algorithms.learners.logistic import Model, Step
from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.data.notes import listed
from pellucid.views.figures import Frame
from pellucid.views.learners import fits
from pellucid.views.learners.fits import short, signed
from pellucid.views.learners.progress import progress_plots
from pellucid.views.scene import Panel, Text
from pellucid.views.wording import percent

CAUTIONS = {
    "separated": "A boundary separates the classes, or some of their rows, perfectly, so no finite fit exists "
    "and there are no p-values. These coefficients are only where the search stopped. Add a penalty, such as C=1.",
    "moving": "The fit had not converged when it reached max_iter. Raise max_iter.",
}


def frames(run: Run) -> Iterator[Frame]:
    lesson, steps, picture = run.lesson, run.recording.steps, fits.FitPicture(run.lesson)
    name = "Summed log loss" + (" + penalty" if lesson.settings.strength else "")
    losses = progress_plots(
        name, [step.iteration + 1 for step in steps], [step.loss for step in steps], loss=True
    )
    for step, loss in zip(steps, losses, strict=True):
        penalty = lesson.settings.strength * float((step.weights[:, 1:] ** 2).sum()) / 2
        total = f"−Σ ln p(true class) = {short(step.loss, 6)}"
        if lesson.settings.strength:
            parts = f"{short(step.loss - penalty)} + {short(penalty)}"
            total = f"−Σ ln p(true class) + Σ w² / 2C = {parts} = {short(step.loss, 6)}"
        formula = (
            f"{_score_name(lesson, -1)} = {fits.equation(step.weights[-1], lesson.names.columns)};  {total}"
        )
        yield Frame(
            _sentence(step), formula, (picture.plot(run.model._replace(weights=step.weights).predict), loss)
        )


def result(lesson: Lesson, model: Model) -> Iterator[Panel]:
    names = lesson.names
    if notes := _notes(lesson, model):
        yield Text(tuple(notes), "warning")
    caption = fits.units_note(lesson)
    if lesson.settings.strength:
        caption += (
            "The penalty shrinks the coefficients, so p-values would not be valid. Set penalty=none for them."
        )
    elif model.state == "converged":
        caption += "Two-sided Wald tests. They assume independent rows, and are rough when there are few."
    for place, estimates in enumerate(np.nan_to_num(model.inference.estimates)):
        title = f"Log odds of {names.classes[place + 1]} against {names.classes[0]}"
        yield fits.coefficient_table(
            names.columns, estimates, model.inference, place, title, "" if place else caption
        )
    yield fits.FitPicture(lesson).plot(model.predict)


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> Iterator[Panel]:
    evidence, classes = model.explain(row), lesson.names.classes
    place = int(evidence.scores.argmax())
    score, parts, name = evidence.scores[place], evidence.contributions[place], _score_name(lesson, place)
    if len(classes) == 2:
        chance = f"P({classes[1]}) = 1 / (1 + exp({short(-score)})) = {percent(evidence.probabilities[1])}."
    else:
        chance = f"P({classes[place]}) = exp({short(score)}) / Σ exp(score) = {percent(evidence.probabilities[place])}."
    sum_ = f"{short(evidence.baseline[place])} at the baseline {signed(parts.sum())} from the columns"
    yield Text((f"The {name} = {sum_} = {short(score)}.", chance))
    caption = "Each column's coefficient × its distance from its training mean."
    yield fits.contribution_bars(lesson.names.columns, parts, f"Contributions to the {name}", caption)
    yield fits.probability_bars(classes, evidence.probabilities)


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    columns, classes = lesson.names.columns, lesson.names.classes
    scored = classes[-len(model.weights) :]
    return {
        "intercepts": fits.by_name(scored, model.weights[:, 0]),
        "coefficients": {
            name: fits.by_name(columns, row[1:]) for name, row in zip(scored, model.weights, strict=True)
        },
        "reference_class": classes[0],
        "log_odds": {
            name: fits.inference_figures(columns, model.inference, i) for i, name in enumerate(classes[1:])
        },
        "loss": model.loss,
        "iterations": model.iterations,
        "converged": model.state == "converged",
        "separated": model.state == "separated",
        "notes": _notes(lesson, model),
    }


def _score_name(lesson: Lesson, place: int) -> str:
    classes = lesson.names.classes
    return f"log odds of {classes[1]}" if len(classes) == 2 else f"score of {classes[place]}"


def _sentence(step: Step) -> str:
    if not step.iteration:
        return "Start with every weight at zero, so that all classes are equally likely."
    if step.state == "separated":
        return (
            "Stop: rows are perfectly separated, so larger weights always do better and no finite fit exists."
        )
    if step.state == "converged":
        return "The loss has stopped falling: this is its lowest point."
    part = "" if step.length == 1 else f", going {percent(step.length)} of the way so as not to overshoot"
    if step.method == "sample":
        return f"Move the weights to a quick fit on a sample of the rows{part}."
    curvature = "curvature" if step.method == "Newton" else "estimated curvature"
    return f"Move the weights downhill by the loss's slope divided by its {curvature} ({step.method}){part}."


def _notes(lesson: Lesson, model: Model) -> list[str]:
    notes = [CAUTIONS[model.state]] if model.state in CAUTIONS else []
    if redundant := [
        lesson.names.columns[c] for c in np.flatnonzero(np.isnan(model.inference.estimates[0, 1:]))
    ]:
        notes.append(
            f"Held at zero, being constant or a combination of earlier columns: {listed(redundant)}."
        )
    return notes
