"""The analyses, which write their files into a folder. Only the child process imports this."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pellucid.analysis.mapping.export import score_dict
from pellucid.analysis.mapping.job import map_with_model
from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.model_files.saving import read_model
from pellucid.analysis.predicting.export import predictions_dict
from pellucid.analysis.predicting.job import predict_batches
from pellucid.analysis.predicting.on_map import training_result
from pellucid.api.mapping.table import TableMap
from pellucid.app.tables import files
from pellucid.app.tables.cases import inputs_of
from pellucid.app.tables.choices import map_options
from pellucid.data.batches.reading import read_batches
from pellucid.data.options import ReadOptions
from pellucid.data.reading import load_table
from pellucid.data.table import Table
from pellucid.data.writing import rows_writer, write_atomically
from pellucid.errors import InputError
from pellucid.progress import Progress
from pellucid.render.html import page_answers, render_page
from pellucid.views.mapping.report import map_scene, model_summary
from pellucid.views.predicting.report import predictions_scene

Settings = dict[str, Any]


def make_map(progress: Progress, source: str, reading: Settings, options: Settings, folder: str) -> Settings:
    progress("Reading the table", 0.02)
    run = map_with_model(load_table(source, ReadOptions(**reading)), map_options(options), None, progress)
    progress("Writing the report", 0.9)
    mapped, place = TableMap(run), _created(folder)
    result = mapped.to_dict()
    _write_reports(place, lambda row_data: map_scene(run.result, row_data), result)
    mapped.save_rows(place / files.ROWS)
    mapped.save_model(place / files.MODEL)
    _write_inputs(place, run.model, [x.name for x in run.result.table.columns if x.kind in ("id", "text")])
    summary = {name: result[name] for name in ("rows", "target", "signal", "score")}
    return summary | {"subgroups": len(result["subgroups"])}


def open_model(progress: Progress, source: str, folder: str) -> Settings:
    progress("Reading the model", 0.3)
    name = Path(source).name
    try:
        model = read_model(source).model
    except InputError as error:  # the user knows the file by its name, not by its place in the workspace
        raise InputError(str(error).replace(source, name)) from None
    if not isinstance(model, MapModel):
        raise InputError(
            f"{name} holds a classic learner, not a map. Use it with the command pellucid predict."
        )
    trained, place = training_result(model, Table(name, pl.DataFrame(), pl.DataFrame(), ())), _created(folder)
    shutil.copyfile(source, place / files.MODEL)
    write_atomically(place / files.SCENE, page_answers(model_summary(trained)))
    _write_inputs(place, model, [])
    return {
        "rows": len(model.position), "target": model.outcome.name, "signal": model.signal,
        "score": score_dict(model.score), "subgroups": len(model.hierarchy.default_ids()),
    }  # fmt: skip


def predict_file(
    progress: Progress, model: str, source: str, reading: Settings, options: Settings, folder: str
) -> Settings:
    progress("Reading the new cases", 0.05)
    fitted, place = read_model(model).model, _created(folder)
    batches = read_batches(source, ReadOptions(**reading), [x.name for x in fitted.schema.features])
    with rows_writer(place / files.ROWS) as write:

        def write_and_tell(table: Table, added: dict[str, np.ndarray]) -> None:
            write(table, added)
            progress(f"Rows placed so far: {table.first_row + table.cells.height:,}", 0.5)

        ids, group = tuple(options.get("id", ())), options.get("group")
        predicted = predict_batches(fitted, batches, write_and_tell, ids=ids, group=group)
    progress("Writing the report", 0.9)
    result = predictions_dict(predicted)
    _write_reports(place, lambda row_data: predictions_scene(predicted, row_data), result)
    return {name: result[name] for name in ("rows", "target")}


def _created(folder: str) -> Path:
    Path(folder).mkdir(parents=True)
    return Path(folder)


def _write_inputs(folder: Path, model: MapModel, names: list[str]) -> None:
    write_atomically(
        folder / files.INPUTS, json.dumps({"inputs": inputs_of(model), "names": names}, allow_nan=False)
    )


def _write_reports(folder: Path, scene_of: Callable[[bool], Any], result: Settings) -> None:
    scene = scene_of(True)
    write_atomically(folder / files.SCENE, page_answers(scene))
    write_atomically(folder / files.REPORT, render_page(scene))
    write_atomically(folder / files.SUMMARY, render_page(scene_of(False)))
    write_atomically(folder / files.RESULT, json.dumps(result, allow_nan=False))
