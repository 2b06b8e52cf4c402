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
from pellucid.analysis.learning.regions import RegionGrid, Span, region_grid
from pellucid.analysis.sketch.classifiers import (
    CLASSIFIERS,
    Shares,
    closeness,
    fit_forest,
    fit_neighbours,
    fit_network,
    weighted_votes,
)
from pellucid.analysis.sketch.features import DEFAULT, Strokes, chosen, inked, measure
from pellucid.analysis.sketch.scaling import Scaling, fit_scaling
from pellucid.analysis.sketch.strangeness import is_scribble, is_stray_line
from pellucid.data.sketches.drawings import PROMPTS, Drawing
from pellucid.errors import InputError

DEFAULT_K = 10


class Guess(NamedTuple):
    label: str  # the likeliest, even when not sure
    doubt: str | None  # why it is not sure
    shares: dict[str, float]  # of every label, largest first
    nearest: tuple[int, ...]  # places among the training drawings, nearest first
    weights: tuple[float, ...] | None  # their shares of the vote; None if a network or forest answered

    @property
    def sure(self) -> bool:
        return self.doubt is None


@dataclass(frozen=True, eq=False)
class Recogniser:
    """It never changes, so threads can share one."""

    features: tuple[str, ...]
    classifier: str
    voting: knn.Settings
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
    def k(self) -> int:
        return self.voting.n_neighbors

    def place(self, drawings: Sequence[Strokes]) -> np.ndarray:
        """The scaled features of each drawing's strokes."""
        return self.scaling.apply(measure(drawings, self.features)[0])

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
        """None for an empty pad."""
        if not (drawn := inked(strokes)):
            return None
        points = self.place([drawn])
        shares, evidence = self.shares(points)[0], self.neighbours.explain(self.view(points)[0])
        rows, weights = evidence.rows, None if self.fitted else evidence.weights
        if rows[0] >= self.fitted_on or (self.projection and not self.fitted):
            rows, weights = rows[: self.k], closeness(evidence.distances[: self.k])
        ranked = {self.labels[at]: float(shares[at]) for at in np.argsort(-shares, kind="stable")}
        label = next(iter(ranked))
        doubt = self._strangeness(drawn, points, label, evidence)
        if doubt is None and shares.max() <= 0.5 + NUDGE:
            doubt = "No label has over half the vote."
        votes = None if weights is None else tuple((weights / weights.sum()).tolist())
        return Guess(label, doubt, ranked, tuple(rows.tolist()), votes)

    def _strangeness(self, drawn: Strokes, points: np.ndarray, label: str, near: knn.Evidence) -> str | None:
        rows, distance = near.rows[: self.k], near.distances[0]
        corrected = rows[0] >= self.fitted_on
        if not corrected and is_stray_line(
            drawn, (one.strokes for one in self.drawings if one.label == label)
        ):
            return "It is only a line."
        if self.projection:
            gap = np.linalg.norm((self.points[rows] - points) * self.scaling.spans, axis=1).min()
            strange = gap > 0 and is_scribble(
                drawn, [self.drawings[row].strokes for row in rows], gap, distance
            )
        else:  # the training drawings fill a box of these sides
            strange = distance > np.linalg.norm(self.neighbours.column_weights) / 4
        return "It is unlike every training drawing." if strange else None

    def regions(self, spans: tuple[Span, Span], resolution: int | tuple[int, int]) -> RegionGrid:
        """The guess across the plane of two scaled numbers. With one number, only x counts."""

        def decide(points: np.ndarray) -> np.ndarray:
            return self.shares(np.ascontiguousarray(points[:, : len(self.columns)])).argmax(axis=1)

        by_tiles = not self.fitted and len(self.columns) == 2 and len(self.drawings) == self.fitted_on
        return region_grid(self.neighbours if by_tiles else decide, spans, resolution)

    def predict(self, drawings: Sequence[Drawing]) -> list[str]:
        shares = self.shares(self.place([drawing.strokes for drawing in drawings]))
        return [self.labels[at] for at in shares.argmax(axis=1)]

    def with_drawing(self, drawing: Drawing) -> Recogniser:
        """One that also knows this drawing, in the last training place. Scaling and projection stay."""
        labels, point = tuple(dict.fromkeys((*self.labels, drawing.label))), self.place([drawing.strokes])
        seen = np.vstack([self.neighbours.X, self.view(point)])
        places = np.append(self.neighbours.y.astype(int), labels.index(drawing.label))
        neighbours = fit_neighbours(Data(seen, places, len(labels)), self.voting)
        points, drawings = np.vstack([self.points, point]), (*self.drawings, drawing)
        return replace(self, labels=labels, drawings=drawings, points=points, neighbours=neighbours)


def train(
    drawings: Sequence[Drawing],
    features: str | Sequence[str] | None = None,
    classifier: str = "knn",
    k: int | None = None,
    ties: str = "nearest",
    weights: Sequence[float] | None = None,
) -> Recogniser:
    """Each of the `weights` multiplies one feature's differences, when neighbours are sought."""
    names, k = chosen(features), DEFAULT_K if k is None else k
    if classifier not in CLASSIFIERS:
        raise InputError(
            f"There is no classifier called {classifier!r}. Choose from {', '.join(CLASSIFIERS)}."
        )
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"k must be a whole number of 1 or more, not {k!r}.")
    if not drawings:
        raise InputError("There are no drawings to learn from. Draw or import some.")
    if weights is not None and not (1 < len(weights) == len(names)):
        raise InputError(f"Give one weight for each of two or more features. These are {', '.join(names)}.")
    scaling, points = fit_scaling([drawing.strokes for drawing in drawings], names)
    labels = labels_of(drawings)
    places = np.array([labels.index(drawing.label) for drawing in drawings])
    projection = fit_projection(points, places, len(labels)) if names == DEFAULT else None
    data = Data(projection.apply(points) if projection else points, places, len(labels))
    fit = {"network": fit_network, "forest": fit_forest}.get(classifier) if len(labels) > 1 else None
    by_column = None if weights is None else tuple(np.repeat(weights, scaling.counts).tolist())
    voting = knn.Settings(k, ties=ties, column_weights=by_column)
    neighbours = fit_neighbours(data, voting)
    return Recogniser(
        names, classifier, voting, labels, tuple(drawings), scaling, points, projection, neighbours,
        fit(data) if fit else None, len(drawings),
    )  # fmt: skip


def labels_of(drawings: Sequence[Drawing]) -> tuple[str, ...]:
    """The usual prompts in their order, and then any others by the alphabet."""
    found = {drawing.label for drawing in drawings}
    return (*(label for label in PROMPTS if label in found), *sorted(found.difference(PROMPTS)))
