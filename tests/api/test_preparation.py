import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn import preprocessing
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier

import pellucid
from pellucid import InputError, preparation


def test_worked_encoding(worked, expected):
    wanted, teams, unseen = expected["encoding"], worked / "teams.csv", pl.DataFrame({"team": ["D"]})
    codes, indicators = preparation.ordinal(teams, "team"), preparation.one_hot(teams, "team")
    assert codes.categories == {"team": wanted["categories"]}
    assert codes.after["team"].to_list() == wanted["ordinal"]
    assert codes.undo(codes.after).equals(codes.before)
    assert codes.apply(unseen).row(0) == (None,)
    assert indicators.after[indicators.columns].to_numpy().tolist() == wanted["one_hot"]
    assert indicators.after.columns == ["points", "team=A", "team=B", "team=C"]
    assert indicators.after["points"].equals(codes.before["points"])
    assert list(indicators.apply(unseen).row(0)) == wanted["unseen_D"]
    assert "team" in preparation.one_hot(teams, "team", keep=True).after
    assert list(preparation.ordinal("example:tennis").after.row(0)[:4]) == wanted["tennis_row_0_ordinal"]
    assert len(preparation.one_hot("example:tennis").columns) == wanted["tennis_one_hot_columns"]


def test_an_order_must_be_whole():
    sizes = pl.DataFrame({"size": ["big", "small", "big"]})
    assert preparation.ordinal(sizes, "size", order={"size": ["small", "big"]}).after["size"].to_list() == [
        1,
        0,
        1,
    ]
    with pytest.raises(InputError, match="big"):
        preparation.ordinal(sizes, "size", order={"size": ["small"]})


@pytest.mark.parametrize("how", ["minmax", "standard"])
def test_worked_scaling(expected, how, tmp_path):
    wanted = expected["scaling"]
    preparation.scale(wanted["train"], how).scaler.save(tmp_path / "scaler.json")
    assert preparation.Scaler.load(tmp_path / "scaler.json").apply([wanted["query"]]).row(0) == approx(
        wanted[how]
    )


def test_worked_summary(worked, expected):
    wanted = expected["summary"]
    overview = pellucid.explore(worked / "teams.csv")
    points = overview.to_dict()["columns"][1]
    assert [points[x] for x in ("min", "mean", "max")] == [
        wanted["teams_points"][x] for x in ("min", "mean", "max")
    ]
    assert dict(overview.rows()["team"].value_counts().rows()) == wanted["teams_counts"]
    assert preparation.duplicates("example:iris").rows == wanted["iris_duplicate_rows"]
    printed = lesson("exploration", worked / "teams.csv")
    assert all(figure in printed for figure in ("6.158618", "14.75", "21.0", "25.0"))
    assert f"{wanted['iris_petal_length_width_r']:.6f}" in lesson("exploration")


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    X, words = random.normal(3, 5, (30, 3)), random.choice(list("abcd"), (30, 2))
    for how, twin in (("standard", "scale"), ("minmax", "minmax_scale"), ("max", "maxabs_scale")):
        scaled = preparation.scale(X, how)
        assert scaled.after.to_numpy() == approx(getattr(preprocessing, twin)(X))
        assert scaled.undo(scaled.after).to_numpy() == approx(X)
    assert np.array_equal(
        preparation.ordinal(words).after, preprocessing.OrdinalEncoder().fit_transform(words)
    )
    assert np.array_equal(
        preparation.one_hot(words).after, preprocessing.OneHotEncoder().fit_transform(words).toarray()
    )


def test_constants_gaps_and_weights():
    table = pl.DataFrame({"same": [0.1] * 3, "gap": [1.0, None, 3.0]})
    assert preparation.scale(table, weights={"gap": 2}).after.rows() == [(0, -2), (0, None), (0, 2)]
    assert preparation.weigh(table, {"gap": 4}).after.row(2) == (0.1, 12)


def test_a_scaler_never_replaces_its_table(tmp_path):
    (path := tmp_path / "t.csv").write_text("a\n1.5\n2.5\n")
    with pytest.raises(InputError):
        preparation.scale(path).scaler.save(path)
    with pytest.raises(InputError, match="Cannot read a scaler"):
        preparation.Scaler.load(path)


def test_outliers_are_listed_and_go_only_on_request():
    table = pl.DataFrame({"x": [*np.linspace(0, 1, 99), 1e15], "rare": [1] + [0] * 99})
    found = preparation.outliers(table, ["x", "rare"])
    assert (found.rows, found.remove().height, table.height) == ([99], 99, 100)


def test_planted_wrong_labels_are_found_and_noise_is_not():
    X, y = load_iris(return_X_y=True)
    y[[3, 60, 120]] = 2, 0, 0
    table = pl.DataFrame(X).with_columns(label=np.array(["a", "b", "c"])[y])
    found = preparation.suspect_labels(table, "label")
    assert {3, 60, 120} <= set(found.rows)
    assert found.count <= 9
    noise = table.with_columns(label=np.random.default_rng(0).choice(["a", "b"], 150, p=[0.9, 0.1]))
    assert preparation.suspect_labels(noise, "label").count == 0


def test_dropping_a_row_changes_scaling_and_predictions():
    table = pl.DataFrame({"id": [7, 8, 9], "a": [0.0, 10, 1000], "b": [0.0, 1, 0.5], "y": ["p", "q", "q"]})
    new = pl.DataFrame({"a": [10.0], "b": [0.3]})
    effect = preparation.drop_rows(table, 9, id="id", estimator=KNeighborsClassifier(1), target="y", new=new)
    assert (effect.scaler_before.columns["a"].spread, effect.scaler_after.columns["a"].spread) == (1000, 10)
    assert effect.changed.rows() == [(0, "p", "q")]
    with pytest.raises(InputError, match="no row"):
        preparation.drop_rows(table, 1, id="id")


def test_generated_images_repeat():
    first, again, other = (preparation.random_images(2, 4, 5, True, seed) for seed in (1, 1, 2))
    assert first.shape == (2, 4, 5, 3)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def lesson(name, *arguments):
    script = Path(__file__).parents[2] / "examples" / f"{name}.py"
    return subprocess.check_output([sys.executable, "-X", "utf8", script, *arguments], encoding="utf-8")


def test_the_exploration_lesson_on_titanic(real_data):
    printed = lesson("exploration", real_data / "tables" / "titanic.csv", "Survived")
    assert "891 rows and 12 columns" in printed
    assert "Age: number, 177 missing" in printed
