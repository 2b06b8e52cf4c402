"""LOWESS, as an estimator."""

from typing import Any, Self

import numpy as np

from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.base import LearnerRegressor


class Lowess(LearnerRegressor):
    """Local lines through a share `frac` of the rows, with `it` robustness passes.

    Within `delta` of a fitted point the curve is interpolated. `fitted_` and `robustness_weights_` are in the
    order of the training rows.
    """

    _learner = "lowess"

    def __init__(self, frac: float = 2 / 3, it: int = 3, delta: float = 0.0) -> None:
        self.frac, self.it, self.delta = frac, it, delta

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        places = np.argsort(model.order)
        self.fitted_, self.robustness_weights_ = model.training_fit()[places], model.trust[places]
        return super()._adopt(lesson, model)
