"""Decision regions equal a prediction at every pixel, and k is chosen without the test rows."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from PIL import Image
from sklearn.datasets import load_iris, make_blobs
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from pellucid import InputError, KNeighborsClassifier, KNeighborsRegressor, choose_k, decision_regions
from pellucid.views.figures import Dots


def pixels(regions):
    return np.stack(np.meshgrid(regions.x, regions.y), axis=-1).reshape(-1, 2)


@pytest.mark.parametrize("ties", ["nearest", "smallest"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    "size",
    [{"n_neighbors": k} for k in (1, 4, 30, 120)]
    + [{"radius": 2}, {"radius": 0}, {"column_weights": [3, 0]}],
)
def test_tiles_give_the_same_pixels(ties, weights, whole, size):
    random = np.random.default_rng(1)
    X, y = random.uniform(0, 16, (120, 2)), random.integers(4, size=120)
    X = X.round() if whole else X  # then pixels fall on rows, and exactly between them
    model = KNeighborsClassifier(ties=ties, weights=weights, **size).fit(X, y)
    regions = decision_regions(
        model, X, y, resolution=(192, 67), bounds=((-4.0625, 19.9375), (-0.125, 16.625))
    )
    assert np.array_equal(regions.grid.ravel(), model.predict(pixels(regions)))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeClassifier(random_state=0),
        KNeighborsClassifier(),
        make_pipeline(StandardScaler(), KNeighborsClassifier()),
        make_pipeline(PolynomialFeatures(), KNeighborsClassifier()),
    ],
)
@pytest.mark.filterwarnings("error")
def test_any_classifier_on_named_columns_in_any_order(estimator, frame):
    X, y = make_blobs(90, cluster_std=4, random_state=0)
    table, labels = frame({"a": X[:, 0], "b": X[:, 1] * 50}), np.array(["x", "y", "z"])[y]
    regions = decision_regions(estimator, table, labels, resolution=40)
    estimator.fit(table, labels)
    points = frame(dict(zip("ab", pixels(regions).T, strict=True)))
    assert np.array_equal(regions.classes[regions.grid].ravel(), estimator.predict(points))
    turned = decision_regions(estimator, table[["b", "a"]], labels, resolution=40)
    assert np.array_equal(turned.grid.T, regions.grid)
    assert turned.columns == ("b", "a")


@pytest.mark.parametrize("classes", [2, 25, 300])
def test_the_png_is_the_grid_with_y_upwards(classes, tmp_path):
    X = np.column_stack([np.zeros(classes), np.arange(classes)])
    regions = decision_regions(
        KNeighborsClassifier(1), X.repeat(3, 0), np.arange(classes).repeat(3), resolution=(7, 400)
    )
    regions.save_grid(tmp_path / "grid.png")
    with Image.open(tmp_path / "grid.png") as image:
        assert np.array_equal(np.asarray(image), regions.grid[::-1])
        assert (image.getpixel((0, 0)), image.getpixel((0, 399))) == (classes - 1, 0)
        assert classes > 256 or len(image.convert("RGB").getcolors()) == classes


def test_samples_can_be_hidden():
    X, y = make_blobs(30, random_state=0)
    shown, hidden = (decision_regions(KNeighborsClassifier(), X, y, samples=wish) for wish in (True, False))
    assert [sum(isinstance(mark, Dots) for mark in each.panels()[0].marks) for each in (shown, hidden)] == [
        1,
        0,
    ]
    assert shown.to_html(row_data=False) == hidden.to_html() != shown.to_html()


def test_regions_refuse_bad_input():
    X, y = load_iris(return_X_y=True)
    for estimator, rows, options, message in [
        (KNeighborsClassifier(), X, {}, "exactly 2 columns"),
        (KNeighborsRegressor(), X[:, :2], {}, "need a classifier"),
        (KNeighborsClassifier(), X[:9, :2], {}, "one class for each"),
        (KNeighborsClassifier(), X[:, :2], {"resolution": 0}, "resolution"),
        (KNeighborsClassifier(), X[:, :2], {"bounds": ((1, 0), (0, 1))}, "bounds"),
    ]:
        with pytest.raises(InputError, match=message):
            decision_regions(estimator, rows, y, **options)


@pytest.mark.parametrize("learner", [KNeighborsClassifier, KNeighborsRegressor])
@pytest.mark.parametrize("settings", [{}, {"ties": "smallest"}, {"weights": "distance"}])
def test_the_curve_equals_leaving_each_row_out(learner, settings):
    random = np.random.default_rng(0)
    X, y = random.integers(4, size=(40, 2)), random.integers(3, size=40)
    choice = choose_k(X, y, learner(**settings), test=None)
    assert len(choice.ks) == 39
    for k in (1, 2, 7, 39):
        guesses = cross_val_predict(learner(k, **settings), X, y, cv=LeaveOneOut())
        score = (guesses == y).mean() if choice.metric == "accuracy" else ((guesses - y) ** 2).mean() ** 0.5
        assert choice.scores[k - 1] == pytest.approx(score)


def test_the_test_rows_have_no_say(expected):
    X, y = make_blobs(600, centers=4, cluster_std=3, random_state=100)
    real, scrambled = (choose_k(X[:500], y[:500], test=(X[500:], truth)) for truth in (y[500:], y[:499:-1]))
    assert real.k == scrambled.k == real.estimator.n_neighbors
    assert real.scores[real.k - 1] == real.scores.max()
    assert real.test_score == real.estimator.score(X[500:], y[500:]) > scrambled.test_score
    iris = choose_k(*load_iris(return_X_y=True), test=None)
    assert iris.scores[2] == expected["knn"]["iris"]["loo_correct"] / 150


def test_a_pipeline_is_scaled_on_the_training_rows():
    X, y = load_iris(return_X_y=True)
    choice = choose_k(X, y, make_pipeline(StandardScaler(), KNeighborsClassifier()))
    assert (choice.estimator[0].n_samples_seen_, choice.test_rows) == (112, 38)
    assert "Best k" in str(choice)
    assert choose_k(X[:, 1:], X[:, 0]).to_dict()["metric"] == "rmse"
    assert choose_k(X[:, 1:], (10 * X[:, 0]).round()).metric == "rmse"


@pytest.mark.parametrize("ties", ["nearest", "smallest"])
@pytest.mark.parametrize("jitter", [0, 0.01])
def test_copies_and_groups_never_vote_on_each_other(ties, jitter):
    random = np.random.default_rng(0)
    record = np.r_[np.arange(60), random.integers(60, size=180)]
    X = random.normal(size=(60, 4))[record] + jitter * random.normal(size=(240, 4))
    y, groups = random.integers(2, size=60)[record], record if jitter else None
    choice = choose_k(X, y, KNeighborsClassifier(ties=ties), test=None, groups=groups, max_k=9)
    for k in (1, 9):
        guesses = cross_val_predict(
            KNeighborsClassifier(k, ties=ties), X, y, groups=record, cv=LeaveOneGroupOut()
        )
        assert choice.scores[k - 1] == pytest.approx((guesses == y).mean())
    trained = (X[:, None] == choose_k(X, y, groups=groups).estimator.model_.X).all(axis=2).any(axis=1)
    assert 0 < trained.sum() <= 180
    assert set(record[trained]).isdisjoint(record[~trained])
