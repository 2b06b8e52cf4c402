"""Naive Bayes straight from texts."""

from typing import Any, Self

import numpy as np
from scipy.special import log_softmax
from sklearn.utils.validation import check_is_fitted

from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.base import LearnerClassifier
from pellucid.api.learners.categories import labels_for
from pellucid.data.frames import is_missing
from pellucid.errors import InputError


class TextNaiveBayes(LearnerClassifier):
    """scikit-learn's CountVectorizer and MultinomialNB in one. X is a list, series or one column of texts.

    >>> model = TextNaiveBayes().fit(["sun sun rain", "rain rain sun"], ["dry", "wet"])
    >>> model.predict_proba(["rain"]).round(2).tolist()
    [[0.4, 0.6]]
    """

    _learner = "naive-bayes"

    def __init__(self, alpha: float = 1.0, fit_prior: bool = True) -> None:
        self.alpha, self.fit_prior = alpha, fit_prior

    @property
    def vocabulary_(self) -> dict[str, int]:
        check_is_fitted(self)
        return {word: place for place, word in enumerate(self.model_.words)}

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(list(self.vocabulary_), object)

    def predict_joint_log_proba(self, X: Any) -> np.ndarray:
        texts = self._rows(X)
        return self.model_.scores(texts)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        return log_softmax(self.predict_joint_log_proba(X), axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _training_rows(self, X: Any, y: Any) -> tuple[np.ndarray, Any, tuple[tuple[str, ...], ...]]:
        texts = _texts(X)
        if not len(texts):
            raise InputError("There are no texts to learn from.")
        return texts, labels_for(texts, y), ()

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return _texts(X)

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        self.class_count_, self.class_log_prior_ = model.documents, model.log_prior()
        self.feature_count_, self.feature_log_prob_ = model.counts.T, model.log_likelihoods().T
        return super()._adopt(lesson, model)


def _texts(X: Any) -> np.ndarray:
    """A lone string is one text, and a gap is an empty one."""
    cells = np.array(X if hasattr(X, "__len__") else list(X), object, ndmin=1)
    if cells.shape[1:] not in ((), (1,)):
        raise InputError(f"X must be one column of texts, not of shape {cells.shape}. Pass only that column.")
    cells = cells.ravel()
    if set(map(type, cells.tolist())) != {str}:
        for row, cell in enumerate(cells):
            if is_missing(cell):
                cells[row] = ""
            elif not isinstance(cell, str):
                raise InputError(f"Row {row + 1:,} of X holds {type(cell).__name__}, not text. Pass strings.")
    return cells
