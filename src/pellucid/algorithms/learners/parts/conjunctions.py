"""Hypotheses that hold one value, or any value, for each column (Mitchell, Machine Learning, chapter 2)."""

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.codes import codes
from pellucid.errors import InputError

ANY = -2  # -1 is a row's unseen value, which only ANY accepts
EMPTY = -3  # in every column of the hypothesis that accepts no row


def examples(data: Data) -> tuple[np.ndarray, np.ndarray]:
    """The rows, and whether each is positive."""
    if data.classes > 2:
        raise InputError(
            f"Only binary classification is supported, and the target has {data.classes} classes. "
            "Pool them into two, or use ID3."
        )
    return codes(data.X), np.asarray(data.y) == positive_of(data)


def positive_of(data: Data) -> int:
    """The positive class's place, or -1 if the only class is negative."""
    return -1 if data.positive is None else int(data.positive)


def meets(hypothesis: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Cell by cell; either side may be one or many."""
    return (hypothesis == ANY) | (hypothesis == X)


def generalised(hypothesis: np.ndarray, row: np.ndarray) -> np.ndarray:
    """The least change that lets a hypothesis accept a row."""
    return row if hypothesis[0] == EMPTY else np.where(hypothesis == row, hypothesis, np.int32(ANY))


def class_shares(yes: np.ndarray, positive: int, classes: int) -> np.ndarray:
    if classes == 1:
        return np.ones((len(yes), 1))
    return np.column_stack((1 - yes, yes) if positive else (yes, 1 - yes))


def check_hypotheses(hypotheses: np.ndarray, columns: int, positive: int, classes: int) -> None:
    if hypotheses.ndim != 2 or hypotheses.shape[1] != columns or hypotheses.dtype.kind != "i":
        raise ValueError("the hypotheses do not match the columns")
    if (hypotheses < EMPTY).any() or (hypotheses == -1).any():
        raise ValueError("a hypothesis holds an unknown value")
    if (classes, positive) not in ((1, -1), (1, 0), (2, 0), (2, 1)):
        raise ValueError("the positive class is not among the classes")
