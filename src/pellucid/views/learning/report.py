"""The page and the terminal text of `pellucid learn`."""

from dataclasses import asdict, replace

import numpy as np

from pellucid.analysis.learning.job import Case, Learned
from pellucid.analysis.learning.preparation import Scaling, spelled
from pellucid.data.notes import listed
from pellucid.views.figures import Player
from pellucid.views.flags import scene_without_flags
from pellucid.views.learners import player, view_of
from pellucid.views.learning.first_frame import preparation_frame
from pellucid.views.learning.scores import answer_of, prediction_panels, score_panels
from pellucid.views.scene import Grid, Panel, Scene, Section, Text
from pellucid.views.wording import counted

PAGE_ROWS, TERMINAL_ROWS = 1000, 30


def learned_scene(learned: Learned, on_page: bool) -> Scene:
    lesson, table = learned.run.lesson, learned.problem.table
    cautions = warnings_of(learned)
    warning = (Text(cautions, "warning", title="Take care"),) if cautions else ()
    steps = Section("Steps", (full_player(learned),), short_title="Steps")
    result = view_of(lesson.learner).result(lesson, learned.run.model)
    model = Section(
        "What was learned", tuple(result if on_page else map(_shortened, result)), short_title="Model"
    )
    listing = prediction_panels(learned, PAGE_ROWS if on_page else TERMINAL_ROWS)
    predictions = Section("Row by row", listing, short_title="Rows")
    scores = Section("Result", (*score_panels(learned), *warning), short_title="Result")
    cases = [
        Section(f"Case: {case.text[:80]}", case_panels(learned, case), short_title="Case")
        for case in learned.cases
    ]
    notes = Section("Notes", (Text(notes_of(learned), "list"),), short_title="Notes")
    # A terminal is read from the bottom, so there the answers come last.
    sections = (
        (steps, model, scores, *cases, predictions, notes)
        if on_page
        else (notes, steps, model, predictions, scores, *cases)
    )
    inputs = counted(len(learned.problem.schema.features), "input column")
    subtitle = f"{table.name}: {counted(len(learned.problem.rows), 'row')}, {inputs}"
    scene = Scene(lesson.learner.title, subtitle, sections, "This page holds rows of the table.")
    return scene_without_flags(scene) if on_page else scene


def full_player(learned: Learned) -> Player:
    steps = player(learned.run)
    return replace(
        steps, frames=(preparation_frame(learned), *steps.frames), labels=("Prepare", *steps.labels)
    )


def warnings_of(learned: Learned) -> tuple[str, ...]:
    return *learned.problem.warnings, *learned.splits.warnings


def notes_of(learned: Learned) -> tuple[str, ...]:
    problem, lesson = learned.problem, learned.run.lesson
    outcome, notes = problem.outcome, [*problem.table.notes, *problem.notes, *learned.splits.notes]
    if outcome and outcome.positive is not None:
        notes.append(
            f"The positive class is {outcome.classes[outcome.positive]}. Another can be chosen (--positive)."
        )
    target, unused = outcome and outcome.name, dict[str, list[str]]()
    for name, reason in problem.reasons.items():
        if reason and name != target:
            unused.setdefault(reason, []).append(name)
    notes += [f"Left out {listed(names)}: {reason}." for reason, names in list(unused.items())[:12]]
    if learned.fitted.preparation.target != Scaling():
        notes.append("The steps use the scaled target; predictions and errors are in the table's own units.")
    if len(learned.tests) > 1:
        notes.append("The steps are those of a fit to every row. Each fold was prepared and fitted afresh.")
    if settings := asdict(lesson.settings):
        said = (f"{name}={x if len(str(x)) < 40 else 'a list'}" for name, x in settings.items())
        notes.append(f"Settings: {', '.join(said)}.")
    return tuple(notes) or ("Every row and column was used as it is.",)


def _shortened(panel: Panel) -> Panel:
    """A table that the page shows a part at a time would flood a terminal."""
    if not (isinstance(panel, Grid) and panel.page and len(panel.rows) > 2 * TERMINAL_ROWS):
        return panel
    caption = f"The first {TERMINAL_ROWS} of {len(panel.rows):,} rows; the page has them all. {panel.caption}"
    return replace(panel, rows=panel.rows[:TERMINAL_ROWS], caption=caption.strip())


def case_panels(learned: Learned, case: Case) -> tuple[Panel, ...]:
    lesson, preparation = learned.run.lesson, learned.fitted.preparation
    said = [f"Prediction: {answer_of(learned, case.outputs)}"]
    for place, treatment in enumerate(preparation.treatments):
        feature, value = preparation.schema.features[place], case.values[0, place]
        seen = learned.problem.values[learned.train.rows, place]
        if np.isnan(value):
            said.append(f"{feature.name} is empty, so it is taken as {spelled(feature, treatment.fill)}.")
        elif treatment.how not in ("number", "bins") and value not in seen:
            said.append(f"No training row has this {feature.name}.")
    row = preparation.inputs(case.values)[0]
    return Text(tuple(said), "lead"), *view_of(lesson.learner).explanation(lesson, learned.run.model, row)
