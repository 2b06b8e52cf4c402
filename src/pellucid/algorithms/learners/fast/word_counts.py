"""Naive Bayes' two loops over every word of every text."""

import numpy as np

from pellucid.algorithms.machinery.kernels import kernel


@kernel
def tally(
    tokens: np.ndarray,
    starts: np.ndarray,
    y: np.ndarray,
    start: int,
    stop: int,
    counts: np.ndarray,
    documents: np.ndarray,
) -> int:
    """Returns how much of the vocabulary these texts reach."""
    reached = 0
    for text in range(start, stop):
        documents[y[text]] += 1
        for word in tokens[starts[text] : starts[text + 1]]:
            counts[word, y[text]] += 1
            reached = max(reached, word + 1)
    return reached


@kernel
def add_evidence(tokens: np.ndarray, starts: np.ndarray, evidence: np.ndarray, scores: np.ndarray) -> None:
    for text in range(len(scores)):
        for label in range(scores.shape[1]):
            total = 0.0
            for word in tokens[starts[text] : starts[text + 1]]:
                total += evidence[word, label]
            scores[text, label] += total
