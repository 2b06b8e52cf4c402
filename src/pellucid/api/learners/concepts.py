"""Learning a yes-or-no concept as a conjunction of values."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np

from pellucid.analysis.learning.lesson import Lesson
from pellucid.analysis.outcome import default_event
from pellucid.api.learners.categories import CategoryClassifier
from pellucid.errors import InputError
from pellucid.views.learners.hypotheses import cells


class InconsistentConcept(UserWarning):
    """No conjunction fits the training rows."""


class _ConceptLearner(CategoryClassifier):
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


class FindS(_ConceptLearner):
    """The most specific conjunction that accepts every positive row.

    `pos_label` defaults to the class that reads as a yes, or else the rarer.

    >>> FindS().fit([["sun", "warm"], ["sun", "cold"], ["rain", "cold"]], ["yes", "yes", "no"]).hypothesis_
    ('sun', '?')
    """

    _learner = "find-s"

    def __init__(self, pos_label: Any = None) -> None:
        self.pos_label = pos_label

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        self.hypothesis_ = tuple(cells(lesson.names, model.hypothesis))
        self.negatives_covered_ = model.negatives_covered
        if model.negatives_covered:
            message = f"The hypothesis also accepts {model.negatives_covered:,} of the negative rows."
            warnings.warn(message, InconsistentConcept, stacklevel=3)
        return super()._adopt(lesson, model)


class CandidateElimination(_ConceptLearner):
    """Every conjunction that fits the rows, held as the boundaries S and G. They predict by voting.

    >>> model = CandidateElimination().fit([["sun", "warm"], ["rain", "cold"]], ["yes", "no"])
    >>> model.general_, model.size_
    ([('sun', '?'), ('?', 'warm')], 3)
    """

    _learner = "candidate-elimination"

    def __init__(
        self, pos_label: Any = None, max_general: int = 10_000, positives_first: bool = False
    ) -> None:
        self.pos_label, self.max_general, self.positives_first = pos_label, max_general, positives_first

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        self.specific_ = [tuple(cells(lesson.names, member)) for member in model.specific]
        self.general_ = [tuple(cells(lesson.names, member)) for member in model.general]
        self.size_, self.collapsed_at_ = model.size, None if self.general_ else model.collapsed_at
        if not self.general_:
            message = (
                f"The version space collapsed at row {model.collapsed_at + 1:,}, so every prediction is the "
                "class shares of the training rows."
            )
            warnings.warn(message, InconsistentConcept, stacklevel=3)
        return super()._adopt(lesson, model)
