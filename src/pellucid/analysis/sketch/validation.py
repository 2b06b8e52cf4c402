"""What the training drawings say about one another: the best k, and which of them look wrong.

Each is guessed from other contributors' drawings. The test drawings take no part, so their score stays honest.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.ink.discriminant import fit_projection
from pellucid.algorithms.learners import Data
from pellucid.analysis.sketch.classifiers import fit_neighbours
from pellucid.analysis.sketch.features import far_outside
from pellucid.analysis.sketch.recogniser import Recogniser

FOLDS, MOST_K = 5, 100
CONVINCING = 0.9  # another label's share of the vote


class Curve(NamedTuple):
    accuracy: tuple[float, ...]  # of k-NN at k = 1, 2, ...; empty if one contributor drew everything

    @property
    def best_k(self) -> int | None:
        return int(np.argmax(self.accuracy)) + 1 if self.accuracy else None


def accuracy_by_k(recogniser: Recogniser) -> Curve:
    folds, truth = list(_folds(recogniser)), recogniser.neighbours.y
    most = min(MOST_K, *(len(others.points) for _, others in folds)) if folds else 0
    right = np.zeros(most)
    for held, others in folds:
        for rows, k, shares in others.shares_by_k(recogniser.points[held], most):
            right[k - 1] += (shares.argmax(axis=1) == truth[held[rows]]).sum()
    return Curve(tuple((right / len(truth)).tolist()))


def suspects(recogniser: Recogniser) -> dict[int, str]:
    """What is odd about some training drawings, by their places. It takes the default features to tell."""
    found, truth = {}, recogniser.neighbours.y
    for held, others in _folds(recogniser):
        shares = others.shares(recogniser.points[held])
        judged = np.isin(truth[held], others.neighbours.y)  # not a label that nobody else drew
        taken_for = shares.argmax(axis=1)
        odd = judged & (taken_for != truth[held]) & (shares.max(axis=1) > CONVINCING)
        for place, label in zip(held[odd].tolist(), taken_for[odd], strict=True):
            found[place] = f"looks like {recogniser.labels[label]}"
    for place, drawing in enumerate(recogniser.drawings):
        if far_outside(drawing.strokes):
            found[place] = "far outside the pad"
    return dict(sorted(found.items()))


def _folds(recogniser: Recogniser) -> Iterator[tuple[np.ndarray, Recogniser]]:
    """The places of some contributors' drawings, and k-NN on everybody else's."""
    numbers: dict[str, int] = {}
    fold = (
        np.array([numbers.setdefault(one.contributor, len(numbers)) for one in recogniser.drawings]) % FOLDS
    )
    for number in np.unique(fold) if len(numbers) > 1 else ():
        kept = np.flatnonzero(fold != number)
        points, places = recogniser.points[kept], recogniser.neighbours.y[kept].astype(int)
        present, classes = np.unique(places, return_inverse=True)
        projection = fit_projection(points, classes, len(present)) if recogniser.projection else None
        data = Data(projection.apply(points) if projection else points, places, len(recogniser.labels))
        others = replace(
            recogniser,
            drawings=tuple(recogniser.drawings[place] for place in kept),
            points=points,
            projection=projection,
            neighbours=fit_neighbours(data, recogniser.voting),
            fitted=None,
            fitted_on=len(kept),
        )
        yield np.flatnonzero(fold == number), others
