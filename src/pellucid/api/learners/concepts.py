"""Learning a yes-or-no concept as a conjunction of values."""

from dataclasses import replace
from typing import Any

import numpy as np

from pellucid.analysis.learning.lesson import Lesson
from pellucid.analysis.study.outcome import default_event
from pellucid.api.learners.categories import CategoryClassifier
from pellucid.errors import InputError


class InconsistentConcept(UserWarning):
    """No conjunction fits the training rows."""


class ConceptLearner(CategoryClassifier):
    pos_label: Any

    def vote(self, X: Any) -> np.ndarray:
        """For each row, the share of the learnt hypotheses that accept it."""
        rows = self._rows(X)
        return self.model_.vote(rows)

    @property
    def pos_label_(self) -> Any:
        return None if self.model_.positive < 0 else self.classes_[self.model_.positive]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class, tags.classifier_tags.poor_score = False, True
        return tags

    def _lesson(self, X: Any, y: Any, shown: Any = ()) -> Lesson:
        lesson = super()._lesson(X, y, shown)
        positive, labels = lesson.data.positive, self.classes_.tolist()
        if self.pos_label is not None:
            if self.pos_label not in labels and len(labels) > 1:
                raise InputError(f"pos_label is {self.pos_label!r}, but must be one of {labels}.")
            positive = labels.index(self.pos_label) if self.pos_label in labels else None
        elif len(labels) == 1:  # a lone class is positive unless it reads as a no
            positive = None if default_event([*lesson.names.classes, ""], np.ones(1)) else 0
        return replace(lesson, data=lesson.data._replace(positive=positive))
