"""How well a recogniser does on drawings by people it has never seen."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pellucid.analysis.sketch import recogniser as recognisers
from pellucid.analysis.sketch.features import far_outside
from pellucid.analysis.sketch.recogniser import Recogniser
from pellucid.data.sketches.drawings import Drawing
from pellucid.errors import InputError

MOST_K = 100


class Evaluation(NamedTuple):
    right: int
    total: int
    accuracy: float
    predictions: tuple[str, ...]  # one for each test drawing
    curve: tuple[tuple[int, float], ...]  # (k, the accuracy of k-NN)
    baseline: float  # of picking a training label at random
    recogniser: Recogniser
    points: np.ndarray  # the test drawings' scaled features
    test: tuple[Drawing, ...]

    @property
    def outside(self) -> list[Drawing]:
        """Drawings far outside the pad. They are scored like the rest, until somebody flags them."""
        return [one for one in (*self.recogniser.drawings, *self.test) if far_outside(one.strokes)]

    def confusion(self) -> tuple[tuple[str, ...], list[list[int]]]:
        """The labels, and how often a drawing of each (a row) was taken for each (a column)."""
        labels = recognisers.labels_of((*self.recogniser.drawings, *self.test))
        pairs = Counter(zip((drawing.label for drawing in self.test), self.predictions, strict=True))
        return labels, [[pairs[drawn, guessed] for guessed in labels] for drawn in labels]


def split(drawings: Sequence[Drawing]) -> tuple[list[Drawing], list[Drawing]]:
    """The first half of the contributors train, and the rest test. Nobody is on both sides.

    Those who drew only one label are halved label by label: Quick, Draw! keeps each label in its own file.
    """
    drew: dict[str, set[str]] = {}
    for drawing in drawings:
        drew.setdefault(drawing.contributor, set()).add(drawing.label)
    groups: dict[str | None, list[str]] = {}
    for contributor, labels in drew.items():
        groups.setdefault(min(labels) if len(labels) == 1 else None, []).append(contributor)
    training = {contributor for group in groups.values() for contributor in group[: (len(group) + 1) // 2]}
    return (
        [drawing for drawing in drawings if drawing.contributor in training],
        [drawing for drawing in drawings if drawing.contributor not in training],
    )


def evaluate(
    train: Sequence[Drawing],
    test: Sequence[Drawing],
    features: str | Sequence[str] | None = None,
    classifier: str = "knn",
    k: int | None = None,
) -> Evaluation:
    return score(recognisers.train(train, features, classifier, k), test)


def score(recogniser: Recogniser, test: Sequence[Drawing]) -> Evaluation:
    """Evaluate a recogniser that is already trained."""
    if not test:
        raise InputError("There are no drawings to test on. Add drawings by a second contributor.")
    labels, points = recogniser.labels, recogniser.place([drawing.strokes for drawing in test])
    truth = np.array([labels.index(drawing.label) if drawing.label in labels else -1 for drawing in test])
    answers = recogniser.shares(points).argmax(axis=1)
    right, baseline = int((answers == truth).sum()), float((truth >= 0).mean() / len(labels))
    predictions, curve = tuple(labels[at] for at in answers), _curve(recogniser, points, truth)
    accuracy = right / len(test)
    return Evaluation(
        right, len(test), accuracy, predictions, curve, baseline, recogniser, points, tuple(test)
    )


def _curve(recogniser: Recogniser, points: np.ndarray, truth: np.ndarray) -> tuple[tuple[int, float], ...]:
    most = min(MOST_K, len(recogniser.points))
    right = np.zeros(most)
    for rows, k, shares in recogniser.shares_by_k(points, most):
        right[k - 1] += (shares.argmax(axis=1) == truth[rows]).sum()
    return tuple(enumerate((right / len(points)).tolist(), 1))
