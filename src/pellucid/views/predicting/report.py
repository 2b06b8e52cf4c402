"""New cases on a saved map, explained and validated, as a whole report."""

from dataclasses import dataclass, replace

import numpy as np

from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.mapping.result import MapResult
from pellucid.analysis.predicting.job import Predictions
from pellucid.analysis.predicting.on_map import overlay, training_result
from pellucid.analysis.predicting.validation import Validation
from pellucid.views.fields import Field, narrow
from pellucid.views.flags import scene_without_flags
from pellucid.views.mapping.performance import performance_panels
from pellucid.views.mapping.pictures import SMALLEST_BIN, binned_map, sample_rows
from pellucid.views.mapping.report import OPTIMISTIC, WITHOUT_ROWS, explorer_of
from pellucid.views.mapping.rows import Points, embedded_rows
from pellucid.views.mapping.survival import survival_sections
from pellucid.views.predicting.summary import (
    WARNING_TITLE,
    calibration_table,
    comparison_table,
    finding,
    leading_predictions,
    subgroup_tables,
    title,
)
from pellucid.views.scene import Lines, Panel, Scene, Section, Text
from pellucid.views.sharing import WITH_ROWS, without_cells
from pellucid.views.wording import counted

CHOSEN_BEFORE = "These are the new rows alone, in subgroups that were chosen without them."
MOST_NEW_ROWS, BACKDROP_ROWS = 5000, 3000


@dataclass(frozen=True)
class OverlaidPoints(Points):
    training_from: int  # training row k is given the row number `training_from + k`


def predictions_scene(result: Predictions, row_data: bool = True) -> Scene:
    """Without `row_data`, nothing in it belongs to a single row."""
    model, name = result.model, result.sample.table.name
    if not row_data and result.rows < SMALLEST_BIN:
        reason = f"A summary of fewer than {SMALLEST_BIN} rows would give those rows away, so there is none."
        return Scene(title(result), name, (Section("", (Text((reason,)),)),), WITHOUT_ROWS)
    if not row_data and result.validation and result.validation.rows < 2 * SMALLEST_BIN:  # two bands
        result = replace(result, validation=None)
    opening: list[Panel] = [finding(result)]
    if result.warnings:
        opening.append(Text(tuple(map(without_cells, result.warnings)), "warning", title=WARNING_TITLE))
    if row_data:
        opening.append(leading_predictions(result))
    sections, data = [Section("", tuple(opening), short_title="Finding")], dict[str, object]()
    if isinstance(model, MapModel):
        section, data = _explorer(result, model) if row_data else (_binned(result, model), data)
        sections.append(section)
    if result.validation:
        panels = _validation_panels(result, result.validation, row_data)
        lead = "The model is frozen: nothing was fitted to the new rows."
        sections.append(Section("Does the model hold up?", panels, lead, "Validation"))
        if isinstance(model, MapModel):
            labels = result.sample.answers.columns["subgroup"]
            sections += survival_sections(result.validation.outcome, labels, row_data, CHOSEN_BEFORE)
    if tables := subgroup_tables(result, 0 if row_data else SMALLEST_BIN):
        sections.append(Section("Subgroups", (replace(tables[0], title=""),), short_title="Subgroups"))
    if result.notes and row_data:
        sections.append(Section("Notes", (Text(tuple(map(without_cells, result.notes)), "list"),)))
    notice = f"{WITH_ROWS} It also holds training rows' outcomes." if row_data else WITHOUT_ROWS
    return scene_without_flags(Scene(title(result), name, tuple(sections), notice, data))


