"""`predict_table`: what `pellucid predict` does, in one call."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import numpy as np
import polars as pl

from pellucid.analysis.model_files.saving import read_model
from pellucid.analysis.predicting.export import predictions_dict
from pellucid.analysis.predicting.folder import check_folder_outputs, predict_folder
from pellucid.analysis.predicting.job import Predictions, predict_batches
from pellucid.api.report import Report, path_of
from pellucid.api.tables import names, table_from
from pellucid.data.batches.folder import is_folder
from pellucid.data.batches.reading import read_batches, slices
from pellucid.data.options import ReadOptions
from pellucid.data.table import Table
from pellucid.data.writing import check_outputs, rows_writer
from pellucid.errors import InputError
from pellucid.views.predicting.report import predictions_scene
from pellucid.views.predicting.summary import finding
from pellucid.views.scene import Scene


class TablePrediction(Report):
    """A model's answers for a table. In a notebook it shows its report."""

    def __init__(self, result: Predictions, added: list[pl.DataFrame], inputs: list[str | None]) -> None:
        self.result, self._added, self._other_sources = result, added, tuple(inputs)

    def to_dict(self) -> dict[str, Any]:
        """What `pellucid predict --json` prints."""
        return predictions_dict(self.result)

    def rows(self) -> pl.DataFrame:
        """Each row's position, subgroup and prediction, in the table's order."""
        if not self._added:
            raise InputError(
                "The rows were not kept: a folder's never are, nor those written to `rows`. Read them from there."
            )
        return pl.concat(self._added)

    def _scene(self, row_data: bool) -> Scene:
        return predictions_scene(self.result, row_data)

    def __repr__(self) -> str:
        return f"<TablePrediction: {' '.join(finding(self.result).paragraphs)}>"


def predict_table(
    model: Any, table: Any, *, rows: str | PathLike[str] | None = None, id: Any = None,
    group: str | None = None, threads: int = 1, **reading: Any,
) -> TablePrediction:  # fmt: skip
    """Predict a table (a path or any data frame), and validate the model if the table holds the outcome.

    `model` is a model file or a fitted estimator. `rows` names a file to stream the answers to, in place of
    keeping them. `reading` takes the options of `read_table`. `table` may be a folder of Parquet parts: its
    answers are never kept, and `rows` names a new folder for them.
    """
    inputs = [path_of(model), path_of(table)]
    folder, written = inputs[1] if is_folder(inputs[1]) else None, fspath(rows) if rows else None
    if folder:
        check_folder_outputs(folder, written, None, inputs[0])
    else:
        check_outputs([written], inputs)
    if not (inputs[0] or hasattr(model, "model_")):
        raise InputError(
            "The model must be a model file or a fitted estimator, such as map_table(...).model."
        )
    fitted = (read_model(inputs[0]) if inputs[0] else model._saved()).model
    options = ReadOptions(**reading)
    if folder:
        result = predict_folder(fitted, folder, written, options, ids=names(id), group=group, threads=threads)
        return TablePrediction(result, [], inputs)
    batches: Iterable[Table] = (
        read_batches(inputs[1], options, [feature.name for feature in fitted.schema.features])
        if inputs[1]
        else slices(replace(table_from(table), options=options))
    )
    added: list[pl.DataFrame] = []

    def keep(_: Table, columns: dict[str, np.ndarray]) -> None:
        added.append(pl.DataFrame({name: cells.tolist() for name, cells in columns.items()}))

    with rows_writer(written) if written else nullcontext(keep) as write:
        result = predict_batches(fitted, batches, write, ids=names(id), group=group, threads=threads)
    return TablePrediction(result, added, inputs)
