"""k-means against worked values, scikit-learn and a plain loop."""

import numpy as np
import pytest
from sklearn import cluster
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from pellucid import InputError, KMeans

# A weighted row and its copies draw different random starts, as in scikit-learn's own KMeans.
RANDOM_START = {"check_sample_weight_equivalence_on_dense_data": "the start is random"}


def column(*values):
    return np.array(values, float)[:, None]


def generated(seed):
    random = np.random.default_rng(seed)
    rows, columns, k = random.integers(20, 6000), random.integers(1, 11), random.integers(1, 10)
    return make_blobs(rows, columns, centers=4, cluster_std=3, random_state=seed)[0], int(k), random


@parametrize_with_checks([KMeans(2)], expected_failed_checks=lambda _: RANDOM_START)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_every_worked_step_on_blobs(expected):
    X, y = make_blobs(n_samples=600, centers=3, cluster_std=2, random_state=10)
    replay, right = KMeans(3, init=X[:3]).replay(X), expected["kmeans"]["blobs"]
    for step, values in zip(replay, right["steps"], strict=True):
        np.testing.assert_allclose(step.centres, values["centres"], rtol=1e-7)
        assert step.sizes.tolist() == np.bincount(step.labels(X)).tolist() == values["sizes"]
        assert step.inertia == pytest.approx(values["inertia"], rel=1e-8)
    assert adjusted_rand_score(y, replay.estimator.labels_) == pytest.approx(right["ari"])
    assert "4255.58" in replay[-1].formula


def test_it_fails_on_moons(expected):
    X, y = make_moons(n_samples=400, noise=0.07, random_state=0)
    replay = KMeans(2, init=X[:2]).replay(X)
    found = {
        "steps": len(replay),
        "inertia": replay[-1].inertia,
        "ari": adjusted_rand_score(y, replay[-1].labels(X)),
    }
    assert found == pytest.approx(expected["kmeans"]["moons"])


def test_iris(expected):
    (X, y), right = load_iris(return_X_y=True), expected["em_vs_kmeans"]
    model = KMeans(3, init=X[[0, 50, 100]]).fit(X)
    assert model.inertia_ == pytest.approx(right["kmeans"]["inertia"])
    assert np.bincount(model.labels_).tolist() == right["kmeans"]["sizes"]
    best = KMeans(3, n_init=50).fit((X - X.mean(axis=0)) / X.std(axis=0))
    found = {"inertia": best.inertia_, "ari": adjusted_rand_score(y, best.labels_)}
    assert found == pytest.approx(right["kmeans_standardised"])


@pytest.mark.parametrize("seed", range(24))
def test_it_agrees_with_scikit_learn_from_the_same_start(seed):
    X, k, random = generated(seed)
    weights = random.uniform(0.1, 5, len(X)) if seed % 2 else None
    settings = {"init": X[:k], "tol": (0, 1e-4, 1e-2)[seed % 3], "max_iter": 300 if seed % 5 else 3}
    ours, theirs = (kind(k, **settings).fit(X, sample_weight=weights) for kind in (KMeans, cluster.KMeans))
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-9)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_allclose(ours.transform(X), theirs.transform(X), atol=1e-6)
    assert (ours.inertia_, ours.n_iter_) == (pytest.approx(theirs.inertia_), theirs.n_iter_)
    assert ours.score(X, sample_weight=weights) == pytest.approx(-ours.inertia_)


@pytest.mark.parametrize("seed", range(12))
def test_skipping_rows_changes_no_step_even_with_ties(seed):
    X, k, _ = generated(seed)
    X = X.round() if seed % 2 else X
    steps = KMeans(k, init="random", n_init=1, tol=0, random_state=seed).replay(X).run.recording.steps
    assert all((centre == X).all(axis=1).any() for centre in steps[0].centres)
    assert len(np.unique(steps[0].centres, axis=0)) == k
    for step in steps:
        squares = ((X[:, None] - step.centres) ** 2).sum(axis=2)
        assert step.sizes.tolist() == np.bincount(squares.argmin(axis=1), minlength=k).tolist()
        assert step.inertia == pytest.approx(squares.min(axis=1).sum(), rel=1e-9)
    assert (np.diff([step.inertia for step in steps]) <= 1e-9 * steps[0].inertia).all()


