"""Where drawings lie on the chart: by their features if there are one or two, else on the forest map."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data, knn
from pellucid.algorithms.maps.layout import place
from pellucid.algorithms.targets import Targets
from pellucid.analysis.mapping.atlas import draw_atlas, survey_rows
from pellucid.analysis.mapping.predictor import Training
from pellucid.analysis.mapping.settings import MapSettings
from pellucid.analysis.sketch.classifiers import fit_neighbours
from pellucid.analysis.sketch.evaluation import Evaluation
from pellucid.analysis.sketch.recogniser import Recogniser
from pellucid.data.sketches.drawings import Strokes


class Chart(NamedTuple):
    axes: dict[str, str]
    training: np.ndarray  # positions, spanning 0 to 1
    test: np.ndarray
    place: Callable[[list[Strokes]], np.ndarray]


def is_flat(recogniser: Recogniser) -> bool:
    return len(recogniser.columns) <= 2


def _on_plane(points: np.ndarray) -> np.ndarray:
    """A single feature lies along the middle of the chart."""
    return np.pad(points, ((0, 0), (0, 2 - points.shape[1])), constant_values=0.5)


def draw_chart(recogniser: Recogniser, test: list[Strokes]) -> Chart:
    points = recogniser.points
    if is_flat(recogniser):
        x, y, *_ = *recogniser.columns, ""

        def by_features(drawings: list[Strokes]) -> np.ndarray:
            return _on_plane(recogniser.place(drawings))

        return Chart({"kind": "features", "x": x, "y": y}, _on_plane(points), by_features(test), by_features)

    names, classes = np.unique([drawing.label for drawing in recogniser.drawings], return_inverse=True)
    columns = np.arange(points.shape[1])
    targets = Targets.of_classes(classes, len(names))
    bins, training = Training.of(points, np.zeros(len(columns), bool), targets, None, 0)
    drawn = draw_atlas(survey_rows(training, columns, MapSettings()), MapSettings())
    atlas, low, span = drawn.atlas, drawn.position.min(axis=0), np.ptp(drawn.position, axis=0).clip(1e-9)

    def on_map(drawings: list[Strokes]) -> np.ndarray:
        return (place(atlas.neighbours(bins.codes(recogniser.place(drawings))), atlas.position) - low) / span

    return Chart({"kind": "map", "x": "", "y": ""}, (drawn.position - low) / span, on_map(test), on_map)


def nearest_guess(chart: Chart, evaluation: Evaluation) -> knn.Model:
    """A place on a map is no drawing, so it takes the guess for the drawing that lies nearest."""
    recogniser = evaluation.recogniser
    trained = recogniser.shares(recogniser.points).argmax(axis=1)
    guesses = np.append(trained, [recogniser.labels.index(label) for label in evaluation.predictions])
    data = Data(np.vstack([chart.training, chart.test]), guesses, len(recogniser.labels))
    return fit_neighbours(data, knn.Settings(1))
