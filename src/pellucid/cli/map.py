"""`pellucid map`."""

import json
from typing import Any

import click

from pellucid.analysis.mapping.settings import FORESTS, TASKS, MapOptions, MapSettings
from pellucid.cli.cluster import cluster_option, on_cluster
from pellucid.cli.progress import showing_progress
from pellucid.cli.reading import pairs, reading_options
from pellucid.cli.report_names import report_name
from pellucid.data.options import ReadOptions
lazy from pellucid.analysis.mapping.job import map_with_model
lazy from pellucid.api.mapping.table import TableMap
lazy from pellucid.api.report import check_report_name
lazy from pellucid.data.leaves import read_leaves, write_leaves
lazy from pellucid.data.reading import load_table
lazy from pellucid.data.writing import check_outputs, check_rows_output
lazy from pellucid.render.terminal import print_scene
lazy from pellucid.views.mapping.report import map_summary


def _count_or_share(_: click.Context, __: click.Parameter, given: str | None) -> float | str | None:
    if given is None or given in ("sqrt", "log2"):
        return given
    return int(given) if given.isdecimal() else float(click.FLOAT(given))


def _class_weight(
    _: click.Context, __: click.Parameter, given: tuple[str, ...]
) -> str | dict[str, float] | None:
    if given in ((), ("balanced",)):
        return given[0] if given else None
    return {name: float(click.FLOAT(weight)) for name, weight in pairs(given).items()}


@click.command("map")
@click.argument("table")
@click.option("--target", metavar="COL", help="The outcome column. A built-in table knows its own.")
@click.option("-o", "--output", metavar="FILE.html", help="The report. By default TABLE-map.html, here.")
@click.option("--rows", metavar="FILE", help="Write every row with its position, subgroup and prediction.")
@click.option("--model", metavar="FILE", help="Save the model for pellucid predict. It holds training rows.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON; a report then needs -o.")
@click.option("--positive", multiple=True, metavar="VALUE", help="The event. Repeat it to pool values.")
@click.option("--task", type=click.Choice(TASKS), help="Take the outcome as classes or as a number.")
@click.option("--ignore", multiple=True, metavar="COL", help="Leave a column out.")
@click.option("--keep", multiple=True, metavar="COL", help="Use a column that would be left out.")
@click.option("--id", "ids", multiple=True, metavar="COL", help="Name the rows in the report by this column.")
@click.option("--group", metavar="COL", help="Rows with the same value here are one subject's.")
@click.option("--time", metavar="COL", help="Follow-up time: the outcome is then the event by a horizon.")
@click.option("--horizon", type=float, metavar="T", help="That horizon, in the time's units.")
@click.option("--no-row-data", is_flag=True, help="Put nothing about any one row in the report.")
@click.option("--threshold", type=float, help="The risk from which a row is called an event (0.5).")
@click.option("--seed", type=int, default=0, help="Drives every random choice (0).")
@click.option("--threads", type=int, default=1, help="Cores to use; the result is the same (1).")
@cluster_option
@reading_options
@click.option("--forest", type=click.Choice(FORESTS), default=FORESTS[0], help="The kind of forest.")
@click.option("--trees", type=int, help="How many trees.")
@click.option("--leaf-size", type=int, help="The fewest rows in a leaf.")
@click.option(
    "--columns-per-split", callback=_count_or_share, metavar="N", help="A count, a share, sqrt or log2."
)
@click.option("--bootstrap", is_flag=True, help="Draw each tree's rows with replacement.")
@click.option(
    "--class-weight", multiple=True, callback=_class_weight, metavar="CLASS=W", help="Or: balanced."
)
@click.option("--in-sample", is_flag=True, help="The classic, optimistic map from trees that saw the rows.")
@click.option("--cut-height", type=float, help="Classic subgroups: single linkage on the map, cut here.")
@click.option("--leaves-in", metavar="FILE", help="Draw the map from any forest's leaf matrix.")
@click.option("--leaves-out", metavar="FILE", help="Write the leaf matrix, a column for each tree.")
@click.option("--compare-forests", is_flag=True, help="Show extra trees and a random forest side by side.")
def map_command(
    table: str, target: str | None, output: str | None, rows: str | None, as_json: bool, positive: tuple[str, ...],
    task: str | None, ignore: tuple[str, ...], keep: tuple[str, ...], ids: tuple[str, ...], no_row_data: bool,
    threshold: float | None, leaves_in: str | None, leaves_out: str | None, compare_forests: bool,
    group: str | None, time: str | None, horizon: float | None, model: str | None, reading: ReadOptions,
    cluster: str | None, **settings: Any,
) -> None:  # fmt: skip
    """Map a table's rows, find its subgroups, and write a report.

    TABLE is a file, - for standard input, or a built-in such as example:breast-cancer.

    \b
    Examples:
      pellucid map example:breast-cancer
      pellucid map heart.csv --target AHD --rows heart-rows.csv
    """
    options = MapOptions(
        target,
        positive,
        task,
        ignore,
        keep,
        ids,
        threshold,
        compare_forests,
        group,
        time,
        horizon,
        MapSettings(**settings),
    )
    if output is None and not as_json:
        output = report_name(table, "map")
    with showing_progress("Reading the table") as progress, on_cluster(cluster):
        check_outputs([output, rows, model, leaves_out], [table, leaves_in])
        check_report_name(output)
        check_rows_output(rows)
        loaded = load_table(table, reading)
        check_rows_output(rows, loaded)
        if not rows:
            loaded = loaded.without_spellings(but=ids)
        leaves = None if leaves_in is None else read_leaves(leaves_in, loaded.frame.height)
        mapped = TableMap(map_with_model(loaded, options, leaves, progress))
        progress("Writing", 0.9)
        if output:
            mapped.save(output, row_data=not no_row_data)
        if rows:
            mapped.save_rows(rows)
        if model:
            mapped.save_model(model)
        if leaves_out:
            write_leaves(leaves_out, mapped.leaves())
    if as_json:
        click.echo(json.dumps(mapped.to_dict(), allow_nan=False))
    else:
        print_scene(map_summary(mapped.result))
    written = {"the report": output, "the rows": rows, "the model": model, "the leaf matrix": leaves_out}
    for what, path in written.items():
        if path:
            click.echo(f"Wrote {what} to {path}", err=True)
