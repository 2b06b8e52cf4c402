"""Find-S: the most specific conjunction that accepts every positive row (Mitchell, table 2.3)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.hypotheses import widening_rows
from pellucid.algorithms.learners.parts import conjunctions
from pellucid.algorithms.learners.parts.conjunctions import EMPTY, examples, generalised, meets
from pellucid.algorithms.learners.parts.pacing import SINGLE_STEPS
from pellucid.algorithms.replay import frozen


@dataclass(frozen=True)
class Settings:
    """Find-S has none."""


class Step(NamedTuple):
    row: int
    positive: bool
    before: np.ndarray
    hypothesis: np.ndarray


class Evidence(NamedTuple):
    met: np.ndarray  # for each column
    accepted: bool


class Model(NamedTuple):
    hypothesis: np.ndarray
    positive: int
    classes: int
    negatives_covered: int

    def vote(self, X: np.ndarray) -> np.ndarray:
        return meets(self.hypothesis, X).all(axis=1).astype(float)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return conjunctions.class_shares(self.vote(X), self.positive, self.classes)

    def explain(self, row: np.ndarray) -> Evidence:
        met = meets(self.hypothesis, row)
        return Evidence(met, bool(met.all()))

    def check(self, columns: int) -> None:
        conjunctions.check_hypotheses(self.hypothesis[None], columns, self.positive, self.classes)


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    return _find_s(*examples(data))


def _find_s(X: np.ndarray, positive: np.ndarray) -> Iterator[Step]:
    hypothesis = frozen(np.full(X.shape[1], EMPTY, np.int32))
    rows = {*range(min(len(X), SINGLE_STEPS)), *widening_rows(X, positive), len(X) - 1}
    for row in sorted(rows):
        before = hypothesis
        if positive[row]:
            hypothesis = frozen(generalised(hypothesis, X[row]))
        yield Step(row, bool(positive[row]), before, hypothesis)


def covered_negatives(data: Data, hypothesis: np.ndarray) -> np.ndarray:
    X, positive = examples(data)
    return np.flatnonzero(meets(hypothesis, X).all(axis=1) & ~positive)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    covered = covered_negatives(data, last.hypothesis)
    return Model(last.hypothesis, conjunctions.positive_of(data), data.classes, len(covered))
