import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from analysis.tables import patients
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from pellucid import ForestMapClassifier, ForestMapRegressor, InputError, map_table

OUTCOMES = ["two", "many", "number"]


def fitted(outcome="two", convert=lambda X: X, **settings):
    table = patients(outcome=outcome)
    kind = ForestMapRegressor if outcome == "number" else ForestMapClassifier
    return kind(48, random_state=0, **settings).fit(convert(table.drop("y")), table["y"].to_numpy())


def answers(model, X):
    predict = getattr(model, "predict_proba", model.predict)
    return np.column_stack([predict(X), model.transform(X), model.predict_subgroup(X)])


def as_pandas(X):
    return pd.DataFrame(X.to_dict(as_series=False))


def as_objects(X):
    return np.array(X.rows(), object)


OLD, NEW = patients().drop("y"), patients(60, seed=1).drop("y")


@parametrize_with_checks([ForestMapClassifier(24), ForestMapRegressor(24)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_the_map_feeds_a_pipeline():
    X, y = load_iris(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(ForestMapClassifier(48, random_state=0), LogisticRegression())
    assert cross_val_score(pipeline.set_output(transform="pandas"), X, y, cv=3).mean() > 0.85
    assert list(pipeline.fit(X, y)[0].transform(X).columns) == ["map_x", "map_y"]


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_repeats_threads_pickles_and_batches_change_nothing(outcome):
    model = fitted(outcome)
    rows = pl.concat([NEW, OLD[:20]])
    expected, before = answers(model, rows), model.embedding_.copy()
    for other in (fitted(outcome), fitted(outcome, n_jobs=2), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(answers(other, rows), expected)
    assert np.array_equal(answers(model, rows.reverse()), expected[::-1])
    for row in range(0, 80, 5):
        assert np.array_equal(answers(model, rows[row]), expected[[row]])
    assert np.array_equal(model.embedding_, before)


@pytest.mark.parametrize("outcome", OUTCOMES)
@pytest.mark.parametrize("settings", [{}, {"cut_height": 0.5}, {"in_sample": True}, {"bootstrap": True}])
def test_training_rows_get_their_out_of_bag_answers_by_every_door(outcome, settings):
    table, model = patients(outcome=outcome), fitted(outcome, **settings)
    mapped = map_table(table, "y", trees=48, **settings)
    rows, out_of_bag = (
        mapped.rows(),
        model.oob_prediction_ if outcome == "number" else model.oob_decision_function_,
    )
    expected = np.column_stack([out_of_bag, model.embedding_, model.subgroups_])
    assert answers(model, OLD) == pytest.approx(expected)
    assert answers(mapped.model, table) == pytest.approx(expected)
    assert np.array_equal(rows.select("map_x", "map_y", "subgroup").to_numpy(), expected[:, -3:])
    assert np.array_equal(model.fit_transform(OLD, table["y"]), expected[:, -3:-1])


@pytest.mark.parametrize("fit_as", [as_pandas, as_objects])
@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_frames_and_object_arrays_give_one_model(fit_as):
    expected, model = answers(fitted(), NEW), fitted(convert=fit_as)
    for rows in (NEW, as_pandas(NEW), as_objects(NEW), NEW.rows()):
        assert np.array_equal(answers(model, rows), expected)


def test_columns_match_by_name():
    model = fitted()
    assert np.array_equal(
        answers(model, NEW.select(NEW.columns[::-1]).with_columns(more=1)), answers(model, NEW)
    )
    with pytest.raises(InputError, match="marker"):
        model.predict(NEW.drop("marker"))


@pytest.mark.parametrize("outcome", OUTCOMES)
@pytest.mark.parametrize(
    "settings", [{}, {"bootstrap": True, "forest": "random-forest"}, {"class_weight": "balanced"}]
)
def test_explanations_add_up(outcome, settings):
    if outcome == "number" and "class_weight" in settings:
        settings = {"min_samples_leaf": 30}
    model, y = fitted(outcome, **settings), patients(outcome=outcome)["y"].to_numpy()
    rows = pl.concat([OLD[:20], NEW[:20]])
    expected, predictions = answers(model, rows), model.predict(rows)
    for row, case in enumerate(model.explain(rows)):
        output = 0 if outcome == "number" else list(model.classes_).index(case.explained)
        outcomes = y[case.rows] if outcome == "number" else y[case.rows] == case.explained
        assert case.prediction == predictions[row]
        assert case.value == pytest.approx(expected[row, output])
        assert case.weights @ outcomes == pytest.approx(case.value)
        assert case.baseline + sum(case.pushes.values()) == pytest.approx(case.value)
        assert case.weights.sum() == pytest.approx(1)
        assert (np.diff(case.weights) <= 0).all()
        assert [*case.position, case.subgroup] == expected[row, -3:].tolist()
        assert row >= 20 or row not in case.rows


def test_strange_rows_are_flagged_and_ordinary_ones_mostly_not():
    model = fitted()
    assert np.mean([case.unusual for case in model.explain(patients(300, seed=2).drop("y"))]) < 0.05
    for column, cell in [("age", 900), ("noise", -1e6), ("marker", np.inf), ("ward", "green")]:
        row = NEW[0].with_columns(pl.lit(cell).alias(column))
        case = model.explain(row)[0]
        assert case.unusual
        assert column in case.unusual_reason
        assert np.isfinite(answers(model, row)).all()


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e-18, 0), (1, 1.7e9)])
def test_tiny_and_offset_columns(scale, offset):
    X, y = np.tile([1, 2, 8, 9], 8)[:, None] * scale + offset, np.tile(list("aabb"), 8)
    model = ForestMapClassifier(48, random_state=0).fit(X, y)
    assert model.predict(np.array([[1], [2], [7.5], [8], [9]]) * scale + offset).tolist() == list("aabbb")


def test_placement_does_not_depend_on_the_batch():
    x = np.arange(40.0)
    model = ForestMapRegressor(48, random_state=0).fit(x[:, None], x)
    assert np.array_equal(model.transform([[7.5]])[0], model.transform([[30.5], [7.5], [2.5]])[1])


@pytest.mark.parametrize("rows", [1, 2, 3, 9])
def test_too_few_rows_names_the_minimum(rows):
    with pytest.raises(InputError, match="at least 10 rows"):
        ForestMapRegressor().fit(np.arange(rows)[:, None], np.arange(rows))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("number", [0, 0.1, 7])
def test_a_constant_outcome_is_predicted_with_no_signal(number):
    model = ForestMapRegressor(48, random_state=0).fit(OLD, np.full(400, number))
    assert model.predict(NEW) == pytest.approx(np.full(60, number))
    assert (model.signal_, model.oob_score_) == (False, 0)


@pytest.mark.parametrize("labels", [[0, 1], [0.0, 1.0], [False, True]])
def test_class_weights_are_keyed_by_label_as_in_scikit_learn(labels):
    y = np.array(labels)[(patients()["y"] == "yes").to_numpy() * 1]
    model = ForestMapClassifier(48, class_weight={0: 1, 1: 9}, random_state=0).fit(OLD, y)
    assert np.array_equal(model.predict(NEW) == 1, model.predict_proba(NEW)[:, 1] > 0.1)


def test_changing_the_input_afterwards_leaves_the_model_alone():
    X, y = load_iris(return_X_y=True)
    model, rows = ForestMapClassifier(48, random_state=0).fit(X, y), X + 0.01
    before = answers(model, rows)
    X[:], y[:] = 0, 0
    assert np.array_equal(answers(model, rows), before)


def test_map_table_takes_any_collection_of_names():
    table = as_pandas(patients())
    found = map_table(table, "y", ignore=table.columns[:2], positive=np.array(["no"]), trees=48).to_dict()
    assert [column["used"] for column in found["columns"]] == [False, False, True, True, True, False]
    assert found["positive"] == "no"


def test_map_table_takes_a_frame_with_numbered_columns():
    table = as_pandas(patients()).set_axis(range(6), axis=1)
    mapped = map_table(table, 5, ignore=0, trees=48)
    assert mapped.model.predict(table).tolist() == mapped.rows()["prediction"].to_list()


def test_a_failed_fit_leaves_no_model_to_answer_with_the_new_classes():
    X, y = load_iris(return_X_y=True)
    model = ForestMapClassifier(24, random_state=0).fit(X, y)
    with pytest.raises(InputError, match="forest"):
        model.set_params(forest="no such").fit(X, y + 10)
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.parametrize("leaves", [np.zeros(150), np.full((150, 3), np.nan)])
def test_a_leaf_matrix_without_leaves_is_refused(leaves):
    with pytest.raises(InputError, match="leaf matrix"):
        ForestMapClassifier().fit(*load_iris(return_X_y=True), leaves=leaves)


def test_a_report_never_replaces_a_model_or_a_table(tmp_path):
    mapped = map_table("example:iris", trees=24)
    assert mapped.model.notes_ == list(mapped.result.notes)
    for path in (tmp_path / "iris.pellucid", tmp_path / "rows.csv"):
        path.write_text("kept")
        with pytest.raises(InputError, match=r"\.html"):
            mapped.save(path)
        assert path.read_text() == "kept"
