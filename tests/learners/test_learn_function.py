"""Lessons in Python, on frames with text columns and gaps."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

import pellucid
from pellucid import learn
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.cli import main


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    size, colour = random.normal(10, 2, 40).round(2), random.choice(["red", "blue"], 40)
    table = pd.DataFrame(
        {"size": size, "colour": colour, "mass": (3 * size + 5 * (colour == "red")).round(2)}
    )
    table["kind"] = np.where(size > 10, "yes", "no")
    table.loc[3, "size"] = table.loc[5, "colour"] = table.loc[7, "kind"] = None
    return table


@pytest.mark.parametrize("name", LEARNERS)
def test_a_frame_gives_what_the_command_gives_for_its_file(name, frame, tmp_path):
    target, path = "mass" if LEARNERS[name].gives == ("number",) else "kind", tmp_path / "rows.csv"
    frame.to_csv(path, index=False)
    wanted = json.loads(
        CliRunner().invoke(main, ["learn", name, str(path), "--target", target, "--json"]).stdout
    )
    for table in (frame, pl.read_csv(path)):
        lesson = learn(name, table, target)
        assert lesson.to_dict()["predictions"] == wanted["predictions"]
        assert lesson[-1].sentence == wanted["steps"][-1]["sentence"]
        assert lesson.predict(table[:3]).tolist() == pytest.approx(
            [x["prediction"] for x in wanted["predictions"][:3]]
        )
        assert "Prediction: " in str(lesson.explain(table[3:4])[0])


def test_one_row_may_be_a_dictionary_a_list_or_a_pandas_row(frame):
    whole = frame.dropna()
    lesson = learn("linear", whole, "mass", ignore="kind")
    for row in ({"colour": "red", "size": 2}, [2, "red"], pd.Series({"size": 2, "colour": "red", "mass": 0})):
        assert lesson.predict(row) == pytest.approx([11])
    model = pellucid.LinearRegression().fit(whole["size"], 3 * whole["size"])
    for row in ({"size": 2}, [2], pd.Series({"size": 2, "mass": 0}), pl.Series("size", [2])):
        assert model.explain(row)[0].prediction == pytest.approx(6)


def test_other_keywords_are_settings_and_the_model_is_saved(frame, tmp_path):
    lesson = learn("kmeans", frame, columns="mass", scale="none", k=2, init=np.array([[20], [40]]))
    assert lesson[0].centres.tolist() == [[20], [40]]
    lesson.save_model(tmp_path / "two.pellucid")
    assert pellucid.load(tmp_path / "two.pellucid").predict(frame).tolist() == lesson.predict(frame).tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"depth": 2}, "no setting"),
        ({"scale": "huge"}, "standard, minmax"),
        ({"weight": {"size": 0}}, "above 0"),
        ({"folds": 2.5}, r"\(folds=\.\.\.\)"),
        ({"split": 0.3, "folds": 2}, r"\(split=\.\.\. or first=\.\.\. or folds=\.\.\.\)"),
        ({"positive": "maybe"}, "positive"),
    ],
)
def test_a_refusal_names_keywords_and_no_flag(frame, options, message):
    with pytest.raises(pellucid.InputError, match=message) as refusal:
        learn("knn", frame, "kind", **options)
    assert "--" not in str(refusal.value)


@pytest.mark.parametrize("convert", [pd.DataFrame, lambda x: pl.read_csv(x.to_csv(index=False).encode())])
def test_an_estimator_of_numbers_names_the_text_and_the_gaps(frame, convert):
    table = convert(frame)
    with pytest.raises(
        pellucid.InputError, match=r"text in .colour.*1 in .size.*y has no value.*pellucid\.learn"
    ):
        pellucid.LogisticRegression().fit(table[["size", "colour"]], table["kind"])
    with pytest.raises(pellucid.InputError, match=r"^y has no value \(NaN\) in 1 row"):
        pellucid.LogisticRegression().fit(table[["mass"]], table["kind"])


@pytest.mark.parametrize("name", ["page.html", "picture.png"])
def test_a_figure_made_of_rows_is_not_saved_as_one_without_them(frame, tmp_path, name):
    for figure in (learn("kmeans", frame), pellucid.KMeans(2).replay(frame[["mass"]])):
        with pytest.raises(pellucid.InputError, match="without them"):
            figure.save(tmp_path / name, row_data=False)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("seed", range(3))
def test_em_does_not_shrink_onto_a_yes_or_no_column(seed):
    random = np.random.default_rng(seed)
    group = np.repeat([0, 1], 150)
    sizes = {name: random.normal(5 * group) for name in "abc"}
    table = pl.DataFrame(sizes | {"coin": random.choice(["heads", "tails"], 300), "group": group})
    lesson = learn("em", table, "group", k=2, n_init=10, init_params="random_from_data").to_dict()
    assert lesson["settings"]["reg_covar"] == pytest.approx([0, 0, 0, 1 / 12, 1 / 12], abs=2e-6)
    assert lesson["agreement"]["ari"] > 0.85
    bare = learn(
        "em", table, "group", k=2, n_init=10, init_params="random_from_data", reg_covar=1e-6
    ).to_dict()
    assert bare["settings"]["reg_covar"] == 1e-6
    assert bare["agreement"]["ari"] < 0.5


def test_clustering_sets_a_measured_target_aside(frame):
    found = learn("kmeans", frame, "mass").to_dict()
    assert "mass" not in found["inputs"]
    assert "agreement" not in found


@pytest.mark.parametrize("labels", [[2, 10], [0.0, 1.0], [False, True], ["a", "b"]])
def test_predictions_are_the_targets_own_values(labels):
    table = pd.DataFrame({"x": [0.1, 0.3, 0.2, 9.1, 9.4, 9.2], "y": np.repeat(labels, 3)})
    assert learn("knn", table, "y", k=1).predict(table).tolist() == table["y"].tolist()
