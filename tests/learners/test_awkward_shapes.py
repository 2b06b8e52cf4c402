"""The quicker routes for tall, wide and redundant tables give the answers of the plain ones."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn import datasets, linear_model

import pellucid
from pellucid.algorithms.learners.fast.factorising import independent, triangle


@pytest.mark.parametrize("seed", range(40))
def test_a_term_is_kept_just_if_it_raises_the_rank(seed):
    random = np.random.default_rng(seed)
    table = random.integers(-1, 2, random.integers(2, 12, 2)).astype(float)
    table = np.hstack([table, table[:, :1] - table[:, -1:], 0 * table[:, :1]])
    table = random.permutation(table, axis=1)
    ranks = [0, *(np.linalg.matrix_rank(table[:, : end + 1]) for end in range(table.shape[1]))]
    kept = independent(triangle(table), np.zeros(table.shape[1]), len(table)).kept
    assert kept.tolist() == np.flatnonzero(np.diff(ranks)).tolist()


@pytest.mark.parametrize("shape", [(30_001, 8), (5001, 50), (150, 50), (40, 600)])
def test_fits_with_redundant_columns(shape):
    X, two = datasets.make_classification(*shape, random_state=1)
    y = X @ np.arange(shape[1]) + np.random.default_rng(0).normal(size=len(X))
    exact = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), rcond=1e-10)[0]
    assert_allclose(pellucid.LinearRegression().fit(X, y).coef_, exact, atol=1e-8)
    twin = linear_model.LogisticRegression(tol=1e-10, max_iter=5000).fit(X, two)
    assert_allclose(
        pellucid.LogisticRegression().fit(X, two).predict_proba(X), twin.predict_proba(X), atol=1e-3
    )


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(30_000, 4), (60, 300)])
def test_logistic_with_a_rare_class_and_copied_rows(shape, intercept):
    random = np.random.default_rng(0)
    X = random.normal(1, 1, shape)
    y = (X[:, 0] + random.normal(size=len(X)) > 1).astype(int)
    X[5], y[1:4] = X[6], 2  # no sample of every so many rows holds that class
    twin = linear_model.LogisticRegression(fit_intercept=intercept, tol=1e-10, max_iter=5000).fit(X, y)
    ours = pellucid.LogisticRegression(fit_intercept=intercept).fit(X, y)
    assert_allclose(ours.predict_proba(X), twin.predict_proba(X), atol=2e-3)


@pytest.mark.parametrize("columns", [1, 5, 70, 131])
@pytest.mark.parametrize("clusters", [1, 4, 7])
def test_distances_and_densities_at_any_width(columns, clusters):
    X = np.random.default_rng(columns).normal(size=(275, columns))
    model = pellucid.KMeans(clusters).fit(X)
    distances = cdist(X, model.cluster_centers_)
    np.testing.assert_allclose(model.transform(X), distances, atol=1e-12)
    assert np.array_equal(model.labels_, distances.argmin(axis=1))
    mixture = pellucid.GaussianMixture(clusters, covariance_type="diag").fit(X)
    logs = norm.logpdf(X[:, None], mixture.means_, mixture.covariances_**0.5).sum(axis=2)
    np.testing.assert_allclose(mixture.score_samples(X), logsumexp(logs, axis=1, b=mixture.weights_))


@pytest.mark.parametrize("ties", ["nearest", "smallest"])
def test_repeated_queries_get_the_answers_of_single_ones(ties):
    random = np.random.default_rng(0)
    X, new = random.integers(5, size=(2, 3000, 2))
    model = pellucid.KNeighborsRegressor(ties=ties).fit(X, random.normal(size=3000))
    distinct, places = np.unique(new, axis=0, return_inverse=True)
    np.testing.assert_allclose(model.predict(new), model.predict(distinct)[places])
