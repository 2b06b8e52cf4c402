"""`pellucid predict`."""

import json
from contextlib import ExitStack

import click

from pellucid.cli.cluster import cluster_option, on_cluster
from pellucid.cli.progress import showing_progress
from pellucid.cli.reading import reading_options
from pellucid.data.options import ReadOptions
from pellucid.errors import InputError
lazy from pellucid.analysis.model_files.saving import read_model
lazy from pellucid.analysis.predicting.export import predictions_dict
lazy from pellucid.analysis.predicting.folder import check_folder_outputs, predict_folder
lazy from pellucid.analysis.predicting.job import predict_batches
lazy from pellucid.api.predict import TablePrediction
lazy from pellucid.api.report import check_report_name
lazy from pellucid.data.batches.folder import is_folder
lazy from pellucid.data.batches.reading import read_batches
lazy from pellucid.data.writing import check_outputs, rows_writer
lazy from pellucid.render.terminal import print_scene
lazy from pellucid.views.predicting.summary import predictions_summary


@click.command("predict")
@click.argument("model")
@click.argument("table")
@click.option("--rows", metavar="FILE", help="Write every row with its position, subgroup and prediction.")
@click.option("-o", "--output", metavar="FILE.html", help="Write a report with the new rows on the old map.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary and the validation as JSON.")
@click.option("--id", "ids", multiple=True, metavar="COL", help="Name the rows by this column.")
@click.option("--group", metavar="COL", help="Rows with the same value here are one subject's.")
@click.option("--no-row-data", is_flag=True, help="Put nothing about any one row in the report.")
@click.option("--threads", type=int, default=1, help="Cores to use; the result is the same (1).")
@cluster_option
@reading_options
def predict_command(
    model: str, table: str, rows: str | None, output: str | None, as_json: bool, ids: tuple[str, ...],
    group: str | None, no_row_data: bool, threads: int, cluster: str | None, reading: ReadOptions,
) -> None:  # fmt: skip
    """Predict new rows with a saved model, and validate it if they hold the outcome.

    MODEL comes from pellucid map --model or pellucid learn --model. TABLE is a file, - for standard input,
    or a folder of Parquet parts, for which --rows names a new folder.

    \b
    Examples:
      pellucid map heart.csv --target AHD --model heart.pellucid
      pellucid predict heart.pellucid new.csv --rows new-rows.csv -o new.html
      pellucid predict heart.pellucid parts --rows answers --cluster tcp://HOST:8786
    """
    with showing_progress("Predicting"), ExitStack() as stack:
        if in_parts := is_folder(table):
            check_folder_outputs(table, rows, output, model)
        elif cluster is not None:
            raise InputError(
                f"{table} is not a folder. Name a folder of Parquet parts, or leave out --cluster."
            )
        else:
            check_outputs([output, rows], [model, table])
        check_report_name(output)
        fitted = read_model(model).model
        if in_parts:
            with on_cluster(cluster):
                result = predict_folder(fitted, table, rows, reading, ids=ids, group=group, threads=threads)
        else:
            batches = read_batches(table, reading, [feature.name for feature in fitted.schema.features])
            write = stack.enter_context(rows_writer(rows)) if rows else None
            result = predict_batches(fitted, batches, write, ids=ids, group=group, threads=threads)
        if output:
            TablePrediction(result, [], []).save(output, row_data=not no_row_data)
    if as_json:
        click.echo(json.dumps(predictions_dict(result), allow_nan=False))
    else:
        print_scene(predictions_summary(result, first_rows=not rows))
    for what, path in (("the report", output), ("the rows", rows)):
        if path:
            click.echo(f"Wrote {what} to {path}", err=True)
