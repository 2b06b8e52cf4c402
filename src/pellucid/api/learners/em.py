"""`GaussianMixture`."""

from typing import Any, Self

import numpy as np
from sklearn.base import DensityMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from pellucid.algorithms.gaussians import whole
from pellucid.algorithms.learners.parts import limits
from pellucid.algorithms.learners.parts.em_settings import compact
from pellucid.analysis.learning.lesson import Lesson
from pellucid.api.learners.base import LearnerEstimator


class GaussianMixture(DensityMixin, LearnerEstimator):
    """A mixture of Gaussians, fitted by EM from the clusters that k-means finds.

    >>> sorted(GaussianMixture(2).fit([[1], [2], [8], [9]]).means_.ravel().round(6).tolist())
    [1.5, 8.5]
    """

    _learner = "em"

    def __init__(
        self, n_components: int = 3, *, covariance_type: str = "full", tol: float = 1e-3,
        reg_covar: float | None = None, max_iter: int = 100, n_init: int = 1, init_params: str = "kmeans",
        kmeans_init: Any = None, weights_init: Any = None, means_init: Any = None,
        precisions_init: Any = None, random_state: Any = 0,
    ) -> None:  # fmt: skip
        self.n_components, self.covariance_type, self.reg_covar = n_components, covariance_type, reg_covar
        self.tol, self.max_iter, self.n_init, self.random_state = tol, max_iter, n_init, random_state
        self.init_params, self.kmeans_init = init_params, kmeans_init
        self.weights_init, self.means_init, self.precisions_init = weights_init, means_init, precisions_init

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each component's responsibility for each row."""
        return self._outputs(X)

    def predict(self, X: Any) -> np.ndarray:
        return self._outputs(X).argmax(axis=1)

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        return self.fit(X).predict(X)

    def score_samples(self, X: Any) -> np.ndarray:
        """Each row's log density."""
        rows = self._rows(X)
        return self.model_.mixture().evaluate(rows)[1]

    def score(self, X: Any, y: Any = None) -> float:
        return float(self.score_samples(X).mean())

    def bic(self, X: Any) -> float:
        """The Bayesian information criterion; lower is better."""
        densities = self.score_samples(X)
        return self.model_.bic(float(densities.sum()), len(densities))

    def aic(self, X: Any) -> float:
        """Akaike's information criterion; lower is better."""
        return float(-2 * self.score_samples(X).sum() + 2 * self.model_.parameters)

    def sample(self, n_samples: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """Generated rows, and the component that each came from."""
        check_is_fitted(self)
        limits.whole("n_samples", n_samples, 1)
        random, model = check_random_state(self.random_state), self.model_
        counts = random.multinomial(n_samples, model.weights)
        rows = map(
            random.multivariate_normal, model.means, map(whole, model.covariances), counts, strict=False
        )
        return np.vstack(list(rows)), np.repeat(np.arange(len(counts)), counts)

    def _adopt(self, lesson: Lesson, model: Any) -> Self:
        factors = whiteners = model.mixture().whiteners
        if lesson.settings.diagonal:
            precisions = whiteners**2
        else:
            factors = whiteners.transpose(0, 2, 1)
            precisions = factors @ whiteners
        self.weights_, self.means_ = model.weights.copy(), model.means.copy()
        self.covariances_, self.precisions_, self.precisions_cholesky_ = (
            compact(each, self.covariance_type) for each in (model.covariances, precisions, factors)
        )
        self.converged_, self.n_iter_ = model.stop == "tol", model.iterations
        self.lower_bound_ = (model.log_likelihood - model.gain) / len(lesson.data.X)
        return super()._adopt(lesson, model)
