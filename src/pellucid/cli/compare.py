"""`pellucid compare`."""

import json
from typing import Any

import click

from pellucid.cli.cluster import cluster_option, on_cluster
from pellucid.cli.learn import SCALES
from pellucid.cli.progress import showing_progress
from pellucid.cli.reading import reading_options
from pellucid.data.options import ReadOptions
lazy from pellucid.analysis.comparing.ranking import Ranking
lazy from pellucid.api.compare import compare
lazy from pellucid.api.report import check_report_name
lazy from pellucid.data.reading import load_table
lazy from pellucid.data.writing import check_outputs
lazy from pellucid.render.terminal import print_scene


@click.command("compare")
@click.argument("table")
@click.option("--target", metavar="COL", help="The column to predict. With none, clusterings are compared.")
@click.option("-o", "--output", metavar="FILE.html", help="Write the comparison as a page.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--folds", type=int, metavar="K", help="How many folds (5, or 3 beyond 10,000 rows).")
@click.option("--positive", multiple=True, metavar="VALUE", help="The class that counts as the event.")
@click.option("--ignore", multiple=True, metavar="COL", help="Leave a column out.")
@click.option("--keep", multiple=True, metavar="COL", help="Use a column that would be left out.")
@click.option("--group", metavar="COL", help="Rows with the same value here stay in one fold.")
@click.option("--time", metavar="COL", help="The follow-up time.")
@click.option("--horizon", type=float, metavar="T", help="Predict the event by this time.")
@click.option("--task", type=click.Choice(("classification", "regression")), help="For a target of numbers.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="For all chance (0).")
@click.option("--clusters", is_flag=True, help="Compare EM with k-means; a target only judges them.")
@click.option("-k", type=click.IntRange(1), metavar="N", help="Clusters: one a class, or by silhouette.")
@click.option("--scale", type=click.Choice(SCALES), help="How numbers are scaled for clustering (standard).")
@click.option("--starts", type=click.IntRange(1), metavar="N", help="Starts for each clustering (10).")
@click.option("--draw", multiple=True, metavar="COL,COL", help="Draw the clusters on these two columns.")
@cluster_option
@reading_options
def compare_command(
    table: str, output: str | None, as_json: bool, draw: tuple[str, ...], cluster: str | None,
    reading: ReadOptions, **given: Any,
) -> None:  # fmt: skip
    """Rank the learners on the same folds, or compare EM with k-means.

    TABLE is a file, - for standard input, or a built-in such as example:iris.

    \b
    Examples:
      pellucid compare heart.csv --target AHD -o heart-compare.html
      pellucid compare example:iris --clusters
    """
    with showing_progress("Reading the table") as progress, on_cluster(cluster):
        check_outputs([output], [table])
        check_report_name(output)
        shown = draw[0].split(",") if len(draw) == 1 else draw
        comparison = compare(load_table(table, reading), draw=shown, progress=progress, **given)
        if output:
            comparison.save(output)
    if as_json:
        click.echo(json.dumps(comparison.to_dict(), allow_nan=False))
    else:
        print_scene(comparison.summary())
    if cluster and not isinstance(comparison.result, Ranking):
        click.echo("Clusterings have no folds to share, so they were compared on this machine.", err=True)
    if output:
        click.echo(f"Wrote the comparison to {output}", err=True)
