"""k-nearest neighbours, for classes and for numbers."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from pellucid.algorithms.neighbours.search import nearest
from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.base import LearnerClassifier, LearnerEstimator, LearnerRegressor
from pellucid.errors import InputError


class _Neighbours(LearnerEstimator):
    _learner = "knn"

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        weights: str = "uniform",
        radius: float | None = None,
        column_weights: Any = None,
        ties: str = "nearest",
        queries: Any = None,
    ) -> None:
        self.n_neighbors, self.weights, self.radius = n_neighbors, weights, radius
        self.column_weights, self.ties, self.queries = column_weights, ties, queries

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        """The distances and places of exactly k training rows, nearest first.

        Without `X`, the neighbours of each training row among the others.
        """
        check_is_fitted(self)
        k, most = self.n_neighbors if n_neighbors is None else n_neighbors, self.n_samples_fit_ - (X is None)
        if not isinstance(k, Integral) or not 1 <= int(k) <= most:
            raise InputError(f"n_neighbors must be a whole number from 1 to {most}, not {k!r}.")
        if X is None:
            distances, rows = nearest(self.model_.tree, self.model_.X, int(k) + 1)
            others = rows != np.arange(len(rows))[:, None]
            others[others.all(axis=1), -1] = False  # copies of the row crowded it out
            distances, rows = distances[others].reshape(-1, k), rows[others].reshape(-1, k)
        else:
            distances, rows = nearest(self.model_.tree, self._rows(X), int(k))
        return (distances, rows) if return_distance else rows

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        self.n_samples_fit_, self.effective_metric_ = len(model.X), "euclidean"
        return super()._adopt(lesson, model)


class KNeighborsClassifier(_Neighbours, LearnerClassifier):
    """The class that most of the nearest rows have.

    With `ties="nearest"`, every row as far as the k-th votes, and a tied vote goes to the class with the
    nearest member. `ties="smallest"` counts exactly k rows and prefers the smallest label, as scikit-learn does.

    >>> KNeighborsClassifier(2).fit([[0], [3]], ["b", "a"]).predict([[1]]).tolist()
    ['b']
    """


class KNeighborsRegressor(_Neighbours, LearnerRegressor):
    """The mean outcome of the nearest rows.

    >>> KNeighborsRegressor(2).fit([[0], [1], [9]], [2, 4, 100]).predict([[0.2]]).tolist()
    [3.0]
    """
