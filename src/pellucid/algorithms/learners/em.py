"""A mixture of Gaussians by expectation-maximisation: share each row among the components, then fit
each component to its shares."""

import math
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from pellucid.algorithms.centres import nearest
from pellucid.algorithms.gaussians import Mixture, Moments, diagonals, moments
from pellucid.algorithms.learners import Data, kmeans
from pellucid.algorithms.learners.parts.cluster_checks import checked_variances
from pellucid.algorithms.learners.parts.em_settings import (
    Settings,
    allowing_for_codes,
    given_start,
    variance_floor,
)
from pellucid.algorithms.learners.parts.limits import shaped
from pellucid.algorithms.learners.parts.seeding import starting_rows
from pellucid.algorithms.replay import drain, frozen
from pellucid.errors import InputError

Parameters = tuple[np.ndarray, np.ndarray, np.ndarray]  # weights, means and covariances


class Evidence(NamedTuple):
    """A responsibility is weight × density, over the sum of those for every component."""

    cluster: int
    responsibilities: np.ndarray
    weights: np.ndarray
    log_densities: np.ndarray
    distances: np.ndarray  # Mahalanobis


class Step(NamedTuple):
    iteration: int
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray  # a matrix for each component, or its diagonal if the type has no more
    log_likelihood: float  # of all the rows together
    gain: float  # on the step before
    stop: str  # "tol" or "max_iter" on the last step

    def responsibilities(self, X: np.ndarray) -> np.ndarray:
        return Mixture(self.weights, self.means, self.covariances).evaluate(np.asarray(X))[0]


class Model(NamedTuple):
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray
    log_likelihood: float
    gain: float
    iterations: int
    stop: str
    parameters: int  # the free ones

    def mixture(self) -> Mixture:
        return Mixture(self.weights, self.means, self.covariances)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.mixture().evaluate(X)[0]

    def explain(self, row: np.ndarray) -> Evidence:
        mixture = self.mixture()
        shares, squares = mixture.shares(row[None])[0][:, 0], mixture.squared_distances(row[None])[:, 0]
        return Evidence(
            int(shares.argmax()), shares, self.weights, mixture.log_peaks - squares / 2, squares**0.5
        )

    def bic(self, log_likelihood: float, rows: int) -> float:
        return self.parameters * math.log(rows) - 2 * log_likelihood

    def check(self, columns: int) -> None:
        k = self.weights.size
        shape = (k, columns) if self.covariances.ndim == 2 else (k, columns, columns)
        shaped(self.weights, k or 1)
        shaped(self.means, k, columns)
        shaped(self.covariances, *shape)
        if self.weights.min() <= 0:
            raise ValueError("a component has no weight")
        self.mixture()  # LinAlgError is a ValueError


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    """With several starts, the steps of the one that ends with the highest likelihood."""
    spread = checked_variances(data.X, settings.n_components, "n_components")
    return _best_start(data.X, settings, variance_floor(settings, spread), given_start(settings, len(spread)))


def for_table(data: Data, settings: Settings) -> Settings:
    return allowing_for_codes(data.X, settings)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    k, d = last.means.shape
    shapes = {"full": k * d * (d + 1) // 2, "tied": d * (d + 1) // 2, "diag": k * d, "spherical": k}
    free = shapes[settings.covariance_type] + k * d + k - 1
    return Model(
        last.weights,
        last.means,
        last.covariances,
        last.log_likelihood,
        last.gain,
        last.iteration,
        last.stop,
        free,
    )


def _best_start(
    X: np.ndarray, settings: Settings, floor: np.ndarray, given: dict[str, Any]
) -> Iterator[Step]:
    random = np.random.default_rng(settings.random_state)
    seeds = [settings.random_state, *random.integers(2**31, size=settings.n_init - 1).tolist()]
    runs = (_climb(X, _start(X, settings, floor, given, seed), settings, floor) for seed in seeds)
    yield from next(runs) if len(seeds) == 1 else max(map(list, runs), key=lambda run: run[-1].log_likelihood)


def _start(
    X: np.ndarray, settings: Settings, floor: np.ndarray, given: dict[str, Any], seed: int
) -> Parameters:
    k, names = settings.n_components, ("weights_init", "means_init", "covariances")
    if all(name in given for name in names):
        return given["weights_init"], given["means_init"], given["covariances"]
    random, centres = np.random.default_rng(seed), given.get("kmeans_init", given.get("means_init"))
    if centres is not None or settings.init_params == "kmeans":
        opening = kmeans.Settings(k, "k-means++" if centres is None else centres, random_state=seed)
        centres = drain(kmeans.steps(Data(X), opening)).centres
    elif settings.init_params != "random":
        centres = starting_rows(X, np.ones(len(X)), k, settings.init_params == "k-means++", random)
    if centres is None:
        shares, centres = random.dirichlet(np.ones(k), len(X)), X[[0] * k]
    else:
        shares = np.eye(k)[nearest(X, centres)]
    sums = moments(X, shares, centres, settings.diagonal)
    weights, means, covariances = _maximise(sums, centres, settings, floor)
    return given.get(names[0], weights), given.get(names[1], means), given.get(names[2], covariances)


def _climb(X: np.ndarray, parameters: Parameters, settings: Settings, floor: np.ndarray) -> Iterator[Step]:
    before, settled = math.nan, False
    for iteration in count():
        try:
            mixture = Mixture(*parameters)
        except np.linalg.LinAlgError:
            raise InputError(
                "A component has collapsed onto a point or a line. Raise reg_covar, or leave it unset."
            ) from None
        likelihood, sums = mixture.sweep(X)
        if not math.isfinite(likelihood):
            raise InputError(
                "The rows are too far from the starting means. Start nearer, or rescale the values."
            )
        stop = "tol" if settled else "max_iter" if iteration == settings.max_iter else ""
        weights, means, covariances = map(frozen, parameters)
        yield Step(
            iteration,
            weights,
            means,
            covariances,
            likelihood,
            likelihood - before if iteration else 0.0,
            stop,
        )
        if stop:
            return
        # As in scikit-learn, one more step follows the one that gains too little.
        before, settled = likelihood, abs(likelihood - before) < settings.tol * len(X)
        parameters = _maximise(sums, means, settings, floor)
        if ((parameters[1] - means) ** 2 > 1e3 * diagonals(parameters[2])).any():
            # Moments about a far point have lost their digits, so take them again about the new means.
            sums = moments(X, mixture.evaluate(X)[0], parameters[1], settings.diagonal)
            parameters = _maximise(sums, parameters[1], settings, floor)


def _maximise(sums: Moments, about: np.ndarray, settings: Settings, floor: np.ndarray) -> Parameters:
    sizes = sums.sizes.clip(min=1e-14)  # a component with no rows stays where it is
    weights, shifts = sizes / sizes.sum(), sums.pulls / sizes[:, None]
    if settings.diagonal:
        variances = found = sums.products / sizes[:, None] - shifts**2
    else:
        found = sums.products / sizes[:, None, None] - shifts[:, :, None] * shifts[:, None, :]
        found = (found + found.transpose(0, 2, 1)) / 2
        variances = np.einsum("kcc->kc", found)  # a view that can be written to
    # By default a sliver of each variance is added too, so that rows on a line can be fitted at any scale.
    variances += floor + (0 if np.isscalar(settings.reg_covar) else 1e-10 * variances)
    match settings.covariance_type:
        case "tied":
            found[:] = np.tensordot(weights, found, 1)
        case "spherical":
            found[:] = found.mean(axis=1, keepdims=True)
    return weights, about + shifts, found
