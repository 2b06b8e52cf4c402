"""Preparing and splitting a table for a learner, against scikit-learn and the worked examples."""

import numpy as np
import polars as pl
import pytest
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, OneHotEncoder, StandardScaler

from pellucid.analysis.learning.folds import first_rows, hold_out, k_folds
from pellucid.analysis.learning.preparation import Preparation, Recipe
from pellucid.analysis.learning.problem import Question, pose
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.data.frames import as_table
from pellucid.data.reading import load_table


def posed(columns, learner="knn", **question):
    return pose(as_table(pl.DataFrame(columns)), LEARNERS[learner], Question(**question))


def prepared(problem, rows=None, learner="knn", **recipe):
    rows = problem.rows if rows is None else np.arange(rows)
    preparation = Preparation.fit(problem, rows, LEARNERS[learner], Recipe(**recipe))
    return preparation.inputs(problem.values), preparation.names


@pytest.mark.parametrize("size", [1e-18, 1, 1e9])
@pytest.mark.parametrize(
    ("scale", "scaler"), [("standard", StandardScaler), ("minmax", MinMaxScaler), ("max", MaxAbsScaler)]
)
def test_scaling_is_learned_from_training_rows_at_any_size(scale, scaler, size):
    X = np.random.default_rng(0).normal(1, 3, (30, 2))
    problem = posed({"a": X[:, 0] * size, "b": X[:, 1] * size, "y": ["p", "q"] * 15})
    np.testing.assert_allclose(prepared(problem, 20, scale=scale)[0], scaler().fit(X[:20]).transform(X), 1e-9)


def test_a_constant_column_scales_to_zero():
    assert not prepared(posed({"a": [0.1] * 3, "y": ["p", "q", "p"]}))[0].any()


def test_gaps_and_levels_come_from_training_rows_only():
    problem = posed({"a": [1, 3, None, 90, None], "c": ["u", "t", "u", "new", None], "y": list("pqpqp")})
    X, names = prepared(problem, 3, scale="none")
    assert names.columns == ("a", "c=t", "c=u")
    assert X.tolist() == [[1, 0, 1], [3, 1, 0], [2, 0, 1], [90, 0, 0], [2, 0, 1]]


def test_worked_encodings(worked):
    table = load_table(str(worked / "teams.csv"))
    problem = pose(table, LEARNERS["kmeans"], Question())
    assert prepared(problem, scale="none", encoding="ordinal")[0][:, 0].tolist() == [0, 0, 1, 1, 1, 1, 2, 2]
    one_hot = OneHotEncoder(sparse_output=False).fit_transform(table.frame[["team"]])
    np.testing.assert_array_equal(prepared(problem, scale="none")[0], np.c_[one_hot, table.frame["points"]])


def test_a_learner_of_categories_gets_few_numbers_as_levels_and_many_as_bins():
    problem = posed({"few": [10, 2] * 10, "many": np.arange(20) + 0.5, "y": ["p", "q"] * 10}, "id3")
    X, names = prepared(problem, learner="id3")
    assert names.levels == (("2", "10"), ("≤ 4.5", "(4.5, 9.5]", "(9.5, 14.5]", "> 14.5"))
    assert np.bincount(X[:, 1]).tolist() == [5] * 4


def test_ids_are_left_out_and_text_is_found_on_either_side_of_its_label():
    columns = {
        "patient_id": range(30),
        "label": ["p", "q"] * 15,
        "said": [f"ride {n} was fine" for n in range(30)],
    }
    problem = posed(columns, "naive-bayes")
    assert (problem.outcome.name, problem.values.tolist()) == ("label", columns["said"])
    assert posed({"patient_id": range(30), "a": [1.5, 2] * 15, "y": ["p", "q"] * 15}).reasons["patient_id"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("deal", ["stratified", "random", "in-order"])
def test_copies_and_subjects_stay_on_one_side(seed, deal):
    random = np.random.default_rng(seed)
    records = random.integers(0, 80, 120)
    X = random.normal(size=(80, 4))[records]
    columns = dict(zip("abcd", X.T, strict=True)) | {"who": records // 2, "y": records % 3}
    for question, together in (({"ignore": ("who",)}, records), ({"group": "who"}, records // 2)):
        problem = posed(columns, **question)
        folds = k_folds(problem, 4, seed, deal).folds
        assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(120))
        for train, test in (*folds, *hold_out(problem, 0.3, seed, deal).folds):
            assert len(train) + len(test) == 120
            assert not set(together[train]) & set(together[test])
        assert "flatters" in first_rows(problem, 60).warnings[-1]


def test_a_split_is_stratified_or_else_scikit_learns():
    problem = posed({"a": np.arange(100) / 7, "y": ["p"] * 89 + ["q"] * 10 + ["r"]})
    (fold,) = hold_out(problem, 0.3, 42, "random").folds
    assert fold.test.tolist() == sorted(train_test_split(range(100), test_size=0.3, random_state=42)[1])
    (fold,) = hold_out(problem, 0.3).folds
    assert np.bincount(problem.outcome.values[fold.test].astype(int)).tolist() == [27, 3]
