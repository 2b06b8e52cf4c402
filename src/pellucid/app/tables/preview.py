"""A table before it is mapped: how it was read, what a map would make of it, and its overview."""

import json
from functools import lru_cache
from typing import Any

import polars as pl

from pellucid.data.options import ReadOptions
from pellucid.data.reading import load_table
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.views.flags import without_flags
lazy from pellucid.analysis.exploring.job import explore_table
lazy from pellucid.analysis.study.follow_up import ending_event, follow_up_columns
lazy from pellucid.analysis.study.leaks import telltale_columns
lazy from pellucid.analysis.study.outcome import read_outcome
lazy from pellucid.render.html import page_answers, render_page
lazy from pellucid.views.exploring.report import explore_scene

FIRST_CELLS, LONGEST_CELL = 4, 60


def preview(source: str, reading: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    table = _read(source, json.dumps(reading))
    first = table.cells.head(FIRST_CELLS).select(pl.all().cast(pl.String).str.head(LONGEST_CELL))
    columns = [
        {
            "name": x.name,
            "kind": x.kind,
            "reason": x.reason and without_flags(x.reason),
            "missing": missing,
            "first": cells.to_list(),
        }
        for x, missing, cells in zip(table.columns, table.frame.null_count().row(0), first, strict=True)
    ]
    target, outcome = options.get("target", table.target), None
    if target is not None:
        try:
            outcome = _outcome(table, target, options.get("task"), tuple(options.get("positive", ())))
        except InputError as error:  # the columns are still needed, to choose another
            outcome = {"error": without_flags(str(error))}
    return {
        "rows": table.frame.height,
        "columns": columns,
        "notes": list(map(without_flags, table.notes)),
        "target": target,
        "outcome": outcome,
    }


def overview(
    source: str, reading: dict[str, Any], options: dict[str, Any], page: bool = False
) -> dict[str, Any]:
    table = _read(source, json.dumps(reading))
    scene = explore_scene(explore_table(table, options.get("target"), tuple(options.get("id", ()))))
    return {"page": render_page(scene)} if page else {"scene": json.loads(page_answers(scene))}


@lru_cache(maxsize=1)  # trying one outcome after another reads the file once
def _read(source: str, reading: str) -> Table:
    return load_table(source, ReadOptions(**json.loads(reading)))


def _outcome(table: Table, target: str, task: str | None, positive: tuple[str, ...]) -> dict[str, Any]:
    outcome, _ = read_outcome(table, target, task, positive)
    times = follow_up_columns(table, outcome.name) if outcome.classes else []
    timed = ending_event(outcome) if outcome.positive is not None and not positive else outcome
    events = [None if x.positive is None else x.classes[x.positive] for x in (outcome, timed)]
    return {
        "values": sorted(outcome.class_of or outcome.classes),
        "event": events[0],
        "event_with_time": events[1],
        "follow_up": times,
        "telltales": telltale_columns(table, outcome),
    }
