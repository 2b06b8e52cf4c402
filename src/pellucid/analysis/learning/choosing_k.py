"""k-NN's score for every k, from one search among the training rows."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners.knn import Model


class KCurve(NamedTuple):
    ks: np.ndarray
    scores: np.ndarray  # leave-one-out accuracy, or root mean squared error for a number
    best: int
    rows: int
    repeats: int  # training rows that were left out together with an earlier one
    exhausted: bool  # there are too few rows for a larger k


def k_curve(model: Model, most: int, units: np.ndarray) -> KCurve:
    """A row is left out with the rest of its unit. Of equally good ks the largest wins, as the steadiest."""
    rows = len(model.y)
    voters = rows - int(np.bincount(units).max())
    most = min(most, voters)
    losses = np.zeros(most)
    for asked, k, answers in model.left_out(most, units):
        truth = model.y[asked]
        errors = answers.argmax(axis=1) != truth if model.classes else (answers[:, 0] - truth) ** 2
        losses[k - 1] += errors.sum()
    scores = (rows - losses) / rows if model.classes else np.sqrt(losses / rows)
    best = most - int(losses[::-1].argmin())
    return KCurve(np.arange(1, most + 1), scores, best, rows, rows - len(np.unique(units)), most == voters)
