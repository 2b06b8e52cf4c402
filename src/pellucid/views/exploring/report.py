"""An exploration as a whole report, and as a short summary."""

import math
from dataclasses import replace

from pellucid.analysis.exploring.columns import ColumnSummary
from pellucid.analysis.exploring.job import Exploration
from pellucid.views.exploring.columns import (
    FEWEST_ANONYMOUS,
    STATISTICS,
    clipped,
    column_card,
    statistics,
    target_cards,
    that_fit,
)
from pellucid.views.exploring.findings import findings, headline_figures
from pellucid.views.exploring.rows import embedded_rows, first_rows
from pellucid.views.flags import scene_without_flags
from pellucid.views.scene import Cards, Grid, Heatmap, Panel, Scene, Section, Text, Workbench
from pellucid.views.sharing import NOTES_WITHHELD, WITH_ROWS, file_stem, without_cells

MOST_IN_MATRIX = 30
MOST_IN_TERMINAL = 40
WITHOUT_ROWS = "This file holds no row-level data: only summaries."
STRENGTH = "0 means unrelated, and 1 that one column settles the other."


def explore_scene(result: Exploration, row_data: bool = True) -> Scene:
    """The full report. Without `row_data`, nothing in it belongs to a single row."""
    stem, target = file_stem(result.table.name), result.target
    opening: list[Panel] = [_findings(result), headline_figures(result)]
    if row_data:
        opening.append(first_rows(result))
    cards = Cards(that_fit(column_card(column, row_data) for column in result.columns))
    columns = result.columns[: len(cards.cards)]
    limit = (
        f"The first {len(columns):,} columns; the JSON has them all."
        if len(columns) < len(result.columns)
        else ""
    )
    sections = [
        Section("", tuple(opening), short_title="Findings"),
        Section("The columns", (cards,), limit, "Columns"),
    ]
    if target and target.breakdowns:
        against = target_cards(target, row_data)
        lead = f"Strongest link first: {STRENGTH} A link is no proof of a cause. {against.caption}"
        title = f"Each column against {target.column.name}"
        sections.append(Section(title, (replace(against, caption=""),), lead, "Target"))
    rows, omissions = embedded_rows(result) if row_data else (None, "")
    if rows and rows.fields:
        name = stem if len(rows.positions) == rows.total else f"{stem}-sample"
        sections.append(Section("Plot and filter", (_workbench(result, name),), omissions, "Plots"))
    if result.links:
        sections.append(Section("What goes with what?", _matrices(result), short_title="Associations"))
    table = replace(_statistics(columns, row_data, STATISTICS), export_name=f"{stem}-statistics", page=25)
    notes = tuple(map(without_cells, result.table.notes))
    if notes and not row_data:
        notes = (NOTES_WITHHELD,)
    sections.append(Section("Summary statistics", (table, *_reading(notes)), limit, "Statistics"))
    scene = Scene(
        "Table overview",
        result.table.name,
        tuple(sections),
        WITH_ROWS if row_data else WITHOUT_ROWS,
        {"rows": rows} if rows else {},
    )
    return scene_without_flags(scene)


def explore_summary(result: Exploration) -> Scene:
    """The findings, a line for each column, and what reading inferred."""
    table = _statistics(result.columns[:MOST_IN_TERMINAL], True, ("Min", "Mean", "Max"))
    if (rest := len(result.columns) - MOST_IN_TERMINAL) > 0:
        table = replace(table, caption=f"And {rest:,} more: see the report, or --json.")
    panels = (_findings(result), headline_figures(result), table, *_reading(result.table.notes))
    return Scene("Table overview", result.table.name, (Section("", panels),))


def _findings(result: Exploration) -> Text:
    return Text(findings(result), "lead", width="two-thirds")


def _workbench(result: Exploration, export_name: str) -> Workbench:
    if (target := result.target) and target.breakdowns:
        return Workbench(target.column.name, target.breakdowns[0].column.name, export_name)
    return Workbench(None, next(iter(result.compared), ""), export_name)


def _reading(notes: tuple[str, ...]) -> list[Text]:
    return [Text(notes, "list", title="What reading inferred")] if notes else []


def _statistics(columns: tuple[ColumnSummary, ...], row_data: bool, names: tuple[str, ...]) -> Grid:
    def row(column: ColumnSummary) -> tuple[str, ...]:
        figures = statistics(column, row_data)
        counts = (f"{column.missing:,}", f"{column.distinct:,}", *(figures.get(name, "") for name in names))
        level, rows = column.commonest[0] if column.kind == "category" and column.commonest else ("", 0)
        shown = rows >= (1 if row_data else FEWEST_ANONYMOUS)
        return column.name, column.kind, *counts, f"{clipped(level, 24)} ({rows:,})" if shown else ""

    header = ("Column", "Kind", "Missing", "Distinct", *names, "Commonest")
    return Grid(header, tuple(map(row, columns)), tuple(range(2, len(header) - 1)), one_line=True)


def _matrices(result: Exploration) -> tuple[Panel, ...]:
    chosen = set(result.compared[:MOST_IN_MATRIX])
    names = tuple(column.name for column in result.columns if column.name in chosen)

    def strength(a: str, b: str) -> float:
        link = result.links.get((a, b)) or result.links.get((b, a))
        return link.strength if link else math.nan

    def selection(shown: int, available: int) -> str:
        return (
            f" Shown: {shown} of {available:,} columns, chosen for their strong links."
            if shown < available
            else ""
        )

    comparable = [column for column in result.columns if column.comparable]
    associations = Heatmap(
        names,
        [[strength(a, b) for b in names] for a in names],
        title="Associations between columns of any kind",
        caption=f"{STRENGTH} Each figure uses the rows that have both values, and is corrected for the number "
        f"of levels.{selection(len(names), len(comparable))}",
    )
    if len(result.correlated) < 2:
        return (associations,)
    numbers = selection(len(result.correlated), sum(column.kind == "number" for column in comparable))
    correlations = Heatmap(
        result.correlated,
        result.correlations.tolist(),
        title="Correlations between numbers",
        caption=f"Pearson's r: 1 is a rising straight line, and −1 a falling one.{numbers}",
    )
    if len(names) > 12:
        return associations, correlations
    return replace(associations, width="half"), replace(correlations, width="half")
