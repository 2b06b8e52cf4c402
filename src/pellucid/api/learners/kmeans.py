"""`KMeans`."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.base import LearnerEstimator
from pellucid.api.replay import Replay


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, LearnerEstimator):
    """k-means, started from "k-means++", "random" rows or given centres.

    >>> KMeans(2, init=[[0], [1]]).fit([[0], [1], [10], [11]]).cluster_centers_.ravel().tolist()
    [0.5, 10.5]
    """

    _learner = "kmeans"

    def __init__(
        self, n_clusters: int = 3, *, init: Any = "k-means++", n_init: int | str = "auto",
        max_iter: int = 300, tol: float = 1e-4, random_state: Any = 0,
    ) -> None:  # fmt: skip
        self.n_clusters, self.init, self.n_init = n_clusters, init, n_init
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """A row of weight 2 counts as two such rows."""
        self.__dict__.pop("model_", None)
        lesson = _weighted(self._lesson(X, y), sample_weight)
        return self._adopt(lesson, lesson.fit())

    def replay(self, X: Any, y: Any = None, columns: Any = (), sample_weight: Any = None) -> Replay:
        twin = self._unfitted()
        run = _weighted(twin._lesson(X, y, columns), sample_weight).replay()
        return Replay(run, twin._adopt(run.lesson, run.model))

    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.model_.labels(rows)

    def transform(self, X: Any) -> np.ndarray:
        """Each row's distance to each centre."""
        rows = self._rows(X)
        return self.model_.distances(rows)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The inertia of these rows, negated so that higher is better."""
        rows = self._rows(X)
        squares = self.model_.distances(rows).min(axis=1) ** 2
        return -float(squares.sum() if sample_weight is None else squares @ np.asarray(sample_weight))

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        self.cluster_centers_, self.inertia_ = model.centres.copy(), model.inertia
        self.labels_, self._n_features_out = model.labels(lesson.data.X), len(model.centres)
        # scikit-learn also counts the pass that finds nothing left to change.
        self.n_iter_ = model.iterations + (model.stop == "settled")
        return super()._adopt(lesson, model)


def _weighted(lesson: Lesson, weights: Any) -> Lesson:
    if weights is None:
        return lesson
    return replace(lesson, data=lesson.data._replace(weights=np.asarray(weights, dtype=np.float64)))
