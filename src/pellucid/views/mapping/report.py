"""A map as a whole report, and as a short summary."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pellucid.analysis.mapping.result import ColumnUse, MapResult
from pellucid.data.notes import listed, quoted
from pellucid.views.flags import scene_without_flags
from pellucid.views.mapping.finding import (
    default_subgroups,
    finding,
    headline_figures,
    metric_title,
    score_interval,
    score_text,
)
from pellucid.views.mapping.performance import performance_panels
from pellucid.views.mapping.pictures import MAP_X, MAP_Y, binned_map, still_map
from pellucid.views.mapping.rows import RowData, embedded_rows
from pellucid.views.mapping.subgroups import characteristics_table, linked_groups, subgroup_table
from pellucid.views.mapping.survival import survival_sections
from pellucid.views.scene import Bar, Bars, Explorer, Grid, Panel, Scene, Section, Text
from pellucid.views.sharing import NOTES_WITHHELD, WITH_ROWS, file_stem, without_cells
from pellucid.views.wording import counted, percent

MOST_IMPORTANCE_BARS = 15
OPTIMISTIC = "Optimistic: in-sample map, which can separate even random labels"
CHOSEN_HERE = "The same rows chose the subgroups, which widens the gaps."
WITHOUT_ROWS = "This file holds no row-level data: only summaries and a binned picture."


def map_scene(result: MapResult, row_data: bool = True) -> Scene:
    """The full report. Without `row_data`, nothing in it belongs to a single row."""
    inputs = [column.name for column in _ranked_inputs(result)]
    rows = embedded_rows(result, inputs) if row_data else None
    sections = [
        Section("", (finding(result), *_warnings(result), headline_figures(result)), short_title="Finding"),
        _explorer_section(result, rows) if rows else _binned_section(result),
        *survival_sections(result.outcome, result.hierarchy.labels(), row_data, CHOSEN_HERE),
        Section(
            "How good are the predictions?",
            performance_panels(result, row_data),
            "Each row was predicted only by trees that never saw it, so these figures are a fair guide to "
            "new rows from the same source.",
            "Predictions",
        ),
        *_trial_sections(result, row_data),
        _column_section(result, _notes(result, row_data)),
        Section(
            "Characteristics by subgroup" if default_subgroups(result) else "Characteristics",
            (
                characteristics_table(
                    result, inputs, f"{file_stem(result.table.name)}-characteristics", row_data
                ),
            ),
            short_title="Characteristics",
        ),
        Section("Methods", (Text((without_cells(result.methods),), "quotable"),), short_title="Methods"),
    ]
    scene = Scene(
        f"Map of {result.outcome.name}",
        result.table.name,
        tuple(sections),
        WITH_ROWS if rows else WITHOUT_ROWS,
        {"points": rows.points, "evidence": rows.evidence} if rows else {},
    )
    return scene_without_flags(scene)


def map_picture(result: MapResult, row_data: bool = True) -> Scene:
    """The map alone, with whatever must be read before relying on it."""
    rows = embedded_rows(result, []) if row_data else None
    section = _explorer_section(result, rows) if rows else _binned_section(result)
    section = replace(section, title="", panels=(*section.panels, *_warnings(result)))
    data: dict[str, object] = {"points": rows.points} if rows else {}
    return scene_without_flags(
        Scene(f"Map of {result.outcome.name}", result.table.name, (section,), data=data)
    )


def map_summary(result: MapResult) -> Scene:
    """The finding, the score, the subgroups, and whatever qualifies them."""
    panels: list[Panel] = [finding(result), *_warnings(result), headline_figures(result)]
    if default_subgroups(result):
        panels.append(subgroup_table(result))
    if result.trials:
        panels.append(replace(_trial_table(result), title="Two forests compared"))
    if result.notes:
        panels.append(Text(result.notes, "list", title="Notes"))
    return Scene(f"Map of {result.outcome.name}", result.table.name, (Section("", tuple(panels)),))


def model_summary(trained: MapResult) -> Scene:
    """What a saved model still knows of its map."""
    lacking = "A model file does not keep its report's warnings. Ask for that report before relying on it."
    return map_summary(replace(trained, notes=(lacking,)))


def _ranked_inputs(result: MapResult) -> list[ColumnUse]:
    used = (column for column in result.columns if column.used and column.name != result.outcome.name)
    return sorted(used, key=lambda column: -column.importance)


def _warnings(result: MapResult) -> list[Text]:
    if not result.warnings:
        return []
    return [Text(result.warnings, "warning", title="Read this before relying on the finding")]


def _map_lead(result: MapResult) -> str:
    if not result.signal:
        return "With no signal, any shapes here are no evidence about the outcome."
    lead = f"Rows lie close together when they are alike in the ways that matter for {result.outcome.name}."
    return lead if result.optimistic else f"{lead} No row's own outcome decides where it lands."


def explorer_of(
    result: MapResult, drawn: np.ndarray, heading: str, guide: tuple[str, ...], omissions: Iterable[str]
) -> Explorer:
    """`drawn` are the training rows that it holds."""
    return Explorer(
        heading=heading,
        x=MAP_X,
        y=MAP_Y,
        groups=linked_groups(result, drawn),
        guide=guide,
        export_name=file_stem(result.table.name),
        stamp=OPTIMISTIC if result.optimistic else None,
        caption=" ".join(omissions),
    )


def _explorer_section(result: MapResult, rows: RowData) -> Section:
    drawn = rows.points.rows
    count = counted(len(result.position), "row")
    if len(drawn) < len(result.position):
        count = f"{len(drawn):,} of {count}"
    error = (
        "the probability not given to the true class" if result.outcome.classes else "the size of the miss"
    )
    guide = (
        "Each mark is one row. Only closeness has meaning: the axes have no units, and the width of a "
        "gap says little.",
        f"Error, among the colourings, is {error}.",
    )
    explorer = explorer_of(result, drawn, f"{result.table.name}: {count}", guide, rows.omissions)
    return Section("The map", (explorer,), _map_lead(result), "Map")


def _binned_section(result: MapResult) -> Section:
    picture = replace(
        binned_map(result.position, result.hierarchy.labels()),
        title=f"Map of {result.outcome.name}, binned",
        stamp=OPTIMISTIC if result.optimistic else None,
    )
    tables = (
        [subgroup_table(result, f"{file_stem(result.table.name)}-subgroups")]
        if default_subgroups(result)
        else []
    )
    return Section("The map", (picture, *tables), _map_lead(result), "Map")


def _trial_table(result: MapResult) -> Grid:
    rows = tuple(
        (
            trial.name,
            f"{trial.trees:,}",
            f"{score_text(trial.score, trial.score.estimate.value)} ({score_interval(trial.score)})",
            f"{trial.seconds:.2f}",
            str(len(np.unique(trial.labels[trial.labels >= 0]))),
        )
        for trial in result.trials
    )
    header = (
        "Forest",
        "Trees",
        f"{metric_title(result.score)} (95% interval)",
        "Seconds",
        "Subgroups",
    )
    return Grid(header, rows, (1, 2, 3, 4))


def _trial_sections(result: MapResult, row_data: bool) -> list[Section]:
    if not result.trials:
        return []
    draw, stamp = still_map if row_data else binned_map, OPTIMISTIC if result.optimistic else None
    maps = (
        replace(draw(trial.position, trial.labels), title=trial.name, width="half", stamp=stamp)
        for trial in result.trials
    )
    lead = "The same rows through two kinds of forest. Each map numbers its own subgroups."
    return [Section("Two forests compared", (_trial_table(result), *maps), lead, "Forests")]


def _notes(result: MapResult, row_data: bool) -> tuple[str, ...]:
    """A reading note can quote cells, so it goes wherever its column's cells do."""
    hidden = [quoted(c.name) for c in result.columns if not c.used and c.name != result.outcome.name]
    withheld = {
        note
        for note in result.table.notes
        if not row_data or (note.startswith("Column") and any(name in note for name in hidden))
    }
    kept = tuple(without_cells(note) for note in result.notes if note not in withheld)
    return (*kept, NOTES_WITHHELD) if withheld and not row_data else kept


