"""`pellucid sketch evaluate` and `pellucid sketch recognize`."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from pellucid.cli.drawings import corrections_from, drawings_from
from pellucid.cli.progress import showing_progress
from pellucid.errors import InputError
lazy from pellucid.analysis.sketch.evaluation import score, split
lazy from pellucid.analysis.sketch.features import chosen
lazy from pellucid.analysis.sketch.recogniser import Recogniser, train
lazy from pellucid.analysis.sketch.summary import guesses_record, score_record
lazy from pellucid.analysis.sketch.validation import Curve, accuracy_by_k, suspects
lazy from pellucid.api.sketch_regions import sketch_regions
lazy from pellucid.data.notes import counted
lazy from pellucid.data.sketches.drawings import Drawing
lazy from pellucid.data.writing import check_outputs
lazy from pellucid.render.terminal import print_scene
lazy from pellucid.views.sketch import guesses_scene, score_scene


@dataclass(frozen=True)
class _Recipe:
    """The options that say how to train."""

    features: str | None
    classifier: str
    k: int | str | None
    ties: str | None
    weights: list[float] | None
    clean: bool

    def __post_init__(self) -> None:
        chosen(self.features)
        for option, value in (("-k", self.k), ("--ties", self.ties), ("--weights", self.weights)):
            if value is not None and self.classifier != "knn":
                raise InputError(
                    f"{option} selects k-NN, but --classifier is {self.classifier}. Give only one of them."
                )

    def trained_on(self, drawings: list[Drawing]) -> tuple[Recogniser, Curve]:
        """The curve is empty unless k was chosen by it."""
        if self.clean:
            odd = suspects(train(drawings))
            drawings = [drawing for place, drawing in enumerate(drawings) if place not in odd]
            click.echo(f"Left out {counted(len(odd), 'suspect training drawing')}.", err=True)

        def at(k: int | None) -> Recogniser:
            return train(drawings, self.features, self.classifier, k, self.ties or "nearest", self.weights)

        if not isinstance(self.k, str):
            return at(self.k), Curve(())
        curve = accuracy_by_k(at(None))
        if curve.best_k:
            return at(curve.best_k), curve
        raise InputError("-k best needs training drawings by two contributors or more. Give a number.")


def _read_k(text: str) -> int | str:
    if text != "best" and not (text.isdecimal() and int(text)):
        raise ValueError("give a whole number of 1 or more, or best.")
    return text if text == "best" else int(text)


def _read_weights(text: str) -> list[float]:
    weights = [float(part) for part in text.split(",")]
    if not all(0 < weight < math.inf for weight in weights):
        raise ValueError("give numbers above 0, such as 1,2.")
    return weights


def _recipe_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = (
        click.option(
            "--features", metavar="NAME,...",
            help="From strokes, points, width, height, box, pixels and directions (the default).",
        ),
        click.option(
            "--classifier", type=click.Choice(["knn", "network", "forest"]), default="knn", help="By default knn."
        ),
        click.option(
            "-k", type=_read_k, metavar="N",
            help="How many neighbours vote. By default 10; best chooses within the training drawings.",
        ),
        click.option(
            "--ties", type=click.Choice(["nearest", "smallest"]),
            help="Which label wins a tied vote. By default nearest; smallest is scikit-learn's rule.",
        ),
        click.option("--weights", type=_read_weights, metavar="W,...", help="How much each feature counts."),
        click.option("--clean", is_flag=True, help="Do not train on drawings that look mislabelled or leave the pad."),
        click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
    )  # fmt: skip
    for option in reversed(options):
        command = option(command)
    return command


@click.command("evaluate")
@click.argument("drawings")
@click.option("--test", metavar="DRAWINGS", help="Train on all of DRAWINGS, and test on these.")
@_recipe_options
@click.option(
    "-o", "--output", metavar="FILE",
    help="The decision regions of two features: a .png with a pixel for each cell, or a chart (.html, .svg, .pdf).",
)  # fmt: skip
@click.option(
    "--resolution", type=click.IntRange(1, 10_000), default=500, metavar="N",
    help="Cells on a side of the regions. By default 500.",
)  # fmt: skip
def evaluate_command(
    drawings: str, test: str | None, as_json: bool, output: str | None, resolution: int, **options: Any
) -> None:
    """Train on the first half of the contributors, and score on the rest.

    DRAWINGS is a folder, a zip, an .ndjson file, a workspace or example:sketches.

    \b
    Examples:
      pellucid sketch evaluate example:sketches
      pellucid sketch evaluate class.zip --features width,height -k best -o regions.png
    """
    recipe = _Recipe(**options)
    check_outputs([output], [drawings, test])
    known = drawings_from(drawings)
    training, tested = split(known) if test is None else (known, drawings_from(test))
    if not tested:
        raise InputError(f"{drawings} has too few contributors to split in two. Add some, or give --test.")
    with showing_progress("Training and testing"):
        recogniser, curve = recipe.trained_on(training)
        result = score(recogniser, tested)
    if output:
        with showing_progress("Drawing the regions"):
            regions = sketch_regions(result.recogniser, resolution)
            (regions.save_grid if Path(output).suffix.lower() == ".png" else regions.save)(output)
        click.echo(f"Wrote the decision regions to {output}", err=True)
    if as_json:
        click.echo(json.dumps(score_record(result, curve)))
    else:
        print_scene(score_scene(result, curve))


@click.command("recognize")
@click.argument("drawings")
@click.argument("new")
@click.option("--all", "use_all", is_flag=True, help="Learn from the test half of DRAWINGS too.")
@_recipe_options
def recognize_command(drawings: str, new: str, use_all: bool, as_json: bool, **options: Any) -> None:
    """Guess what each drawing in NEW shows.

    Like the app, it learns from the training half of DRAWINGS and from a workspace's corrections.

    \b
    Example:
      pellucid sketch recognize example:sketches mine.json
    """
    recipe = _Recipe(**options)
    known, asked = drawings_from(drawings), drawings_from(new)
    with showing_progress("Training and guessing"):
        recogniser, _ = recipe.trained_on(known if use_all else split(known)[0])
        for correction in corrections_from(drawings):
            recogniser = recogniser.with_drawing(correction)
        guesses = [guess for drawing in asked if (guess := recogniser.guess(drawing.strokes))]
    if as_json:
        click.echo(json.dumps(guesses_record(recogniser, asked, guesses)))
    else:
        print_scene(guesses_scene(recogniser, asked, guesses))
