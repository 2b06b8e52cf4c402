"""`pellucid learn`."""

import json
import math
from typing import Any

import click

from pellucid.analysis.learning.registry import LEARNERS
from pellucid.cli.progress import showing_progress
from pellucid.cli.reading import pairs, reading_options
from pellucid.data.options import ReadOptions
lazy from pellucid.analysis.learning.job import Testing, learn
lazy from pellucid.analysis.learning.preparation import Recipe
lazy from pellucid.analysis.learning.problem import Question, pose
lazy from pellucid.analysis.learning.saving import saved_lesson
lazy from pellucid.analysis.model_files.saving import write_model
lazy from pellucid.api.learn import Learning
lazy from pellucid.api.report import check_report_name
lazy from pellucid.data.names import has_name
lazy from pellucid.data.reading import load_table
lazy from pellucid.data.writing import check_outputs
lazy from pellucid.render.terminal import print_scene
lazy from pellucid.views.learning.export import learned_dict
lazy from pellucid.views.learning.report import learned_scene

SCALES = ("none", "standard", "minmax", "max")


def _positive(text: str, remedy: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise click.BadParameter(remedy)
    return value


def _target_scale(_: Any, __: Any, text: str | None) -> str | float | None:
    return (
        text if text in (None, *SCALES) else _positive(str(text), f"give {', '.join(SCALES)} or a divisor.")
    )


def _weights(_: Any, __: Any, given: tuple[str, ...]) -> tuple[tuple[str, float], ...]:
    return tuple((name, _positive(x, "a weight is a number above 0.")) for name, x in pairs(given).items())


@click.command("learn", epilog=f"\b\nAlgorithms: {', '.join(LEARNERS)}")
@click.argument("algorithm", type=click.Choice(list(LEARNERS), case_sensitive=False), metavar="ALGORITHM")
@click.argument("table")
@click.option("--target", metavar="COL", help="The column to predict: the table's own, or its last.")
@click.option("-o", "--output", metavar="FILE.html", help="Write the replay and the result as a page.")
@click.option("--model", metavar="FILE", help="Save a model fitted on every labelled row.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="A setting, such as k=3.")
@click.option("--case", "cases", multiple=True, metavar="VALUES", help="Predict and explain a typed row.")
@click.option("--split", type=float, metavar="F", help="Test on this share of the rows, such as 0.3.")
@click.option("--first", type=int, metavar="N", help="Train on the first N rows, and test on the rest.")
@click.option("--folds", type=int, metavar="K", help="Cross-validate on K folds.")
@click.option(
    "--deal", type=click.Choice(("stratified", "random", "in-order")), default="stratified",
    help="How --split and --folds share out the rows (stratified).",
)  # fmt: skip
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="For all chance (0).")
@click.option("--scale", type=click.Choice(SCALES), help="How columns of numbers are scaled.")
@click.option("--scale-target", metavar="HOW", callback=_target_scale, help="As --scale, or a divisor.")
@click.option("--encode", type=click.Choice(("one-hot", "dummy", "ordinal")), help="Categories as numbers.")
@click.option("--weight", "weights", multiple=True, metavar="COL=W", callback=_weights, help="After scaling.")
@click.option("--columns", multiple=True, metavar="COL,COL", help="Learn from these columns only.")
@click.option("--draw", multiple=True, metavar="COL,COL", help="Draw the pictures on these two inputs.")
@click.option("--ignore", multiple=True, metavar="COL", help="Leave a column out.")
@click.option("--keep", multiple=True, metavar="COL", help="Use a column that would be left out.")
@click.option("--positive", multiple=True, metavar="VALUE", help="The class that counts as yes.")
@click.option("--task", type=click.Choice(("classification", "regression")), help="For a target of numbers.")
@click.option("--group", metavar="COL", help="Rows with the same value here stay on one side of a split.")
@click.option("--drop-duplicates", is_flag=True, help="Keep only the first of each set of identical rows.")
@reading_options
def learn_command(
    algorithm: str, table: str, output: str | None, model: str | None, as_json: bool, reading: ReadOptions,
    **given: Any,
) -> None:  # fmt: skip
    """Run a classic algorithm on a table, and see each of its steps.

    TABLE is a file, - for standard input, or a built-in such as example:tennis.

    \b
    Examples:
      pellucid learn id3 example:tennis --case Rainy,Cool,High,False
      pellucid learn knn example:iris --set k=3 --folds 10 -o knn.html
    """
    with showing_progress("Learning"):
        check_outputs([output, model], [table])
        check_report_name(output)
        learned = _learned(algorithm, table, reading, given)
        if output:
            Learning(learned).save(output)
        if model:
            write_model(model, saved_lesson(learned))
    if as_json:
        click.echo(json.dumps(learned_dict(learned), allow_nan=False))
    else:
        print_scene(learned_scene(learned, on_page=False))
    for what, path in (("the replay", output), ("the model", model)):
        if path:
            click.echo(f"Wrote {what} to {path}", err=True)


def _learned(algorithm: str, source: str, reading: ReadOptions, given: dict[str, Any]) -> Any:
    learner, table = LEARNERS[algorithm], load_table(source, reading)

    def names(option: str) -> tuple[str, ...]:
        """Commas part names, unless they are in one."""
        parts = ([x] if has_name(table.frame.columns, x) else x.split(",") for x in given[option])
        return tuple(name for part in parts for name in part)

    task = given["task"] or ("regression" if given["scale_target"] else None)
    question = Question(
        given["target"], names("columns"), names("ignore"), given["positive"], given["group"], task,
        given["drop_duplicates"], names("keep"),
    )  # fmt: skip
    recipe = Recipe(given["scale"], given["scale_target"], given["encode"], given["weights"], names("draw"))
    testing = Testing(given["split"], given["first"], given["folds"], given["deal"], given["seed"])
    return learn(pose(table, learner, question), learner, given["settings"], recipe, testing, given["cases"])
