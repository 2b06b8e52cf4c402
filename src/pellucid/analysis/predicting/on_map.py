"""New rows on a saved map, as the result that a map's views can draw."""

from dataclasses import fields, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from pellucid.analysis.mapping.forest_map import USUAL
from pellucid.analysis.mapping.job import find_cases, threshold_of
from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.mapping.result import Cases, ColumnUse, MapResult
from pellucid.analysis.predicting.sample import Sample
from pellucid.data.schema import UNSEEN, Feature
from pellucid.data.table import Table

NEIGHBOURS, PUSHES = 10, 6


class Overlay(NamedTuple):
    result: MapResult  # the new rows, and then some training rows
    training_rows: np.ndarray  # the latter's places in the training table


def training_result(model: MapModel, table: Table) -> MapResult:
    """The frozen map's own figures. A model keeps no table, so `table` only lends its name."""
    columns = tuple(
        ColumnUse(feature.name, feature.kind, True, None, float(importance), True)
        for feature, importance in zip(model.schema.features, model.importance, strict=True)
    )
    return MapResult(
        table=table, outcome=model.outcome, columns=columns, id_columns=(), signal=model.signal,
        score=model.score, prediction=model.prediction, threshold=threshold_of(model), position=model.position,
        optimistic=model.settings.in_sample, hierarchy=model.hierarchy, unusual={},
        cases=lambda rows, *_: _no_cases(len(rows)), warnings=(), notes=(), methods="",
    )  # fmt: skip


def overlay(
    model: MapModel, sample: Sample, actual: np.ndarray, backdrop: np.ndarray, ids: tuple[str, ...]
) -> Overlay:
    """`backdrop` lists training rows to draw. The new rows' heaviest neighbours are drawn as well."""
    table, new = sample.table, np.arange(len(sample.rows))
    values = model.schema.encode_with_notes(table)[0]
    placed, seen = model.arrays.place(values), model.arrays.memory.seen(values)
    found = find_cases(model, values, seen, np.arange(values.shape[1]), new, NEIGHBOURS, PUSHES)
    old = np.union1d(backdrop, found.neighbours[found.neighbours >= 0])
    blank = _no_cases(len(old))
    cases = Cases(*(np.concatenate([getattr(c, f.name) for c in (found, blank)]) for f in fields(Cases)))

    def padded(columns: list[pl.Series]) -> pl.DataFrame:
        return pl.DataFrame([column.extend_constant(None, len(old)) for column in columns])

    inputs = [_as_read(feature, values[:, at], table) for at, feature in enumerate(model.schema.features)]
    result = replace(
        training_result(model, table),
        table=replace(table, frame=padded(inputs), cells=padded([table.cells[name] for name in ids])),
        outcome=replace(model.outcome, values=np.concatenate([actual, model.outcome.values[old]])),
        id_columns=ids,
        prediction=np.concatenate([sample.answers.prediction, model.prediction[old]]),
        position=np.concatenate([placed.position, model.position[old]]),
        hierarchy=replace(
            model.hierarchy, finest=np.concatenate([placed.finest, model.hierarchy.finest[old]])
        ),
        unusual={
            int(row): model.oddity_reason(placed.oddity[row]) or "" for row in new[placed.oddity != USUAL]
        },
        cases=lambda *_: cases,
    )
    return Overlay(result, old)


def _no_cases(rows: int) -> Cases:
    nobody, nothing = np.full((rows, NEIGHBOURS), -1), np.full((rows, PUSHES), -1)
    return Cases(nobody, nobody * 0.0, np.zeros(rows), nothing, nothing * 0.0, np.zeros(rows))


def _as_read(feature: Feature, values: np.ndarray, table: Table) -> pl.Series:
    """What the model took each cell for. A new category keeps its own spelling."""
    column = pl.Series(feature.name, values, nan_to_null=True)
    if feature.kind == "number":
        return column
    if feature.kind == "date":
        return (column * 86_400e6).round().cast(pl.Int64).cast(pl.Datetime("us"))
    cells = table.cells[table.column(feature.name).name]
    levels = [
        None if np.isnan(place) else str(cell).strip() if place == UNSEEN else feature.levels[int(place)]
        for place, cell in zip(values, cells, strict=True)
    ]
    return pl.Series(feature.name, levels, pl.String)
