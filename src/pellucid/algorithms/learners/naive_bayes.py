"""Multinomial naive Bayes on text (Manning, Raghavan and Schütze, Introduction to Information Retrieval, 13.2)."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.word_counts import add_evidence, tally
from pellucid.algorithms.learners.parts.limits import one_of, within
from pellucid.algorithms.learners.parts.pacing import paced
from pellucid.algorithms.learners.parts.words import Words, split
from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.replay import frozen
from pellucid.errors import InputError

_TEXTS_AT_ONCE = 50_000
_MOST_COUNTS = 200_000_000


@dataclass(frozen=True)
class Settings:
    alpha: float = 1.0
    fit_prior: bool = True

    def __post_init__(self) -> None:
        within("alpha", self.alpha, 0, ends="()")
        one_of("fit_prior", self.fit_prior, True, False)


class Step(NamedTuple):
    start: int  # this step counted the texts from here
    stop: int
    words: tuple[str, ...]  # so far, in order of first appearance
    counts: np.ndarray  # (words, classes)
    documents: np.ndarray  # so far, of each class


class Evidence(NamedTuple):
    words: tuple[str, ...]  # those of the text that are in the vocabulary
    times: np.ndarray
    log_likelihoods: np.ndarray  # (words, classes): times × ln P(word | class)
    log_prior: np.ndarray
    scores: np.ndarray  # the sum of those two, for each class
    ignored: tuple[str, ...]


class Model(NamedTuple):
    words: tuple[str, ...]  # sorted
    counts: np.ndarray  # (words, classes)
    documents: np.ndarray
    alpha: float
    fit_prior: bool

    def log_prior(self) -> np.ndarray:
        weights = self.documents if self.fit_prior else self.documents > 0
        with np.errstate(divide="ignore"):  # a rare class can be missing from a fold's training rows
            return np.log(weights / weights.sum())

    def log_likelihoods(self, places: np.ndarray | slice = slice(None)) -> np.ndarray:
        """ln P(word | class), as (words, classes)."""
        totals = np.einsum("wc->c", self.counts) + self.alpha * len(self.words)
        return np.log(self.counts[places] + self.alpha) - np.log(totals)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """ln P(class) + Σ ln P(word | class). Logarithms keep a long text from underflowing."""
        scores = np.tile(self.log_prior(), (len(X), 1))
        for block in blocks(len(X), _TEXTS_AT_ONCE):
            found = split(X[block].tolist())
            add_evidence(found.tokens, found.starts, self._look_up(found)[1], scores[block])
        return scores

    def predict(self, X: np.ndarray) -> np.ndarray:
        scores = self.scores(X)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def explain(self, row: str) -> Evidence:
        found = split([str(row)])
        known, each = self._look_up(found)
        times, words = np.bincount(found.tokens)[known], np.array(found.vocabulary, object)
        evidence, prior = times[:, None] * each[known], self.log_prior()
        return Evidence(
            tuple(words[known]), times, evidence, prior, prior + evidence.sum(0), tuple(words[~known])
        )

    def check(self, columns: int) -> None:
        if self.documents.ndim != 1 or self.counts.shape != (len(self.words), len(self.documents)):
            raise ValueError("the word counts do not match the vocabulary")
        if not self.words or any(word >= following for word, following in pairwise(self.words)):
            raise ValueError("the vocabulary is not sorted")
        if any(part.dtype != np.int64 or (part < 0).any() for part in (self.counts, self.documents)):
            raise ValueError("a count is not a whole number")
        if not (self.documents.any() and 0 < self.alpha < np.inf):
            raise ValueError("the counts give no probabilities")

    def _look_up(self, found: Words) -> tuple[np.ndarray, np.ndarray]:
        """Whether each found word is known, and its log likelihoods, which are 0 if not."""
        words, last = self.words, len(self.words) - 1
        places = [bisect_left(words, word, 0, last) for word in found.vocabulary]
        known = np.array([words[at] == word for at, word in zip(places, found.vocabulary, strict=True)], bool)
        return known, self.log_likelihoods(np.array(places, int)) * known[:, None]


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    found = split(data.X.tolist())
    if not found.vocabulary:
        raise InputError(
            "The texts hold no word of two or more letters. Choose the column that has the text."
        )
    if len(found.vocabulary) * data.classes > _MOST_COUNTS:
        raise InputError(
            f"{data.classes:,} classes are too many to count words for. Check which is the target."
        )
    return _count(found, np.ascontiguousarray(data.y, np.int64), data.classes)


def _count(found: Words, y: np.ndarray, classes: int) -> Iterator[Step]:
    counts, documents = np.zeros((len(found.vocabulary), classes), np.int64), np.zeros(classes, np.int64)
    start = known = 0
    for stop in paced(len(y)):
        known = max(known, tally(found.tokens, found.starts, y, start, stop, counts, documents))
        yield Step(start, stop, found.vocabulary[:known], frozen(counts[:known]), frozen(documents))
        start = stop


def finish(data: Data, settings: Settings, last: Step) -> Model:
    order = sorted(range(len(last.words)), key=last.words.__getitem__)
    words = tuple([last.words[place] for place in order])
    return Model(words, last.counts[order], last.documents, float(settings.alpha), bool(settings.fit_prior))
