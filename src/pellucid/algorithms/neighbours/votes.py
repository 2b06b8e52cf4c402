"""From neighbours to an answer. Outcomes are floats: numbers, or places among the classes."""

import math

import numpy as np

from pellucid.algorithms.kernels import inner, kernel
from pellucid.algorithms.neighbours.search import TIED

NUDGE = 1e-9  # added to the winner of a tied vote, so that the largest share is always the answer


@inner
def _weight(square: float, closest: float, weighted: bool) -> float:
    """Exact matches, if there are any, share all the weight of a weighted vote."""
    if not weighted:
        return 1.0
    return 1 / math.sqrt(square) if closest > 0 else 1.0 * (square == 0)


@inner
def _nearest_tied(
    X: np.ndarray, y: np.ndarray, rows: np.ndarray, squares: np.ndarray, votes: np.ndarray, most: float
) -> int:
    """The tied class with the nearest member. Between equally near rows the smaller values decide, so
    that neither the order of rows nor the spelling of labels does."""
    closest, best = math.inf, -1
    for at in range(len(rows)):
        if votes[int(y[rows[at]])] * TIED >= most:
            closest = min(closest, squares[at])
    for at in range(len(rows)):
        row = rows[at]
        if votes[int(y[row])] * TIED >= most and squares[at] <= closest * TIED:
            column = 0
            while best >= 0 and column < X.shape[1] and X[row, column] == X[best, column]:
                column += 1
            if best < 0 or (y[row] < y[best] if column == X.shape[1] else X[row, column] < X[best, column]):
                best = row
    return int(y[best])


@kernel
def weigh(squares: np.ndarray, weighted: bool, weights: np.ndarray) -> None:
    """One query's weights."""
    closest = math.inf
    for square in squares:
        closest = min(closest, square)
    for at in range(len(squares)):
        weights[at] = _weight(squares[at], closest, weighted)


@kernel
def vote(
    X: np.ndarray,
    y: np.ndarray,
    classes: int,
    weighted: bool,
    to_nearest: bool,
    starts: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
    squares: np.ndarray,
    answers: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Each query's weighted votes or sum, and its total weight. One with no neighbours is left alone."""
    for query in range(len(answers)):
        start, end = starts[query], ends[query]
        if start == end:
            continue
        closest, total, most, tied = math.inf, 0.0, 0.0, 0
        for at in range(start, end if weighted else start):
            closest = min(closest, squares[at])
        for place in range(answers.shape[1]):
            answers[query, place] = 0
        for at in range(start, end):
            weight = _weight(squares[at], closest, weighted)
            total += weight
            if classes:
                answers[query, int(y[rows[at]])] += weight
            else:
                answers[query, 0] += weight * y[rows[at]]
        for place in range(classes):
            most = max(most, answers[query, place])
        for place in range(classes):
            tied += answers[query, place] * TIED >= most
        if to_nearest and tied > 1:
            winner = _nearest_tied(X, y, rows[start:end], squares[start:end], answers[query], most)
            answers[query, winner] += NUDGE * total
            total += NUDGE * total
        totals[query] = total


@kernel
def ends_at(k: int, keep_ties: bool, starts: np.ndarray, squares: np.ndarray, ends: np.ndarray) -> None:
    """Where each query's voters end, for a `k` no larger than was searched for."""
    for query in range(len(ends)):
        end = starts[query] + k
        while keep_ties and end < starts[query + 1] and squares[end] <= squares[starts[query] + k - 1] * TIED:
            end += 1
        ends[query] = end
