"""k-NN's score for every k, from one search among the training rows."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners.knn import Model


class KCurve(NamedTuple):
    ks: np.ndarray
    scores: np.ndarray  # leave-one-out accuracy, or root mean squared error for a number
    best: int
    rows: int
    copies: int  # training rows identical to an earlier one, which flatter a small k


def k_curve(model: Model, most: int) -> KCurve:
    """Of equally good values the largest wins, as its vote is the steadiest."""
    losses, rows = np.zeros(most), len(model.y)
    for asked, k, answers in model.left_out(most):
        truth = model.y[asked]
        errors = answers.argmax(axis=1) != truth if model.classes else (answers[:, 0] - truth) ** 2
        losses[k - 1] += errors.sum()
    scores = (rows - losses) / rows if model.classes else np.sqrt(losses / rows)
    copies = rows - len(np.unique(np.column_stack([model.X, model.y]), axis=0))
    return KCurve(np.arange(1, most + 1), scores, most - int(losses[::-1].argmin()), rows, copies)
