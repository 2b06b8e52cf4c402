"""A network's settings: scikit-learn's, then those that textbook examples need."""

from dataclasses import dataclass
from typing import Literal

from pellucid.algorithms.learners.parts.limits import one_of, whole, within
from pellucid.algorithms.learners.parts.network_layers import ACTIVATIONS


@dataclass(frozen=True)
class Settings:
    hidden_layer_sizes: tuple[int, ...] | int = (100,)
    activation: Literal["relu", "tanh", "logistic", "identity"] = "relu"
    solver: Literal["adam", "sgd"] = "adam"
    alpha: float = 1e-4
    batch_size: int | str = "auto"
    learning_rate: Literal["constant", "invscaling", "adaptive"] = "constant"
    learning_rate_init: float = 1e-3
    power_t: float = 0.5
    max_iter: int = 200
    shuffle: bool = True
    random_state: int = 0
    tol: float = 1e-4
    momentum: float = 0.9
    nesterovs_momentum: bool = True
    early_stopping: bool = False
    validation_fraction: float = 0.1
    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-8
    n_iter_no_change: int = 10
    loss: Literal["auto", "log_loss", "squared_error"] = "auto"
    out_activation: Literal["auto", "logistic"] = "auto"
    reduction: Literal["mean", "sum"] = "mean"
    coefs_init: list[list[list[float]]] | None = None
    intercepts_init: list[list[float]] | None = None

    def __post_init__(self) -> None:
        for size in self.hidden:
            whole("A hidden layer's size", size, 1)
        one_of("activation", self.activation, *ACTIVATIONS)
        one_of("solver", self.solver, "adam", "sgd")
        one_of("learning_rate", self.learning_rate, "constant", "invscaling", "adaptive")
        one_of("loss", self.loss, "auto", "log_loss", "squared_error")
        one_of("out_activation", self.out_activation, "auto", "logistic")
        one_of("reduction", self.reduction, "mean", "sum")
        for name in ("shuffle", "nesterovs_momentum", "early_stopping"):
            one_of(name, getattr(self, name), True, False)
        for name in ("alpha", "power_t", "tol"):
            within(name, getattr(self, name), 0)
        for name in ("learning_rate_init", "epsilon"):
            within(name, getattr(self, name), 0, ends="()")
        for name in ("beta_1", "beta_2"):
            within(name, getattr(self, name), 0, 1)
        for name in ("max_iter", "n_iter_no_change"):
            whole(name, getattr(self, name), 1)
        whole("random_state", self.random_state, 0, 2**32 - 1)
        within("momentum", self.momentum, 0, 1, "[]")
        within("validation_fraction", self.validation_fraction, 0, 1, "()")
        if self.batch_size != "auto":
            whole("batch_size", self.batch_size, 1)

    @property
    def hidden(self) -> tuple[int, ...]:
        sizes = self.hidden_layer_sizes
        return tuple(sizes) if hasattr(sizes, "__iter__") else (sizes,)
