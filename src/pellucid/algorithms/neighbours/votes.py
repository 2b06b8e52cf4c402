"""From neighbours to an answer. Outcomes are floats: numbers, or places among the classes."""

import math

import numpy as np
from numba import uint64 as unsigned  # such a place needs no test for counting from the end

from pellucid.algorithms.machinery.kernels import inner, kernel
from pellucid.algorithms.neighbours.search import TIED

NUDGE = 1e-9  # added to the winner of a tied vote, so that the largest share is always the answer


@inner
def _weight(square: float, closest: float, weighted: bool) -> float:
    """Exact matches, if there are any, share all the weight of a weighted vote."""
    if not weighted:
        return 1.0
    return 1 / math.sqrt(square) if closest > 0 else 1.0 * (square == 0)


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
    classes: int,
    weighted: bool,
    to_nearest: bool,
    starts: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
    squares: np.ndarray,
    outcomes: np.ndarray,
    places: np.ndarray,
    votes: np.ndarray,
    answers: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Each query's weighted votes or sum, and its total weight, at its place. One with no voter is skipped.

    Between equally near members of tied classes the smaller values decide, so that neither the order of
    rows nor the spelling of labels does.
    """
    for query in range(len(ends)):
        start, end = starts[query], ends[query]
        if start == end:
            continue
        closest, total, most, tied = math.inf, 0.0, 0.0, 0
        for at in range(start, end if weighted else start):
            closest = min(closest, squares[at])
        for at in range(start, end):
            weight, outcome = _weight(squares[unsigned(at)], closest, weighted), outcomes[unsigned(at)]
            total += weight
            votes[unsigned(int(outcome) if classes else 0)] += weight if classes else weight * outcome
        for label in range(classes):
            most = max(most, votes[label])
        for label in range(classes):
            tied += votes[label] * TIED >= most
        if to_nearest and tied > 1:
            closest, best = math.inf, -1
            for at in range(start, end):
                closest = min(closest, squares[at] if votes[int(outcomes[at])] * TIED >= most else math.inf)
            for at in range(start, end):
                if (votes[int(outcomes[at])] * TIED >= most) & (squares[at] <= closest * TIED):
                    lead = 1.0 * (best < 0)
                    for column in range(0 if lead else X.shape[1]):
                        lead = lead or X[rows[best], column] - X[rows[at], column]
                    if (lead or outcomes[best] - outcomes[at]) > 0:
                        best = at
            votes[int(outcomes[best])] += NUDGE * total
            total += NUDGE * total
        totals[places[query]] = total
        for label in range(len(votes)):
            answers[places[query], label], votes[label] = votes[label], 0.0


@kernel
def ends_at(k: int, keep_ties: bool, starts: np.ndarray, squares: np.ndarray, ends: np.ndarray) -> None:
    """Where each query's voters end, for a `k` no larger than was searched for."""
    for query in range(len(ends)):
        end = starts[query] + k
        while keep_ties and end < starts[query + 1] and squares[end] <= squares[starts[query] + k - 1] * TIED:
            end += 1
        ends[query] = end
