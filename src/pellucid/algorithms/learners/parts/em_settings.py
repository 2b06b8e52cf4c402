"""A mixture's settings, and the starting values among them."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pellucid.algorithms.gaussians import diagonals
from pellucid.algorithms.learners.parts.cluster_checks import starting_values
from pellucid.algorithms.learners.parts.limits import one_of, whole, within
from pellucid.errors import InputError

MOST_CODES, FEWEST_ROWS_A_CODE = 10, 5


@dataclass(frozen=True)
class Settings:
    n_components: int = 3
    covariance_type: Literal["full", "tied", "diag", "spherical"] = "full"
    tol: float = 1e-3  # of the mean log-likelihood
    reg_covar: float | list[float] | None = None  # see `variance_floor`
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
        if self.reg_covar is not None:
            for amount in np.ravel(self.reg_covar).tolist():
                within("reg_covar", amount, 0)
        one_of("covariance_type", self.covariance_type, "full", "tied", "diag", "spherical")
        one_of("init_params", self.init_params, "kmeans", "k-means++", "random_from_data", "random")

    @property
    def diagonal(self) -> bool:
        return self.covariance_type in ("diag", "spherical")


def variance_floor(settings: Settings, spread: np.ndarray) -> np.ndarray:
    """What is added to each column's variance: by default 1e-6, or that share of a `spread` below 1."""
    if settings.reg_covar is None:
        return 1e-6 * np.where(spread > 0, spread, spread.max() or 1).clip(max=1)
    if np.shape(settings.reg_covar) not in ((), spread.shape):
        raise InputError(f"reg_covar must be one number, or a list of {len(spread)}: one for each column.")
    return np.full(len(spread), settings.reg_covar, float)


def allowing_for_codes(X: np.ndarray, settings: Settings) -> Settings:
    """On a column of few values, such as a yes or no, the likelihood soars as a component shrinks onto one.

    So each value is taken to stand for the step around it, whose variance is step² / 12.
    """
    if settings.reg_covar is not None:
        return settings
    rounding = np.zeros(X.shape[1])
    for place, values in enumerate(map(np.unique, X.T)):
        if 1 < len(values) <= min(MOST_CODES, len(X) / FEWEST_ROWS_A_CODE):
            rounding[place] = np.diff(values).min() ** 2 / 12
    if not rounding.any():
        return settings
    return replace(settings, reg_covar=(variance_floor(settings, X.var(axis=0)) + rounding).tolist())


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
