"""The model, its regions and its guesses, as the API sends them."""

from typing import Any

import numpy as np

from pellucid.analysis.learning.regions import Span, region_grid
from pellucid.analysis.sketch.classifiers import CLASSIFIERS
from pellucid.analysis.sketch.features import FEATURES, rotated_box
from pellucid.analysis.sketch.recogniser import labels_of
from pellucid.app.sketches.chart import is_flat
from pellucid.app.sketches.material import Material
from pellucid.app.sketches.studio import Choice, Studio
from pellucid.data.sketches.drawings import Strokes
from pellucid.errors import InputError

Answer = dict[str, Any]


def model(studio: Studio, choice: Choice) -> Answer:
    ready = studio.current(choice)
    material, recogniser = ready.material, ready.untaught
    evaluation, chart = studio.assess(ready)
    rows, labels = material.training + material.test, _labels(material)
    place_of = {label: place for place, label in enumerate(labels)}
    tested = chart.place([row.drawing.strokes for row in material.test])
    x, y = np.vstack([chart.training, tested]).astype(float).round(5).T.tolist()
    return {
        "source": material.source,
        "generated": material.generated,
        "revision": ready.revision,
        "taught": len(ready.corrections),
        "available": {"features": list(FEATURES), "classifiers": CLASSIFIERS},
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
        "score": {"right": evaluation.right, "total": evaluation.total, "accuracy": evaluation.accuracy},
        "curve": {
            "k": [k for k, _ in evaluation.curve],
            "accuracy": [accuracy for _, accuracy in evaluation.curve],
        },
    }


def regions(studio: Studio, choice: Choice, spans: tuple[Span, Span], sides: tuple[int, int]) -> Answer:
    ready = studio.current(choice)
    recogniser, labels = ready.untaught, _labels(ready.material)
    if not is_flat(recogniser):
        raise InputError("The map has no decision regions. Choose two features, such as width and height.")

    def decide(points: np.ndarray) -> np.ndarray:
        return recogniser.shares(np.ascontiguousarray(points[:, : len(recogniser.columns)])).argmax(axis=1)

    by_tiles = recogniser.classifier == "knn" and len(recogniser.columns) == 2
    places = region_grid(recogniser.neighbours if by_tiles else decide, spans, sides).places
    cells = np.array([labels.index(label) for label in recogniser.labels])[places[::-1]]
    names = "width", "height", "left", "right", "bottom", "top"
    viewport = dict(zip(names, (*sides, *spans[0], *spans[1]), strict=True))
    return viewport | {"labels": labels, "cells": cells.ravel().tolist()}


def guess(studio: Studio, choice: Choice, strokes: Strokes) -> Answer:
    ready = studio.latest(choice)
    answer = {"generated": ready.material.generated, "taught": len(ready.corrections)}
    found = ready.taught.guess(strokes)
    if found is None:
        return answer | {
            "label": None,
            "sure": False,
            "shares": [],
            "nearest": [],
            "point": None,
            "box": None,
        }
    nearest, chart = [ready.thumbnail(place) for place in found.nearest], studio.last_chart(ready)
    if not ready.material.generated:
        # The recogniser may be older than a flag, and a flagged drawing must not be shown again.
        shown = studio.store.usable_among([one["id"] for one in nearest]) | {None}
        nearest = [one for one in nearest if one["id"] in shown]
    return answer | {
        "label": found.label,
        "sure": found.sure,
        "shares": [{"label": label, "share": share} for label, share in found.shares.items()],
        "nearest": nearest,
        "point": chart.place([strokes])[0].tolist() if chart else None,
        "box": rotated_box(strokes).round(1).tolist(),
    }


def nameless_guess(studio: Studio, choice: Choice, strokes: Strokes) -> Answer:
    """Nothing in it tells who drew a neighbour, or which neighbours one person drew."""
    answer = guess(studio, choice, strokes)
    nearest = [{"label": one["label"], "path": one["path"]} for one in answer["nearest"]]
    return {name: answer[name] for name in ("label", "sure", "shares", "generated")} | {"nearest": nearest}


def _labels(material: Material) -> tuple[str, ...]:
    return labels_of([row.drawing for row in material.training + material.test])