def test_weights_count_as_copies():
    X, _, random = generated(1)
    copies = random.integers(0, 4, len(X))
    weighted = KMeans(4, init=X[:4], tol=0).replay(X, sample_weight=copies).estimator
    repeated = KMeans(4, init=X[:4], tol=0).fit(X.repeat(copies, axis=0))
    np.testing.assert_allclose(weighted.cluster_centers_, repeated.cluster_centers_)
    assert len(weighted.labels_) == len(X)


def test_k_means_plus_plus_finds_a_tiny_far_group_and_starts_as_well_as_scikit_learn():
    X = np.vstack([np.random.default_rng(0).normal(size=(50_000, 2)), [[1e4, 1e4]]])
    assert KMeans(2, max_iter=1).fit(X).cluster_centers_.max() == 1e4
    X = make_blobs(1500, 4, centers=15, random_state=0)[0]
    ours, theirs = (
        np.mean([kind(15, random_state=seed).fit(X).inertia_ for seed in range(15)])
        for kind in (KMeans, cluster.KMeans)
    )
    assert ours <= 1.02 * theirs


@pytest.mark.parametrize("init", ["k-means++", "random", [[2], [7], [9]]])
def test_more_clusters_than_distinct_rows(init):
    with pytest.raises(InputError, match="only 2 distinct rows"):
        KMeans(3, init=init).fit(column(2, 2, 2, 7, 7))


@pytest.mark.parametrize("far", [500, 1e30, 10])
def test_an_empty_cluster_is_restarted(far):
    replay = KMeans(3, init=column(0, 10, far)).replay(column(0, 1, 10, 11))
    assert replay[-1].sizes.min() == 1
    assert replay[-1].inertia == 0.5
    assert "empty cluster 2 restarts" in replay[1].sentence


def test_a_start_far_from_every_row_costs_no_digits():
    model = KMeans(3, init=column(1e20, 2e20, 3e20)).fit(column(0, 0, 1, 1, 1, 5, 5))
    assert sorted(model.cluster_centers_.ravel()) == pytest.approx([0, 1, 5])


def test_a_large_offset():
    model = KMeans(2).fit(1.7e9 + column(0, 1, 10, 11))
    assert model.inertia_ == 1
    assert sorted(model.transform([[1.7e9 + 9]])[0]) == [1.5, 8.5]


@pytest.mark.parametrize("scale", [1e-9, 1e-18])
def test_tiny_features(scale):
    centres = KMeans(2).fit(column(1, 2, 8, 9) * scale).cluster_centers_
    assert sorted(centres.ravel() / scale) == pytest.approx([1.5, 8.5])


def test_a_constant_column_changes_no_cluster():
    X = load_iris().data
    wider = np.column_stack([X, np.full(len(X), 0.1)])
    np.testing.assert_array_equal(KMeans(3).fit_predict(wider), KMeans(3).fit_predict(X))


def test_a_tie_goes_to_the_first_centre():
    assert KMeans(2, init=column(2, 0)).fit(column(0, 2)).predict([[1]]) == [0]


def test_an_explanation_adds_up():
    X, _, _ = generated(3)
    model = KMeans(5).fit(X)
    for label, distances, evidence in zip(
        model.labels_[:9], model.transform(X[:9]), model.explain(X[:9]), strict=True
    ):
        np.testing.assert_allclose(evidence.squares.sum(axis=1), distances**2)
        assert evidence.cluster == evidence.distances.argmin() == label
    assert f"cluster {label} is the nearest" in str(evidence)


@pytest.mark.parametrize(
    "bad",
    [{"n_clusters": 0}, {"n_clusters": 2.5}, {"init": "best"}, {"init": [[1, 2]]}, {"init": [[1], [np.nan], [2]]},
     {"n_init": "all"}, {"tol": -1}, {"max_iter": 0}, {"random_state": -1}],
)  # fmt: skip
def test_a_bad_setting_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        KMeans(**bad).fit(column(1, 2, 3, 4))


@pytest.mark.parametrize("weights", [[1, 1], [1, -1, 1], [0, 0, 0], [1, np.nan, 1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weight"):
        KMeans(2).fit(column(1, 2, 3), sample_weight=weights)


def test_values_too_large_to_square_are_refused():
    with pytest.raises(InputError, match="rescale"):
        KMeans(2).fit(column(1, 2, 1e200))
