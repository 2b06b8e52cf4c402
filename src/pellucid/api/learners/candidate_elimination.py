"""Candidate Elimination, as an estimator."""

import warnings
from typing import Any, Self

from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.concepts import ConceptLearner, InconsistentConcept
from pellucid.views.learners.hypotheses import cells


class CandidateElimination(ConceptLearner):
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

    @property
    def size_(self) -> int:
        """How many hypotheses fit the rows."""
        return self.model_.size

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        self.specific_ = [tuple(cells(lesson.names, member)) for member in model.specific]
        self.general_ = [tuple(cells(lesson.names, member)) for member in model.general]
        self.collapsed_at_ = None if self.general_ else model.collapsed_at
        if not self.general_:
            message = (
                f"The version space collapsed at row {model.collapsed_at + 1:,}, so every prediction is the "
                "class shares of the training rows."
            )
            warnings.warn(message, InconsistentConcept, stacklevel=3)
        return super()._adopt(lesson, model)
