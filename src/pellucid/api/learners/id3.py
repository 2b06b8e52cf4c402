"""A decision tree with a branch for each value."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from pellucid.algorithms.learners.id3 import LEAF, Model
from pellucid.api.learners.categories import CategoryClassifier
from pellucid.views.learners.id3 import nested


class ID3Classifier(CategoryClassifier):
    """Splits on the column with the most information gain. Every column is a category, numbers too.

    >>> ID3Classifier().fit([["red"], ["red"], ["blue"]], ["yes", "yes", "no"]).tree_
    {'c1': {'blue': 'no', 'red': 'yes'}}
    """

    _learner = "id3"

    def __init__(
        self, max_depth: int | None = None, min_samples_split: int = 2, min_impurity_decrease: float = 0.0
    ) -> None:
        self.max_depth, self.min_samples_split = max_depth, min_samples_split
        self.min_impurity_decrease = min_impurity_decrease

    @property
    def tree_(self) -> Any:
        """{column: {value: subtree or class}}"""
        tree = self._tree()
        return nested(self.lesson_.names, tree)

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the information gained."""
        tree = self._tree()
        splits = tree.column != LEAF
        bits = np.bincount(
            tree.column[splits], (tree.gain * tree.counts.sum(axis=1))[splits], self.n_features_in_
        )
        return bits / (bits.sum() or 1)

    def apply(self, X: Any) -> np.ndarray:
        """The node that answers for each row."""
        return self._tree().apply(self._rows(X))

    def get_n_leaves(self) -> int:
        return int((self._tree().column == LEAF).sum())

    def get_depth(self) -> int:
        return self._tree().depth

    def _tree(self) -> Model:
        check_is_fitted(self)
        return self.model_
