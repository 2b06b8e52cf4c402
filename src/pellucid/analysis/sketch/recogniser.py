"""A recogniser of drawings. The page and the command line both ask this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data, knn
from pellucid.analysis.sketch.classifiers import CLASSIFIERS, Shares, fit_forest, fit_neighbours, fit_network
from pellucid.analysis.sketch.features import DEFAULT, Strokes, chosen, column_names, inked, measure_each
from pellucid.data.drawings import Drawing
from pellucid.errors import InputError

DEFAULT_K = 10


class Guess(NamedTuple):
    label: str  # the likeliest, even when not sure
    sure: bool
    shares: dict[str, float]  # of every label, largest first
    nearest: tuple[int, ...]  # places among the training drawings, nearest first
    point: np.ndarray  # the scaled features


@dataclass(frozen=True, eq=False)
class Recogniser:
    """It never changes, so threads can share one."""

    features: tuple[str, ...]
    classifier: str
    k: int
    columns: tuple[str, ...]
    low: np.ndarray  # the scaling bounds of each column
    high: np.ndarray
    labels: tuple[str, ...]
    points: np.ndarray  # the training drawings' scaled features
    neighbours: knn.Model
    fitted: Shares | None  # the network or the forest

    def scale(self, matrix: np.ndarray) -> np.ndarray:
        return (matrix - self.low) / np.where(self.high > self.low, self.high - self.low, 1)

    def place(self, drawings: Sequence[Strokes]) -> np.ndarray:
        """The scaled features of each drawing's strokes."""
        return self.scale(np.hstack(list(measure_each(drawings, self.features).values())))

    def shares(self, points: np.ndarray) -> np.ndarray:
        """(points, labels), for scaled features."""
        shares = (self.fitted or self.neighbours.predict)(points)
        return np.pad(shares, ((0, 0), (0, len(self.labels) - shares.shape[1])))

    def guess(self, strokes: Sequence[Any]) -> Guess | None:
        if not inked(strokes):
            return None
        points = self.place([strokes])
        shares, evidence = self.shares(points)[0], self.neighbours.explain(points[0])
        ranked = {self.labels[at]: float(shares[at]) for at in np.argsort(-shares, kind="stable")}
        nearest = tuple(evidence.rows[: self.k].tolist())
        return Guess(next(iter(ranked)), bool(shares.max() > 0.5), ranked, nearest, points[0])

    def predict(self, drawings: Sequence[Drawing]) -> list[str]:
        shares = self.shares(self.place([drawing.strokes for drawing in drawings]))
        return [self.labels[at] for at in shares.argmax(axis=1)]

    def with_drawing(self, drawing: Drawing) -> "Recogniser":
        """One that also knows this drawing, in the last training place. The scaling stays."""
        labels = tuple(dict.fromkeys((*self.labels, drawing.label)))
        points = np.vstack([self.points, self.place([drawing.strokes])])
        data = Data(
            points, np.append(self.neighbours.y.astype(int), labels.index(drawing.label)), len(labels)
        )
        neighbours = fit_neighbours(data, self.k, self.neighbours.weighted)
        return replace(self, labels=labels, points=points, neighbours=neighbours)


def train(
    drawings: Sequence[Drawing],
    features: str | Sequence[str] | None = None,
    classifier: str = "knn",
    k: int | None = None,
) -> Recogniser:
    names, k = chosen(features), DEFAULT_K if k is None else k
    if classifier not in CLASSIFIERS:
        raise InputError(
            f"There is no classifier called {classifier!r}. Choose from {', '.join(CLASSIFIERS)}."
        )
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"k must be a whole number of 1 or more, not {k!r}.")
    if not drawings:
        raise InputError("There are no drawings to learn from. Draw or import some.")
    blocks = measure_each([drawing.strokes for drawing in drawings], names)
    columns = tuple(column for name, block in blocks.items() for column in column_names(name, block.shape[1]))
    matrix = np.hstack(list(blocks.values()))
    low, high = matrix.min(axis=0), matrix.max(axis=0)
    points = (matrix - low) / np.where(high > low, high - low, 1)
    labels = tuple(sorted({drawing.label for drawing in drawings}))
    data = Data(points, np.array([labels.index(drawing.label) for drawing in drawings]), len(labels))
    fit = {"network": fit_network, "forest": fit_forest}.get(classifier) if len(labels) > 1 else None
    neighbours = fit_neighbours(data, k, names == DEFAULT)
    return Recogniser(
        names, classifier, k, columns, low, high, labels, points, neighbours, fit(data) if fit else None
    )
