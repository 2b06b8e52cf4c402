"""A mixture's settings, and the starting values among them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pellucid.algorithms.gaussians import diagonals
from pellucid.algorithms.learners.parts.cluster_checks import starting_values
from pellucid.algorithms.learners.parts.limits import one_of, whole, within
from pellucid.errors import InputError


@dataclass(frozen=True)
class Settings:
    n_components: int = 3
    covariance_type: Literal["full", "tied", "diag", "spherical"] = "full"
    tol: float = 1e-3  # of the mean log-likelihood
    reg_covar: float | None = None  # None is 1e-6, or that share of a column's variance if it is below 1
    max_iter: int = 100
    n_init: int = 1
    init_params: Literal["kmeans", "k-means++", "random_from_data", "random"] = "kmeans"
    kmeans_init: list[list[float]] | None = None  # where the opening k-means starts
    weights_init: list[float] | None = None
    means_init: list[list[float]] | None = None
    precisions_init: list[list[list[float]]] | list[list[float]] | list[float] | None = None
    random_state: int = 0

    def __post_init__(self) -> None:
        for name, least in (("n_components", 1), ("max_iter", 0), ("n_init", 1), ("random_state", 0)):
            whole(name, getattr(self, name), least)
        within("tol", self.tol, 0)
        within("reg_covar", self.reg_covar or 0, 0)
        one_of("covariance_type", self.covariance_type, "full", "tied", "diag", "spherical")
        one_of("init_params", self.init_params, "kmeans", "k-means++", "random_from_data", "random")

    @property
    def diagonal(self) -> bool:
        return self.covariance_type in ("diag", "spherical")


def compact(matrices: np.ndarray, covariance_type: str) -> np.ndarray:
    """One matrix or diagonal for each component, in the shape that scikit-learn gives this covariance type."""
    forms = {
        "full": matrices,
        "tied": matrices[0],
        "diag": diagonals(matrices),
        "spherical": diagonals(matrices)[:, 0],
    }
    return forms[covariance_type].copy()


def given_start(settings: Settings, columns: int) -> dict[str, np.ndarray]:
    k, kind = settings.n_components, settings.covariance_type
    ones = np.broadcast_to(1.0, (k, columns) if settings.diagonal else (k, columns, columns))
    shapes = {"weights_init": (k,), "means_init": (k, columns), "kmeans_init": (k, columns)}
    given = {
        name: starting_values(name, getattr(settings, name), shape)
        for name, shape in (shapes | {"precisions_init": compact(ones, kind).shape}).items()
        if getattr(settings, name) is not None
    }
    if (weights := given.get("weights_init")) is not None and (
        weights.min() <= 0 or abs(weights.sum() - 1) > 1e-6
    ):
        raise InputError("weights_init must be positive and add up to 1.")
    if (precisions := given.pop("precisions_init", None)) is not None:
        symmetric = settings.diagonal or np.allclose(precisions, precisions.swapaxes(-1, -2))
        if not symmetric or (precisions if settings.diagonal else np.linalg.eigvalsh(precisions)).min() <= 0:
            raise InputError("precisions_init must be symmetric and positive definite.")
        inverses = 1 / precisions.reshape(k, -1) if settings.diagonal else np.linalg.inv(precisions)
        given["covariances"] = ones * inverses
    return given
