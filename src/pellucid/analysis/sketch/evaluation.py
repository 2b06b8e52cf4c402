"""How well a recogniser does on drawings by people it has never seen."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pellucid.analysis.sketch import recogniser as recognisers
from pellucid.analysis.sketch.recogniser import Recogniser
from pellucid.data.sketches.drawings import Drawing
from pellucid.errors import InputError


class Evaluation(NamedTuple):
    right: int
    total: int
    accuracy: float
    predictions: tuple[str, ...]  # one for each test drawing
    baseline: float  # of picking a training label at random
    recogniser: Recogniser
    test: tuple[Drawing, ...]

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
    predictions, labels = tuple(recogniser.predict(test)), recogniser.labels
    right = sum(drawing.label == guessed for drawing, guessed in zip(test, predictions, strict=True))
    baseline = sum(drawing.label in labels for drawing in test) / len(test) / len(labels)
    return Evaluation(right, len(test), right / len(test), predictions, baseline, recogniser, tuple(test))
