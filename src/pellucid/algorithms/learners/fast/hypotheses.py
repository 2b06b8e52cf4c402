"""Many hypotheses against many rows, and the rows that can be skipped."""

import numpy as np

from pellucid.algorithms.learners.parts.conjunctions import ANY
from pellucid.algorithms.machinery.kernels import inner, kernel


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


@kernel
def ask_boundaries(
    specific: np.ndarray, general: np.ndarray, X: np.ndarray, shares: np.ndarray, disputed: np.ndarray
) -> None:
    """Every hypothesis accepts a row that S accepts, and none accepts a row that all of G rejects."""
    for row in range(len(X)):
        member = 0
        while member < len(general) and not accepts(general[member], X[row]):
            member += 1
        shares[row] = accepts(specific, X[row])
        disputed[row] = member < len(general) and not shares[row]


@kernel
def least_specialisations(kept: np.ndarray, parents: np.ndarray, column: int, value: int) -> np.ndarray:
    """The parents with one more constraint, unless a kept member covers them.

    Children never cover one another, and only a member with the same new constraint can cover one.
    """
    children, count = np.empty(parents.shape, np.int32), 0
    for parent in range(len(parents)):
        if parents[parent, column] == ANY:
            for place in range(parents.shape[1]):
                children[count, place] = value if place == column else parents[parent, place]
            member = 0
            while member < len(kept) and not (
                kept[member, column] == value and accepts(kept[member], children[count])
            ):
                member += 1
            count += member == len(kept)
    return children[:count].copy()
