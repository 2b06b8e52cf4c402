"""Back-propagation networks, as estimators."""

from typing import Any, Self

from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.base import LearnerClassifier, LearnerEstimator, LearnerRegressor


class _Network(LearnerEstimator):
    _learner = "network"

    def __init__(
        self,
        hidden_layer_sizes: tuple[int, ...] | int = (100,),
        activation: str = "relu",
        *,
        solver: str = "adam",
        alpha: float = 1e-4,
        batch_size: int | str = "auto",
        learning_rate: str = "constant",
        learning_rate_init: float = 1e-3,
        power_t: float = 0.5,
        max_iter: int = 200,
        shuffle: bool = True,
        random_state: Any = 0,
        tol: float = 1e-4,
        momentum: float = 0.9,
        nesterovs_momentum: bool = True,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-8,
        n_iter_no_change: int = 10,
        loss: str = "auto",
        out_activation: str = "auto",
        reduction: str = "mean",
        coefs_init: Any = None,
        intercepts_init: Any = None,
    ) -> None:
        for name, value in tuple(locals().items()):
            if name != "self":
                setattr(self, name, value)

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        self.coefs_, self.intercepts_ = map(list, model.layers)
        self.loss_curve_ = model.losses.tolist()
        self.loss_, self.best_loss_ = self.loss_curve_[-1], min(self.loss_curve_)
        self.n_iter_, self.n_layers_ = len(model.losses), len(model.design.sizes)
        self.n_outputs_, self.out_activation_ = model.design.sizes[-1], model.design.output
        self.converged_ = model.state != "moving"
        return super()._adopt(lesson, model)


class MLPClassifier(_Network, LearnerClassifier):
    """A network for classes, with scikit-learn's parameters and, from the same seed, its weights.

    `loss="squared_error"` gives the textbook's sigmoid outputs, and `reduction="sum"` sums the loss over the
    rows. `coefs_init` and `intercepts_init` are starting values, shaped like `coefs_` and `intercepts_`.
    """


class MLPRegressor(_Network, LearnerRegressor):
    """A network for a number, with the parameters of `MLPClassifier`.

    `out_activation="logistic"` puts a sigmoid on the output, for a target between 0 and 1.
    """
