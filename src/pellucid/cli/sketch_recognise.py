"""`pellucid sketch evaluate` and `pellucid sketch recognize`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pellucid.cli.drawings import drawings_from
from pellucid.cli.progress import showing_progress
from pellucid.errors import InputError
lazy from pellucid.analysis.sketch.evaluation import score, split
lazy from pellucid.analysis.sketch.features import chosen
lazy from pellucid.analysis.sketch.recogniser import train
lazy from pellucid.analysis.sketch.summary import guesses_record, score_record
lazy from pellucid.api.sketch_regions import sketch_regions
lazy from pellucid.data.sketches.drawings import Drawing
lazy from pellucid.data.writing import check_outputs
lazy from pellucid.render.terminal import print_scene
lazy from pellucid.store.drawings import DrawingStore
lazy from pellucid.store.workspace import DATABASE, Workspace
lazy from pellucid.views.sketch import guesses_scene, score_scene


def _recogniser_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = (
        click.option(
            "--features", metavar="NAME,...",
            help="From strokes, points, width, height, box, pixels and directions (the default).",
        ),
        click.option(
            "--classifier", type=click.Choice(["knn", "network", "forest"]), default="knn", help="By default knn."
        ),
        click.option("-k", type=click.IntRange(1), metavar="N", help="How many neighbours vote. By default 10."),
        click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
    )  # fmt: skip
    for option in reversed(options):
        command = option(command)
    return command


@click.command("evaluate")
@click.argument("drawings")
@click.option("--test", metavar="DRAWINGS", help="Train on all of DRAWINGS, and test on these.")
@_recogniser_options
@click.option(
    "-o", "--output", metavar="FILE",
    help="The decision regions of two features: a .png with a pixel for each cell, or a chart (.html, .svg, .pdf).",
)  # fmt: skip
@click.option(
    "--resolution", type=click.IntRange(1, 10_000), default=500, metavar="N",
    help="Cells on a side of the regions. By default 500.",
)  # fmt: skip
def evaluate_command(
    drawings: str, test: str | None, features: str | None, classifier: str, k: int | None, as_json: bool,
    output: str | None, resolution: int,
) -> None:  # fmt: skip
    """Train on the first half of the contributors, and score on the rest.

    DRAWINGS is a folder, a zip, an .ndjson file, a workspace or example:sketches.

    \b
    Examples:
      pellucid sketch evaluate example:sketches
      pellucid sketch evaluate class.zip --features width,height -k 50 -o regions.png
    """
    _check_choice(features, classifier, k)
    check_outputs([output], [drawings, test])
    training, tested = split(_read(drawings)) if test is None else (_read(drawings), _read(test))
    if not tested:
        raise InputError(f"{drawings} has too few contributors to split in two. Add some, or give --test.")
    with showing_progress("Training and testing"):
        result = score(train(training, features, classifier, k), tested)
    if output:
        regions = sketch_regions(result.recogniser, resolution)
        (regions.save_grid if Path(output).suffix.lower() == ".png" else regions.save)(output)
        click.echo(f"Wrote the decision regions to {output}", err=True)
    if as_json:
        click.echo(json.dumps(score_record(result)))
    else:
        print_scene(score_scene(result))


@click.command("recognize")
@click.argument("drawings")
@click.argument("new")
@click.option("--all", "use_all", is_flag=True, help="Learn from the test half of DRAWINGS too.")
@_recogniser_options
def recognize_command(
    drawings: str,
    new: str,
    use_all: bool,
    features: str | None,
    classifier: str,
    k: int | None,
    as_json: bool,
) -> None:
    """Guess what each drawing in NEW shows.

    Like the app, it learns from the training half of DRAWINGS and from a workspace's corrections.

    \b
    Example:
      pellucid sketch recognize example:sketches mine.json
    """
    _check_choice(features, classifier, k)
    known, asked = _read(drawings), _read(new)
    with showing_progress("Training and guessing"):
        recogniser = train(known if use_all else split(known)[0], features, classifier, k)
        for correction in _corrections(drawings):
            recogniser = recogniser.with_drawing(correction)
        guesses = [guess for drawing in asked if (guess := recogniser.guess(drawing.strokes))]
    if as_json:
        click.echo(json.dumps(guesses_record(recogniser, asked, guesses)))
    else:
        print_scene(guesses_scene(recogniser, asked, guesses))


def _check_choice(features: str | None, classifier: str, k: int | None) -> None:
    chosen(features)
    if k is not None and classifier != "knn":
        raise InputError(f"-k selects k-NN, but --classifier is {classifier}. Give only one of them.")


def _read(source: str) -> list[Drawing]:
    drawings = drawings_from(source, lambda stage, done: None)
    real = [drawing for drawing in drawings if not drawing.generated]
    if 0 < len(real) < len(drawings):
        click.echo(
            f"Left out {len(drawings) - len(real):,} generated drawings among the real ones.", err=True
        )
    return real or drawings


def _corrections(source: str) -> list[Drawing]:
    if not (Path(source).expanduser() / DATABASE).is_file():
        return []
    return [row.drawing for row in DrawingStore(Workspace(source)).corrections()]
