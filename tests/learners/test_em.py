"""EM against worked values, scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn import mixture
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from pellucid import GaussianMixture, InputError

IRIS, SPECIES = load_iris(return_X_y=True)
KINDS = ["full", "tied", "diag", "spherical"]


@parametrize_with_checks([GaussianMixture(2)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("reg_covar", [1e-6, None])
def test_the_worked_example(expected, reg_covar):
    right = expected["em_vs_kmeans"]["em"]
    model = GaussianMixture(3, kmeans_init=IRIS[[0, 50, 100]], tol=1e-12, reg_covar=reg_covar).fit(IRIS)
    assert model.score(IRIS) * 150 == pytest.approx(right["log_likelihood"], abs=2e-6)
    assert model.weights_ == pytest.approx(right["weights"], abs=1e-4)
    assert np.bincount(model.predict(IRIS)).tolist() == right["sizes"]
    assert adjusted_rand_score(SPECIES, model.predict(IRIS)) == pytest.approx(right["ari"])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_scikit_learn_from_the_same_start(kind, seed):
    k, d = 2 + seed % 3, 1 + seed
    X = make_blobs(200 + 1500 * seed, d, centers=k, cluster_std=3, random_state=seed)[0]
    precisions = {
        "full": [np.eye(d)] * k,
        "tied": np.eye(d),
        "diag": np.ones((k, d)),
        "spherical": np.ones(k),
    }
    start = {
        "weights_init": np.ones(k) / k,
        "means_init": X[:k],
        "precisions_init": np.array(precisions[kind]) / 4,
    }
    ours, theirs = (
        each(k, covariance_type=kind, reg_covar=1e-6, max_iter=100 if seed else 2, **start).fit(X)
        for each in (GaussianMixture, mixture.GaussianMixture)
    )
    for name in ("weights_", "means_", "covariances_", "precisions_", "precisions_cholesky_", "lower_bound_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-8, strict=True)
    for method in ("predict", "predict_proba", "score_samples", "score", "bic", "aic"):
        np.testing.assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-8)
    assert (ours.n_iter_, ours.converged_) == (theirs.n_iter_, theirs.converged_)


@pytest.mark.parametrize("start", ["kmeans", "k-means++", "random_from_data", "random"])
def test_the_likelihood_only_rises_and_more_starts_are_no_worse(start):
    replay = GaussianMixture(3, init_params=start, tol=1e-6).replay(IRIS)
    assert np.diff([step.log_likelihood for step in replay]).min() > -1e-6
    np.testing.assert_array_equal(replay[-1].responsibilities(IRIS), replay.estimator.predict_proba(IRIS))
    best = GaussianMixture(3, init_params=start, tol=1e-6, n_init=4).fit(IRIS)
    assert best.score(IRIS) >= replay.estimator.score(IRIS)


@pytest.mark.parametrize("scale", [1, 1e6, 1e-9])
def test_rows_on_a_line(scale):
    X = np.array([[x, 2 * x] for x in (0, 1, 2, 10, 11, 12)]) * scale
    model = GaussianMixture(2).fit(X)
    np.testing.assert_allclose(np.sort(model.means_, axis=0) / scale, [[1, 2], [11, 22]])
    assert model.weights_ == pytest.approx([0.5, 0.5])
    assert np.isfinite(model.score(X))


def test_a_component_on_one_value():
    X = [[5], [5], [5], [20], [21], [22]]
    replay = GaussianMixture(2).replay(X)
    assert sorted(replay[-1].means.ravel()) == pytest.approx([5, 21])
    assert replay[-1].weights == pytest.approx([0.5, 0.5])
    assert np.isfinite(replay[-1].log_likelihood)
    assert "almost no spread" in str(replay)
    with pytest.raises(InputError, match="reg_covar"):
        GaussianMixture(2, reg_covar=0).fit(X)


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e-18, 0), (1, 1.7e9)])
def test_tiny_features_and_a_large_offset(scale, offset):
    model = GaussianMixture(2).fit(np.array([[1], [2], [8], [9]]) * scale + offset)
    assert sorted((model.means_.ravel() - offset) / scale) == pytest.approx([1.5, 8.5])
    assert model.covariances_.ravel() / scale**2 == pytest.approx([0.25, 0.25], rel=1e-3)


def test_a_far_start_costs_no_digits():
    model = GaussianMixture(1, means_init=[[1e10]], max_iter=1, reg_covar=0).fit([[1], [2], [3]])
    assert (model.means_.item(), model.covariances_.item()) == pytest.approx((2, 2 / 3))


def test_a_constant_column_changes_no_cluster():
    wider = np.column_stack([IRIS, np.full(150, 0.1)])
    np.testing.assert_array_equal(GaussianMixture(3).fit_predict(wider), GaussianMixture(3).fit_predict(IRIS))


def test_more_components_than_distinct_rows():
    with pytest.raises(InputError, match="only 2 distinct rows"):
        GaussianMixture(3).fit([[2], [2], [2], [7], [7]])


def test_an_explanation_adds_up():
    model, rows = GaussianMixture(3).fit(IRIS), IRIS[::15]
    for row, shares, evidence in zip(rows, model.predict_proba(rows), model.explain(rows), strict=True):
        densities = [
            multivariate_normal.logpdf(row, *each)
            for each in zip(model.means_, model.covariances_, strict=True)
        ]
        np.testing.assert_allclose(evidence.log_densities, densities)
        joint = evidence.weights * np.exp(evidence.log_densities)
        np.testing.assert_allclose(
            [joint / joint.sum(), evidence.responsibilities], [shares, shares], atol=1e-12
        )
    assert model.predict_proba(rows * 1e6).sum(axis=1) == pytest.approx(1)


def test_samples_follow_the_fit():
    model = GaussianMixture(2).fit(IRIS)
    rows, labels = model.sample(20_000)
    np.testing.assert_allclose(np.cov(rows[labels == 1].T), model.covariances_[1], atol=0.03)
    assert labels.mean() == pytest.approx(model.weights_[1], abs=0.02)


@pytest.mark.parametrize(
    "bad",
    [{"n_components": 0}, {"covariance_type": "round"}, {"reg_covar": -1}, {"init_params": "best"},
     {"weights_init": [1, 1, 1]}, {"means_init": [[1]]}, {"precisions_init": -np.ones((3, 4, 4))}],
)  # fmt: skip
def test_a_bad_setting_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        GaussianMixture(**bad).fit(IRIS)
