"""Labels that pass from row to row along the neighbour graph."""

import numpy as np

from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.maps.proximity import Neighbours


def vote(neighbours: Neighbours, labels: np.ndarray) -> np.ndarray:
    """Each query's label by its neighbours' weighted vote; -1 abstains, and wins only if all do."""
    chosen = np.empty(len(neighbours.rows), np.int64)
    _vote(*neighbours, labels, np.zeros(labels.max() + 1, np.float32), chosen)
    return chosen


def communities(neighbours: Neighbours, included: np.ndarray, sweeps: int = 6) -> np.ndarray:
    """Tight knots of the included rows, by label propagation (Raghavan, Albert and Kumara 2007)."""
    labels = np.where(included, np.arange(len(included)), -1)
    similarity, tally = neighbours.similarity * included[:, None], np.zeros(len(labels), np.float32)
    for _ in range(sweeps):
        _vote(neighbours.rows, similarity, labels, tally, labels)
    return labels


@lean_kernel
def _vote(
    nearest: np.ndarray, similarity: np.ndarray, labels: np.ndarray, tally: np.ndarray, chosen: np.ndarray
) -> None:
    for query in range(len(nearest)):
        winner, most = -1, np.float32(0)
        for place in range(nearest.shape[1]):
            label = labels[nearest[query, place]]
            if label >= 0:
                tally[label] += similarity[query, place]
                if tally[label] > most:
                    winner, most = label, tally[label]
        for place in range(nearest.shape[1]):
            tally[labels[nearest[query, place]]] = 0
        chosen[query] = winner
