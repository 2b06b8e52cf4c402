"""A recogniser of drawings. The page and the command line both ask this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from pellucid.algorithms.ink.discriminant import Projection, fit_projection
from pellucid.algorithms.learners import Data, knn
from pellucid.algorithms.neighbours.search import nearest
from pellucid.algorithms.neighbours.votes import NUDGE
from pellucid.algorithms.replay import drain
from pellucid.analysis.sketch.classifiers import (
    CLASSIFIERS,
    Shares,
    fit_forest,
    fit_neighbours,
    fit_network,
    weighted_votes,
)
from pellucid.analysis.sketch.features import DEFAULT, Strokes, chosen, inked, measure
from pellucid.analysis.sketch.scaling import Scaling, fit_scaling
from pellucid.analysis.sketch.strangeness import is_strange
from pellucid.data.sketches.drawings import PROMPTS, Drawing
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
    labels: tuple[str, ...]
    drawings: tuple[Drawing, ...]
    scaling: Scaling
    points: np.ndarray  # the training drawings' scaled features
    projection: Projection | None  # of the default features, in which neighbours are found
    neighbours: knn.Model
    fitted: Shares | None  # the network or the forest
    fitted_on: int  # drawings after these were taught one by one

    @property
    def columns(self) -> tuple[str, ...]:
        return self.scaling.columns

    @property
    def low(self) -> np.ndarray:
        return self.scaling.low

    @property
    def high(self) -> np.ndarray:
        return self.scaling.high

    def scale(self, matrix: np.ndarray) -> np.ndarray:
        return self.scaling.apply(matrix)

    def place(self, drawings: Sequence[Strokes]) -> np.ndarray:
        """The scaled features of each drawing's strokes."""
        return self.scale(measure(drawings, self.features)[0])

    def view(self, points: np.ndarray) -> np.ndarray:
        """Scaled features as the classifiers see them."""
        return self.projection.apply(points) if self.projection else points

    def shares(self, points: np.ndarray) -> np.ndarray:
        """(points, labels), for scaled features."""
        seen = self.view(points)
        if not len(seen):
            return np.empty((0, len(self.labels)))
        shares = (self.fitted or (self._weighted_vote if self.projection else self.neighbours.predict))(seen)
        shares = np.pad(shares, ((0, 0), (0, len(self.labels) - shares.shape[1])))
        if len(self.drawings) > self.fitted_on:
            # A correction must count at once, though no model is refitted and equal votes would outnumber it.
            taught = nearest(self.neighbours.tree, seen, 1)[1][:, 0] >= self.fitted_on
            shares[taught] = self._weighted_vote(seen)[taught]
        return shares

    def shares_by_k(self, points: np.ndarray, most: int) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
        """(places among the points, k, their shares) of k-NN, at every k up to `most`."""
        if not self.projection:
            return self.neighbours.at_every_k(points, most)
        votes = weighted_votes(self.neighbours, self.view(points), most)
        return ((np.arange(len(points)), k, shares) for k, shares in enumerate(votes, 1))

    def _weighted_vote(self, seen: np.ndarray) -> np.ndarray:
        return drain(weighted_votes(self.neighbours, seen, self.neighbours.k))

    def guess(self, strokes: Sequence[Any]) -> Guess | None:
        """None for an empty pad. It is sure if one label has most of the vote and the drawing is not strange."""
        if not (drawn := inked(strokes)):
            return None
        points = self.place([drawn])
        shares, evidence = self.shares(points)[0], self.neighbours.explain(self.view(points)[0])
        rows = evidence.rows[: self.k]
        if self.projection:
            gaps = np.linalg.norm((self.points[rows] - points) * (self.high - self.low), axis=1)
            others = [self.drawings[row].strokes for row in rows]
            strange = is_strange(drawn, others, gaps.min(), evidence.distances[0])
        else:  # the training drawings fill a cube of side 1
            strange = evidence.distances[0] > np.sqrt(len(self.columns)) / 4
        ranked = {self.labels[at]: float(shares[at]) for at in np.argsort(-shares, kind="stable")}
        sure = bool(shares.max() > 0.5 + NUDGE and not strange)
        return Guess(next(iter(ranked)), sure, ranked, tuple(rows.tolist()), points[0])

    def predict(self, drawings: Sequence[Drawing]) -> list[str]:
        shares = self.shares(self.place([drawing.strokes for drawing in drawings]))
        return [self.labels[at] for at in shares.argmax(axis=1)]

    def with_drawing(self, drawing: Drawing) -> Recogniser:
        """One that also knows this drawing, in the last training place. Scaling and projection stay."""
        labels, point = tuple(dict.fromkeys((*self.labels, drawing.label))), self.place([drawing.strokes])
        seen = np.vstack([self.neighbours.X, self.view(point)])
        places = np.append(self.neighbours.y.astype(int), labels.index(drawing.label))
        neighbours = fit_neighbours(Data(seen, places, len(labels)), self.k)
        points, drawings = np.vstack([self.points, point]), (*self.drawings, drawing)
        return replace(self, labels=labels, drawings=drawings, points=points, neighbours=neighbours)


def train(
    drawings: Sequence[Drawing],
    features: str | Sequence[str] | None = None,
    classifier: str = "knn",
    k: int | None = None,
) -> Recogniser:
    """With fewer than `k` drawings, all of them vote."""
    names, k = chosen(features), DEFAULT_K if k is None else k
    if classifier not in CLASSIFIERS:
        raise InputError(
            f"There is no classifier called {classifier!r}. Choose from {', '.join(CLASSIFIERS)}."
        )
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"k must be a whole number of 1 or more, not {k!r}.")
    if not drawings:
        raise InputError("There are no drawings to learn from. Draw or import some.")
    scaling, points = fit_scaling([drawing.strokes for drawing in drawings], names)
    labels = labels_of(drawings)
    places = np.array([labels.index(drawing.label) for drawing in drawings])
    projection = fit_projection(points, places, len(labels)) if names == DEFAULT else None
    data = Data(projection.apply(points) if projection else points, places, len(labels))
    fit = {"network": fit_network, "forest": fit_forest}.get(classifier) if len(labels) > 1 else None
    neighbours = fit_neighbours(data, k)
    return Recogniser(
        names, classifier, k, labels, tuple(drawings), scaling, points, projection, neighbours,
        fit(data) if fit else None, len(drawings),
    )  # fmt: skip


def labels_of(drawings: Sequence[Drawing]) -> tuple[str, ...]:
    """The usual prompts in their order, and then any others by the alphabet."""
    found = {drawing.label for drawing in drawings}
    return (*(label for label in PROMPTS if label in found), *sorted(found.difference(PROMPTS)))