def _column_section(result: MapResult, notes: tuple[str, ...]) -> Section:
    ranked = _ranked_inputs(result)
    shown, rest = ranked[:MOST_IMPORTANCE_BARS], ranked[MOST_IMPORTANCE_BARS:]
    bars = [Bar(c.name, c.importance, percent(c.importance), 0 if c.shapes_map else -1) for c in shown]
    caption = "Each column's share of the model's skill. Columns that say the same thing split the credit."
    if not result.signal:
        caption = "With no signal, this order is chance and means nothing."
    elif any(not column.shapes_map for column in shown):
        caption += " Grey columns do not shape the map."
    if rest:
        share = percent(sum(column.importance for column in rest))
        caption += f" Not shown: {counted(len(rest), 'column')}, with {share} in all."

    by_reason: dict[str, list[str]] = {}
    for column in result.columns:
        if not column.used and column.name != result.outcome.name:
            by_reason.setdefault(without_cells(column.reason or "not used"), []).append(column.name)
    left_out = tuple(f"{listed(names, 30)}: {reason}" for reason, names in by_reason.items())
    said_already = tuple(f": {reason}." for reason in by_reason)
    notes = tuple(note for note in notes if not (note.startswith("Left out") and note.endswith(said_already)))
    panels: list[Panel] = [
        Bars(tuple(bars), title="Column importance", caption=caption, width="half", tall=bool(notes)),
        Text(left_out or ("None: every column was used.",), "list", title="Columns left out", width="half"),
    ]
    if notes:
        panels.append(Text(notes, "list", title="Notes", width="half"))
    return Section("Which columns matter?", tuple(panels), short_title="Columns")
