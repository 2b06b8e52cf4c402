"""Find-S, as an estimator."""

import warnings
from typing import Any, Self

from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.concepts import ConceptLearner, InconsistentConcept
from pellucid.views.learners.hypotheses import cells


class FindS(ConceptLearner):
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
