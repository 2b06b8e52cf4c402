"""k-NN against worked values, scikit-learn, and its own rules written out plainly."""

import json
from itertools import permutations

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.spatial.distance import cdist
from sklearn import neighbors as theirs
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

import pellucid
from pellucid import InputError, KNeighborsClassifier, KNeighborsRegressor
from pellucid.cli import main


def column(*values):
    return np.array(values, float)[:, None]


@parametrize_with_checks([KNeighborsClassifier(), KNeighborsRegressor(weights="distance")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_worked_queries(expected):
    model = KNeighborsClassifier().fit(*make_blobs(600, centers=3, cluster_std=2, random_state=10))
    for query in expected["knn"]["queries"]:
        point = [query["point"]]
        assert model.predict(point)[0] == query["label"]
        assert (
            model.kneighbors(point)[1][0].tolist()
            == model.explain(point)[0].rows.tolist()
            == query["neighbours"]
        )
        assert model.predict_proba(point)[0].tolist() == query["shares"]


def test_worked_blobs(expected):
    X, y = make_blobs(600, centers=4, cluster_std=3, random_state=100)
    wanted = expected["knn"]["blobs"]

    def guesses(*k, **settings):
        return KNeighborsClassifier(*k, **settings).fit(X[:500], y[:500]).predict(X[500:])

    assert confusion_matrix(y[500:], guesses(ties="smallest")).tolist() == wanted["confusion"]
    assert (guesses() == y[500:]).sum() == wanted["correct_nearest_tiebreak"]
    assert (guesses(weights="distance") == y[500:]).sum() == wanted["correct_distance_weighted"]
    for k, right in wanted["correct_by_k"].items():
        assert (guesses(int(k), ties="smallest") == y[500:]).sum() == right


@pytest.mark.parametrize("ties", ["nearest", "smallest"])
def test_worked_iris(expected, ties):
    X, y = load_iris(return_X_y=True)
    guesses = cross_val_predict(KNeighborsClassifier(3, ties=ties), X, y, cv=LeaveOneOut())
    assert np.flatnonzero(guesses != y).tolist() == expected["knn"]["iris"]["loo_wrong_rows"]


@pytest.mark.parametrize("labels", ["ab", "ba"])
@pytest.mark.parametrize("query", [1, 1.5])
def test_spelling_never_breaks_a_tied_vote(labels, query):
    model = KNeighborsClassifier(2).fit(column(0, 3), list(labels))
    assert model.predict([[query]])[0] == labels[0] == model.classes_[model.predict_proba([[query]]).argmax()]


def test_all_rows_tied_at_the_last_place_vote():
    for order in map(list, permutations(range(3))):
        model = KNeighborsClassifier(1).fit(column(-1, 1, 1)[order], np.array(list("abb"))[order])
        assert model.predict_proba([[0]])[0] == pytest.approx([1 / 3, 2 / 3])


def test_exact_matches_take_all_the_weight():
    assert KNeighborsRegressor(3, weights="distance").fit(column(0, 0, 1), [2, 4, 100]).predict([[0]]) == 3


def test_a_large_offset_loses_nothing():
    model = KNeighborsClassifier(1).fit(1.7e9 + column(0, 1, 10, 11), list("aabb"))
    assert model.kneighbors([[1.7e9 + 9]], 4)[0].tolist() == [[1, 2, 8, 9]]
    assert model.predict([[1.7e9 + 9]]) == "b"


@pytest.mark.parametrize("scale", [1e-9, 1e-18, 1e-250, 1e250])
def test_scale_and_a_constant_column_change_nothing(scale):
    X = np.column_stack([column(1, 2, 8, 9) * scale, np.full(4, 0.1)])
    assert KNeighborsClassifier(1).fit(X, list("aabb")).predict(X).tolist() == list("aabb")


@pytest.mark.parametrize(
    ("rows", "columns", "k"),
    [
        (1, 1, 1),
        (16, 2, 16),
        (17, 3, 4),
        (257, 1, 257),
        (5000, 2, 7),
        (4097, 9, 30),
        (1500, 40, 5),
        (4500, 16, 3),
    ],
)
@pytest.mark.parametrize("kind", ["smooth", "whole", "far apart"])
def test_neighbours_equal_a_sort_of_all_distances(rows, columns, k, kind):
    random = np.random.default_rng(rows)
    points = random.normal(size=(rows + (2100 if rows == 5000 else 60), columns))
    if kind != "smooth":
        points = points.round() if kind == "whole" else points + 1e9 * (points[:, :1] > 0)
    X, new, y = points[:rows], points[rows:], random.normal(size=rows)
    model, distances = KNeighborsRegressor(k).fit(X, y), cdist(new, X)
    voters = distances <= np.partition(distances, k - 1, axis=1)[:, k - 1 : k] * (1 + 5e-13)
    assert model.predict(new) == pytest.approx(voters @ y / voters.sum(axis=1))
    found, places = model.kneighbors(new)
    assert np.array_equal(places[:60], distances[:60].argsort(axis=1, kind="stable")[:, :k])
    assert np.allclose(found, np.take_along_axis(distances, places, 1), rtol=1e-12, atol=0)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("columns", [3, 20])
def test_agrees_with_scikit_learn(weights, columns):
    random = np.random.default_rng(columns)
    X, new, y = (
        random.normal(size=(1100, columns)),
        random.normal(size=(80, columns)),
        random.integers(4, size=1100),
    )
    stretch, radius = random.uniform(1, 2, columns), 2.5 * columns**0.5
    settings = {"weights": weights, "column_weights": stretch, "ties": "smallest"}
    for ours, twin in [
        (KNeighborsClassifier(6, **settings), theirs.KNeighborsClassifier(6, weights=weights)),
        (
            KNeighborsClassifier(radius=radius, **settings),
            theirs.RadiusNeighborsClassifier(radius, weights=weights),
        ),
    ]:
        assert ours.fit(X, y).predict_proba(new) == pytest.approx(
            twin.fit(X * stretch, y).predict_proba(new * stretch)
        )
    ours, twin = (
        KNeighborsRegressor(weights=weights).fit(X, y),
        theirs.KNeighborsRegressor(weights=weights).fit(X, y),
    )
    assert ours.predict(new) == pytest.approx(twin.predict(new))
    assert np.array_equal(ours.kneighbors()[1], twin.kneighbors()[1])


def test_thousands_of_copies_all_vote():
    y = np.arange(3000) % 3 == 0
    model = KNeighborsClassifier(1).fit(np.ones((3000, 2)), y)
    assert model.predict_proba(np.zeros((100, 2)))[:, 1] == pytest.approx(1 / 3)
    assert (model.kneighbors()[1][:, 0] != np.arange(3000)).all()


def test_an_empty_radius_gives_the_overall_answer_and_says_so():
    model = KNeighborsClassifier(radius=1).fit(column(0, 5, 6), list("abb"))
    assert model.predict([[1], [-9]]).tolist() == ["a", "b"]
    assert "no row lies within 1" in str(model.explain([[-9]])[0])


@pytest.mark.parametrize("learner", [KNeighborsClassifier, KNeighborsRegressor])
@pytest.mark.parametrize("settings", [{}, {"n_neighbors": 40, "weights": "distance"}, {"radius": 0.3}])
@pytest.mark.parametrize("columns", [1, 2, 4])
def test_replays_end_in_the_fit_and_explanations_add_up(learner, settings, columns):
    X, y = load_iris(return_X_y=True)
    X = X[:, :columns]
    replay, model = learner(**settings).replay(X, y), learner(**settings).fit(X, y)
    assert np.array_equal(replay[-1].model.predict(X), model.model_.predict(X))
    assert replay[-1].left_out not in replay[-1].evidence.rows
    assert "left out" in replay[-1].sentence
    assert "<html" in replay.to_html()
    for row, told in zip(X[::30], model.explain(X[::30]), strict=True):
        total = (
            np.bincount(y[told.rows], told.weights, 3)
            if model.model_.classes
            else told.weights @ y[told.rows]
        )
        assert model.model_.predict(row[None])[0] == pytest.approx(total, abs=1e-8)
        assert "Neighbours" in str(told)


def test_a_replay_counts_the_neighbours_of_given_points():
    replay = KNeighborsClassifier(3, queries=[[0.4]]).replay(column(0, 1, 2, 9), list("abba"))
    assert [step.evidence.rows.tolist() for step in replay[1:]] == [[0], [0, 1], [0, 1, 2]]
    assert replay[-1].formula == "share(b) = 2 / 3 = 0.6667"


def test_the_model_keeps_its_own_rows():
    X = column(0, 1)
    model = KNeighborsClassifier(1).fit(X, [0, 1])
    X[:] = 7
    assert model.kneighbors()[0].tolist() == [[1], [1]]


@pytest.mark.parametrize("columns", [2, 20])
def test_saved_models_predict_alike_and_damage_is_noticed(columns, tmp_path):
    X, y = make_blobs(1100, columns, cluster_std=9, random_state=0)
    model = KNeighborsClassifier(4, column_weights=np.arange(1, columns + 1)).fit(X, y)
    model.save(tmp_path / "knn.pellucid")
    assert np.array_equal(pellucid.load(tmp_path / "knn.pellucid").predict_proba(X), model.predict_proba(X))
    record, tree = model.model_, model.model_.tree
    for damage in [{"k": 2000}, {"y": y + 1.0}, {"tree": tree._replace(order=tree.order + 1)}]:
        with pytest.raises(ValueError, match="training row"):
            record._replace(**damage).check(columns)


@pytest.mark.parametrize(
    "settings",
    [
        {"n_neighbors": 0},
        {"n_neighbors": 7},
        {"n_neighbors": 1.5},
        {"weights": "far"},
        {"ties": "first"},
        {"radius": -1},
        {"column_weights": [1, 1]},
        {"column_weights": [0]},
        {"queries": [[1, 2]]},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        KNeighborsClassifier(**settings).fit(column(*range(6)), list("aaabbb"))


def test_the_documented_command(expected):
    arguments = "learn knn example:iris --scale none --set k=3 --folds 150 --json"
    done = CliRunner().invoke(main, arguments.split())
    assert done.exit_code == 0, done.output
    assert json.loads(done.stdout)["test"]["right"] == expected["knn"]["iris"]["loo_correct"]
