import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from pellucid import CandidateElimination, FindS, ID3Classifier, InputError


@pytest.fixture
def tennis(worked):
    table = pd.read_csv(worked / "tennis.csv")
    return table.iloc[:, :-1], table.iloc[:, -1]


def test_worked(tennis, expected):
    want, replay = expected["id3"], ID3Classifier().replay(*tennis)
    model = replay.estimator
    assert (model.tree_, model.get_n_leaves(), model.get_depth()) == (want["tree"], want["leaves"], 2)
    assert replay[0].entropy == pytest.approx(want["entropy"])
    assert replay[0].formula.endswith("= 0.247")
    for step, key in ((0, "gains_root"), (2, "gains_rainy"), (3, "gains_sunny")):
        assert pd.Series(replay[step].gains, tennis[0].columns).dropna().to_dict() == pytest.approx(want[key])
    for row, answer in want["predict"].items():
        assert model.predict(row.split(",")).tolist() == [answer]


def textbook(X, y, depth):
    gains = {c: mutual_info_score(X[:, c], y) for c in range(X.shape[1]) if len(set(X[:, c])) > 1}
    if len(set(y)) == 1 or not gains or depth == 0:
        return str(np.bincount(y).argmax())
    best = next(column for column, gain in gains.items() if gain > max(gains.values()) - 1e-12)
    sides = {str(value): X[:, best] == value for value in set(X[:, best])}
    return {f"c{best + 1}": {value: textbook(X[rows], y[rows], depth - 1) for value, rows in sides.items()}}


@pytest.mark.parametrize("seed", range(8))
def test_equals_the_recursive_definition(seed):
    random, depth = np.random.default_rng(seed), 2 + seed
    X, y = random.integers(0, [2, 3, 5, 1, 3], (120, 5)), random.integers(0, 3, 120)
    model, replay = ID3Classifier(depth).fit(X, y), ID3Classifier(depth).replay(X, y)
    assert model.tree_ == textbook(X, y, depth)
    assert all(map(np.array_equal, replay[-1].tree, model.model_, strict=False)) and str(replay)
    model.model_.check(5)
    new = random.integers(0, 4, (30, 5))
    for row, why, shares in zip(new, model.explain(new), model.predict_proba(new), strict=True):
        asked = model.model_.column[list(why.path[:-1])]
        reached = y[(X[:, asked] == row[asked]).all(axis=1)]
        assert shares == pytest.approx(np.bincount(reached, minlength=3) / len(reached))


def test_unseen_value_takes_the_majority():
    model = ID3Classifier().fit([["red"], ["red"], ["blue"]], ["yes", "yes", "no"])
    assert model.predict_proba(["green"])[0] == pytest.approx([1 / 3, 2 / 3])
    assert "no branch" in str(model.explain(["green"])[0])


def test_zero_gain_splits_unless_told_not_to():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert ID3Classifier().fit(X, y).score(X, y) == 1
    assert ID3Classifier(min_impurity_decrease=0.01).fit(X, y).get_n_leaves() == 1
    assert ID3Classifier(min_samples_split=3).fit(X, y).get_n_leaves() == 2


def test_rows_come_in_any_form(tennis, worked):
    X, y = tennis
    model = ID3Classifier().fit(X, y)
    texts = pl.read_csv(worked / "tennis.csv", infer_schema=False)[:, :-1]
    for form in (X[X.columns[::-1]], X.astype("category"), X.to_numpy().tolist(), texts):
        assert model.predict(form).tolist() == y.tolist()
    assert model.predict(dict(X.iloc[5][::-1])).tolist() == [y[5]]
    with pytest.raises(ValueError, match="Windy"):
        model.predict(X.drop(columns="Windy"))
    with pytest.raises(InputError, match="needs 4"):
        model.predict(["Sunny"])


def test_gaps_and_numbers_are_values():
    model = ID3Classifier().fit(np.array([[7.0], [np.nan], [1], [1]]), ["a", "b", "c", "c"])
    assert model.predict([[7], ["7"], [None], [pd.NA]]).tolist() == ["a", "a", "b", "b"]
    with pytest.raises(InputError, match="row 2"):
        model.fit([["a"], ["b"]], ["yes", None])


def test_a_damaged_tree_is_refused(tennis):
    tree = ID3Classifier().fit(*tennis).model_
    for damage in ({"first": tree.first[::-1]}, {"column": tree.column + 9}, {"counts": tree.counts[1:]}):
        with pytest.raises(ValueError, match=r"tree|node"):
            tree._replace(**damage).check(4)


def test_mushrooms(real_data):
    table = pd.read_csv(real_data / "tables/agaricus-lepiota.data", header=None).sample(
        frac=1, random_state=0
    )
    assert cross_val_score(ID3Classifier(), table.iloc[:, 1:], table[0], cv=3).min() > 0.999


@pytest.mark.filterwarnings("ignore::pellucid.api.learners.concepts.InconsistentConcept")
@parametrize_with_checks([ID3Classifier(), FindS(), CandidateElimination()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)
