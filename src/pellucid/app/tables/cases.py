"""Cases that are typed in: the form's fields, and each case's prediction with its evidence."""

import json
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pellucid.analysis.mapping.model import Explanation, MapModel
from pellucid.analysis.model_files.saving import read_model
from pellucid.analysis.predicting.job import predict_batches
from pellucid.app.tables.choices import is_number, is_text
from pellucid.data.names import find_name
from pellucid.data.schema import Feature, Schema
from pellucid.data.table import Column, Table
from pellucid.errors import InputError
from pellucid.render.html import page_answers
from pellucid.views.predicting.report import predictions_scene

MOST_LEVELS, MOST_NEIGHBOURS = 1000, 10


def inputs_of(model: MapModel) -> list[dict[str, Any]]:
    """The model's columns, the most important first."""
    inputs = []
    for place in np.argsort(-model.importance, kind="stable"):
        feature, (low, *_, high) = model.schema.features[place], model.arrays.ranges.extremes[:, place]
        field: dict[str, Any] = {"name": feature.name, "kind": feature.kind}
        if feature.kind == "category":
            field["levels"] = sorted(feature.levels[:MOST_LEVELS])
        elif feature.kind == "number" and np.isfinite(high - low):
            field |= {"min": float(low), "max": float(high)}
        inputs.append(field)
    return inputs


@lru_cache(maxsize=1)  # cases come one after another, and reading the model takes longer than answering one
def _model(path: str, _written_at: int) -> MapModel:
    model = read_model(path).model
    assert isinstance(model, MapModel)
    return model


def explain_cases(model: str, cases: list[dict[str, Any]], scene: bool = False) -> dict[str, Any]:
    fitted = _model(model, Path(model).stat().st_mtime_ns)
    table = _table(fitted.schema, cases)
    values, unread = fitted.schema.encode_with_notes(table)
    if unread:
        raise InputError(f"Correct or empty what cannot be read. {' '.join(unread)}")
    if np.isnan(values).all(axis=1).any():
        raise InputError("A case needs a value in at least one column.")
    predicted = predict_batches(fitted, [table])
    answer = {"cases": [_case(case) for case in fitted.explain(values)], "notes": predicted.warnings}
    if not scene:
        return answer
    whole = predictions_scene(predicted)
    the_map = tuple(replace(x, title="") for x in whole.sections if x.short_title == "Map")
    return answer | {"scene": json.loads(page_answers(replace(whole, sections=the_map)))}


def _table(schema: Schema, cases: list[dict[str, Any]]) -> Table:
    names = [feature.name for feature in schema.features]
    named = [{find_name(name, names, "The model"): cell for name, cell in case.items()} for case in cases]
    cells = pl.DataFrame([_cells(x, [case.get(x.name) for case in named]) for x in schema.features])
    columns = tuple(Column(x.name, x.kind) for x in schema.features)
    return Table("Typed cases", cells, cells, columns)


def _cells(feature: Feature, cells: list[Any]) -> pl.Series:
    """Numbers and dates come as JSON and ISO 8601 spell them, however the training file did."""
    cells = [None if cell == "" else cell for cell in cells]
    fits = is_number if feature.kind == "number" else is_text
    if not all(cell is None or fits(cell) for cell in cells):
        raise InputError(
            f"Give {feature.name!r} as {'a number' if fits is is_number else 'text'}, or as null."
        )
    if feature.kind == "number":
        return pl.Series(feature.name, [None if cell is None else float(cell) for cell in cells], pl.Float64)
    if feature.kind == "category":
        return pl.Series(feature.name, cells, pl.String)
    try:
        return pl.Series(feature.name, [x and datetime.fromisoformat(x) for x in cells], pl.Datetime("us"))
    except ValueError, TypeError:
        raise InputError(f"Give {feature.name!r} as a date such as 2024-03-31, or as null.") from None


def _case(case: Explanation) -> dict[str, Any]:
    heaviest = zip(case.rows[:MOST_NEIGHBOURS].tolist(), case.weights, case.outcomes, strict=False)
    plain = {name: value for name, value in vars(case).items() if not isinstance(value, np.ndarray)}
    return plain | {
        "neighbours": [{"row": r, "weight": float(w), "outcome": float(o)} for r, w, o in heaviest]
    }
