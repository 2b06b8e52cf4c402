"""Hypotheses that hold one value, or any value, for each column (Mitchell, Machine Learning, chapter 2)."""

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.codes import codes
from pellucid.algorithms.machinery.kernels import inner, kernel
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


@inner
def accepts(hypothesis: np.ndarray, row: np.ndarray) -> bool:
    """Given a second hypothesis for `row`: whether the first is at least as general."""
    column = 0
    while column < len(row) and (hypothesis[column] == ANY or hypothesis[column] == row[column]):
        column += 1
    return column == len(row)


@kernel
def first_accepted(hypotheses: np.ndarray, X: np.ndarray, among: np.ndarray, start: int, stop: int) -> int:
    """The first marked row that any of the hypotheses accepts, or `stop`."""
    for row in range(start, stop):
        if among[row]:
            for member in range(len(hypotheses)):
                if accepts(hypotheses[member], X[row]):
                    return row
    return stop


def widening_rows(X: np.ndarray, positive: np.ndarray) -> list[int]:
    """The only rows that can change the most specific hypothesis: the first positive row, and for each
    column the first positive row to differ from it."""
    rows = np.flatnonzero(positive)
    if not len(rows):
        return []
    return sorted({int(rows[0]), *rows[(X[rows] != X[rows[0]]).argmax(axis=0)].tolist()})
