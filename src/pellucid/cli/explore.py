"""`pellucid explore`."""

import json

import click

from pellucid.cli.reading import reading_options
from pellucid.cli.report_names import report_name
from pellucid.data.options import ReadOptions
lazy from pellucid.analysis.exploring.job import explore_table
lazy from pellucid.api.explore import TableOverview
lazy from pellucid.api.report import check_report_name
lazy from pellucid.data.reading import load_table
lazy from pellucid.data.writing import check_outputs
lazy from pellucid.render.terminal import print_scene
lazy from pellucid.views.exploring.report import explore_summary


@click.command("explore")
@click.argument("table")
@click.option("--target", metavar="COL", help="Show each column against this one.")
@click.option("-o", "--output", metavar="FILE.html", help="The report. By default TABLE-explore.html, here.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON; a report then needs -o.")
@click.option("--drop-duplicates", is_flag=True, help="Keep only the first of each set of identical rows.")
@click.option("--rows", metavar="FILE", help="Write the rows that were explored, in their order.")
@click.option("--id", "ids", multiple=True, metavar="COL", help="Let the report hold an id or text column.")
@click.option("--no-row-data", is_flag=True, help="Put nothing about any one row in the report.")
@reading_options
def explore_command(
    table: str, target: str | None, output: str | None, as_json: bool, drop_duplicates: bool,
    rows: str | None, ids: tuple[str, ...], no_row_data: bool, reading: ReadOptions,
) -> None:  # fmt: skip
    """Summarise and plot a table's columns, and find what goes with what.

    TABLE is a file, - for standard input, or a built-in such as example:iris.

    \b
    Examples:
      pellucid explore titanic.csv --target survived
      pellucid explore wine.csv --drop-duplicates --rows wine-once.csv
    """
    if output is None and not as_json:
        output = report_name(table, "explore")
    check_outputs([output, rows], [table])
    check_report_name(output)
    click.echo("Exploring the table...", err=True)
    overview = TableOverview(explore_table(load_table(table, reading), target, ids, drop_duplicates))
    if output:
        overview.save(output, row_data=not no_row_data)
    if rows:
        overview.save_rows(rows)
    if as_json:
        click.echo(json.dumps(overview.to_dict(), allow_nan=False))
    else:
        print_scene(explore_summary(overview.result))
    for what, path in (("the report", output), ("the rows", rows)):
        if path:
            click.echo(f"Wrote {what} to {path}", err=True)