def _explorer(result: Predictions, model: MapModel) -> tuple[Section, dict[str, object]]:
    places = sample_rows(len(result.sample.rows), MOST_NEW_ROWS)
    sample, trained = result.sample.take(places), training_result(model, result.sample.table)
    actual = result.validation.outcome.values[places] if result.validation else np.full(len(places), np.nan)
    backdrop = sample_rows(len(model.position), BACKDROP_ROWS)
    both, old = overlay(model, sample, actual, backdrop, result.id_columns)
    ranked = sorted(both.columns, key=lambda column: -column.importance)
    rows = embedded_rows(both, [column.name for column in ranked])

    sources = narrow(np.concatenate([sample.answers.unusual, np.full(len(old), 2)]))
    source = Field(
        "Source", "source", "category", sources, levels=["New", "New, unusual", "Training"], styles=[0, 1, -1]
    )
    numbers = narrow(np.concatenate([sample.rows, result.rows + old]))
    drawn = rows.points
    points = OverlaidPoints(numbers, drawn.x, drawn.y, drawn.finest, (source, *drawn.fields), result.rows)
    neighbours = rows.evidence.neighbours.astype(int)
    evidence = replace(
        rows.evidence, neighbours=narrow(np.where(neighbours < 0, -1, neighbours + result.rows))
    )
    omissions = list(rows.omissions)
    if len(places) < result.rows:
        omissions.append(
            f"The map and its table hold a random {len(places):,} of the {result.rows:,} new rows."
        )
    if len(old) < len(model.position):
        omissions.append(f"{len(old):,} of the {len(model.position):,} training rows are drawn.")
    heading = f"{sample.table.name}: {counted(len(places), 'new row')} on the training map"
    guide = (
        "New rows are in colour and training rows in grey. Open a new row to see what pushed its "
        "prediction, and the training rows behind it.",
        "Training rows show only their outcome, prediction and subgroup.",
    )
    explorer = explorer_of(trained, old, heading, guide, omissions)
    lead = (
        "The map has not moved: each new row is placed among the training rows most like it. "
        "The figures in the list of subgroups are from training."
    )
    return Section("New rows on the map", (explorer,), lead, "Map"), {"points": points, "evidence": evidence}


def _binned(result: Predictions, model: MapModel) -> Section:
    columns, stamp = result.sample.answers.columns, OPTIMISTIC if model.settings.in_sample else None
    maps = {
        "New rows, binned": binned_map(
            np.column_stack([columns["map_x"], columns["map_y"]]), columns["subgroup"]
        ),
        "Training rows, binned": binned_map(model.position, model.hierarchy.labels()),
    }
    panels = tuple(replace(picture, title=name, width="half", stamp=stamp) for name, picture in maps.items())
    return Section("New rows on the map", panels, short_title="Map")


def _validation_panels(result: Predictions, validation: Validation, row_data: bool) -> tuple[Panel, ...]:
    comparison = comparison_table(result, validation)
    if not isinstance(result.model, MapModel) or validation.score is None:
        return comparison, calibration_table(validation)
    trained = training_result(result.model, result.sample.table)
    new = replace(trained, outcome=validation.outcome, prediction=result.sample.answers.prediction)
    return comparison, *_beside_training(performance_panels(new, row_data), trained)


def _beside_training(panels: tuple[Panel, ...], trained: MapResult) -> list[Panel]:
    """Each curve of the model is joined by the same curve from training."""
    before = {panel.title: panel for panel in performance_panels(trained, row_data=False)}
    joined: list[Panel] = []
    for panel in panels:
        old = before.get(panel.title)
        if isinstance(panel, Lines) and isinstance(old, Lines) and len(panel.lines) == 2:
            (guide, line), (old_guide, old_line) = panel.lines, old.lines
            ends = np.array([min(guide.x[0], old_guide.x[0]), max(guide.x[1], old_guide.x[1])])
            lines = (
                replace(guide, x=ends, y=ends),
                replace(old_line, name="Training", style=2),
                replace(line, name="New rows"),
            )
            domain = panel.x.domain and (float(ends[0]), float(ends[1]))
            x, y = replace(panel.x, domain=domain), replace(panel.y, domain=domain)
            joined.append(replace(panel, x=x, y=y, lines=lines))
        else:
            joined.append(panel)
    return joined
