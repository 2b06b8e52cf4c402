"""Linear regression: the line and its loss at each step, then the coefficients."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pellucid.algorithms.learners.linear import Model, Step, Terms
from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.data.notes import listed
from pellucid.views.figures import Frame
from pellucid.views.learners import fits
from pellucid.views.learners.fits import short, signed
from pellucid.views.learners.progress import progress_plots
from pellucid.views.scene import Figure, Figures, Panel, Text
from pellucid.views.wording import counted

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def frames(run: Run) -> Iterator[Frame]:
    lesson, steps, picture = run.lesson, run.recording.steps, fits.FitPicture(run.lesson)
    names = _term_names(lesson, run.model.terms)
    places = [number + 1 for number in run.recording.numbers]
    losses = progress_plots("Mean squared error", places, [step.loss for step in steps], loss=True)
    for step, loss in zip(steps, losses, strict=True):
        model = run.model._replace(weights=step.weights)
        ending = " This is the exact least-squares fit." if step is steps[-1] else ""
        line = f"{lesson.names.target} = {fits.equation(model.coefficients, names)}"
        rows = len(lesson.data.X)
        formula = f"{line};  Σ error² / n = {short(step.loss * rows)} / {rows:,} = {short(step.loss)}"
        yield Frame(_sentence(lesson, step, names) + ending, formula, (picture.plot(model.predict), loss))


def result(lesson: Lesson, model: Model) -> Iterator[Panel]:
    names, notes = _term_names(lesson, model.terms), _notes(lesson, model)
    about = "on the training rows" + ("" if lesson.settings.fit_intercept else ", about zero")
    yield Figures((
        Figure("r" if len(names) == 1 else "Multiple R", short(model.r), about),
        Figure("R²", short(model.r2), about),
        Figure("Root mean squared error", short(np.sqrt(model.loss)), counted(len(lesson.data.X), "row")),
    ))  # fmt: skip
    if notes:
        yield Text(tuple(notes), "warning")
    caption = fits.units_note(lesson)
    if np.isfinite(model.inference.errors).any():
        caption += (
            f"Two-sided t tests with {counted(model.freedom, 'degree')} of freedom. "
            "They assume independent rows whose errors have the same spread."
        )
    yield fits.coefficient_table(names, model.coefficients, model.inference, 0, "Coefficients", caption)
    yield fits.FitPicture(lesson).plot(model.predict)


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> Iterator[Panel]:
    baseline, parts, prediction = model.explain(row)
    sum_ = f"{short(baseline)} at the baseline {signed(parts.sum())} from the columns"
    yield Text((f"{lesson.names.target} = {sum_} = {short(prediction)}.",))
    origin = "its training mean" if lesson.settings.fit_intercept else "zero"
    caption = f"Each term's coefficient × its distance from {origin}."
    yield fits.contribution_bars(lesson.names.columns, parts, "Each column's contribution", caption)


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    names, coefficients = _term_names(lesson, model.terms), model.coefficients
    return {
        "intercept": float(coefficients[0]),
        "coefficients": fits.by_name(names, coefficients[1:]),
        **fits.inference_figures(names, model.inference),
        "r": model.r,
        "r2": model.r2,
        "mse": model.loss,
        "degrees_of_freedom": model.freedom,
        "notes": _notes(lesson, model),
    }


def _term_names(lesson: Lesson, terms: Terms) -> list[str]:
    return [
        lesson.names.columns[column] + (str(power).translate(_RAISED) if power > 1 else "")
        for column, power in zip(terms.columns, terms.powers, strict=True)
    ]


def _sentence(lesson: Lesson, step: Step, names: list[str]) -> str:
    if step.kind == "term":
        return f"Add {names[step.term]}: fit what is left of the error to the part of it that is new."
    start = f"the mean of {lesson.names.target}" if lesson.settings.fit_intercept else "zero"
    return {
        "start": f"Start with a flat line at {start}.",
        "descent": f"Move each standardised slope by {lesson.settings.learning_rate:g} × mean(error × column).",
        "exact": "The loss is a bowl, so solve for its lowest point and go the rest of the way.",
        "share": "Some terms repeat others, so share out the weight among them; no fitted value changes.",
    }[step.kind]


def _notes(lesson: Lesson, model: Model) -> list[str]:
    names, notes = _term_names(lesson, model.terms), []
    if model.freedom < 1:
        return [
            "There are as many terms as rows, so any outcome would fit exactly. No errors or p-values are given."
        ]
    if redundant := [names[term] for term in np.flatnonzero(np.isnan(model.inference.estimates[0, 1:]))]:
        notes.append(
            f"Redundant, being constant or a combination of earlier terms: {listed(redundant)}. Errors and p-values "
            "are for the fit without them, so the rest of a one-hot group is measured against its redundant level."
        )
    if np.isnan(model.inference.errors).all():
        notes.append("The fit is exact, so there is no noise from which to work out errors or p-values.")
    return notes
