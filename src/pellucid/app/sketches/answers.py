"""The model, its review, its regions and its guesses, as the API sends them."""

from typing import Any

import numpy as np

from pellucid.analysis.learning.regions import Span, region_grid
from pellucid.analysis.sketch.classifiers import CLASSIFIERS
from pellucid.analysis.sketch.features import FEATURES, rotated_box
from pellucid.analysis.sketch.recogniser import Guess, labels_of
from pellucid.app.sketches.chart import is_flat
from pellucid.app.sketches.material import FEWEST, Material
from pellucid.app.sketches.studio import USUAL, Choice, Ready, Studio
from pellucid.data.sketches.drawings import PROMPTS, Strokes
from pellucid.errors import InputError

Answer = dict[str, Any]


def model(studio: Studio, choice: Choice) -> Answer:
    ready = studio.current(choice)
    material, recogniser = ready.material, ready.untaught
    evaluation, chart = studio.assess(ready)
    rows, labels = material.training + material.test, _labels(material)
    place_of = {label: place for place, label in enumerate(labels)}
    x, y = np.vstack([chart.training, chart.test]).astype(float).round(5).T.tolist()
    return {
        "source": material.source,
        "generated": material.generated,
        "revision": ready.revision,
        "taught": len(ready.corrections),
        "available": {
            "features": {name: feature.description for name, feature in FEATURES.items()},
            "classifiers": CLASSIFIERS,
        },
        "features": recogniser.features,
        "classifier": recogniser.classifier,
        "k": recogniser.k if recogniser.classifier == "knn" else None,
        "labels": labels,
        "chart": chart.axes,
        "points": {
            "id": [row.id for row in rows],
            "x": x,
            "y": y,
            "label": [place_of[row.drawing.label] for row in rows],
            "test": [False] * len(material.training) + [True] * len(material.test),
            "predicted": [None] * len(material.training) + [place_of[one] for one in evaluation.predictions],
        },
        "score": {name: getattr(evaluation, name) for name in ("right", "total", "accuracy", "baseline")},
    }


def review(studio: Studio, choice: Choice) -> Answer:
    ready = studio.current(choice)
    curve, suspects = studio.review(ready)
    return {
        "curve": curve.accuracy,
        "best_k": curve.best_k,
        "suspects": [ready.thumbnail(place) | {"reason": reason} for place, reason in suspects.items()],
    }


def regions(
    studio: Studio, choice: Choice, spans: tuple[Span, Span], sides: tuple[int, int]
) -> tuple[tuple[str, ...], np.ndarray]:
    """The labels, and each cell's place among them, in rows from the top."""
    ready = studio.current(choice)
    recogniser, labels = ready.untaught, _labels(ready.material)
    flat = is_flat(recogniser)
    grid = recogniser.regions(spans, sides) if flat else region_grid(studio.map_shading(ready), spans, sides)
    return labels, np.array([labels.index(label) for label in recogniser.labels], np.int16)[grid.places[::-1]]


def guess(studio: Studio, choice: Choice, strokes: Strokes) -> Answer:
    ready = studio.latest(choice)
    answer = {"generated": ready.material.generated, "taught": len(ready.corrections)}
    found = ready.taught.guess(strokes)
    if found is None:
        blank = dict.fromkeys(("label", "doubt", "point", "box"))
        return answer | blank | {"sure": False, "shares": [], "nearest": []}
    chart = studio.last_chart(ready)
    point = chart.place([strokes])[0].tolist() if chart else None
    box = rotated_box(strokes).round(1).tolist()
    return answer | _explained(studio, ready, found) | {"point": point, "box": box}


def scored_guess(studio: Studio, choice: Choice, drawing_id: int) -> Answer | None:
    """The guess that a test drawing was scored by. None if no test drawing has the id."""
    ready = studio.current(choice)
    row = next((row for row in ready.material.test if row.id == drawing_id), None)
    found = ready.untaught.guess(row.drawing.strokes) if row else None
    return _explained(studio, ready, found) if found else None


def nameless_guess(studio: Studio, strokes: Strokes) -> Answer:
    """Nothing in it tells who drew a neighbour, or which neighbours one person drew."""
    answer = guess(studio, USUAL, strokes)
    if answer["generated"] and not set(studio.store.settings().labels) <= set(PROMPTS):
        raise InputError(
            f"It cannot guess these things yet. First add {FEWEST} drawings, by two people or more."
        )
    nearest = [{name: one[name] for name in ("label", "path", "weight")} for one in answer["nearest"]]
    told = "label", "sure", "doubt", "shares", "generated"
    return {name: answer[name] for name in told} | {"nearest": nearest}


def _explained(studio: Studio, ready: Ready, found: Guess) -> Answer:
    weights = found.weights or (None,) * len(found.nearest)
    nearest: list[Answer] = [
        ready.thumbnail(at) | {"weight": weight} for at, weight in zip(found.nearest, weights, strict=True)
    ]
    if not ready.material.generated:
        # The recogniser may be older than a flag, and a flagged drawing must not be shown again.
        shown = studio.store.usable_among([one["id"] for one in nearest]) | {None}
        nearest = [one for one in nearest if one["id"] in shown]
    return {
        "generated": ready.material.generated,
        "label": found.label,
        "sure": found.sure,
        "doubt": found.doubt,
        "shares": [{"label": label, "share": share} for label, share in found.shares.items()],
        "nearest": nearest,
    }


def _labels(material: Material) -> tuple[str, ...]:
    return labels_of([row.drawing for row in material.training + material.test])
