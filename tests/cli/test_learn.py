"""`pellucid learn`, as its user runs it. What every learner must do is in learners/test_contract.py."""

import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

import pellucid
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.analysis.learning.settings import settings_from
from pellucid.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, worked):
    shutil.copytree(worked, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def learn(line, command="learn"):
    return CliRunner().invoke(main, [command, *shlex.split(line)], catch_exceptions=False)


def result_of(line, **columns):
    if columns:
        pl.DataFrame(columns).write_csv("t.csv")
    result = learn(f"{line} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_wrong_documents_are_listed_with_the_worked_figures():
    test = result_of("naive-bayes sentences.csv --first 16")["test"]
    assert (test["confusion"], test["precision"], test["recall"]) == ([[2, 2], [1, 3]], 0.6, 0.75)
    text = learn("naive-bayes sentences.csv --first 16").stdout
    assert all(
        part in text for part in ("5/8 (62.5%)", "Guessing", "Wrong: 3 test rows", "Right: 5 test rows")
    )
    assert pl.read_csv("sentences.csv")["text"][-1] in text


def test_duplicates_hold_out_and_folds_give_the_worked_errors():
    random = np.random.RandomState(42)
    X = random.rand(100, 10)
    rows = np.c_[X, X @ np.arange(1, 11) + 0.5 * random.randn(100)]
    pl.DataFrame(np.r_[rows, rows[:10]], list("abcdefghijy")).write_csv("t.csv")
    split = result_of("linear t.csv --drop-duplicates --split 0.3 --deal random --seed 42")
    assert (split["train"]["mse"], split["test"]["mse"]) == pytest.approx((0.192326, 0.223161), abs=1e-6)
    folds = result_of("linear t.csv --drop-duplicates --folds 10 --deal in-order")["folds"]
    assert (folds["mean"], folds["variance"]) == pytest.approx((0.248569, 0.008383), abs=1e-6)


def test_leaving_one_out_of_iris():
    assert result_of("knn example:iris --set k=3 --scale none --folds 150")["test"]["right"] == 144


def test_a_class_rarer_than_the_folds():
    x, y = [*range(5), *range(10, 15), 30], list("aaaaabbbbbc")
    result = result_of("knn t.csv --set k=1 --folds 5", x=x, y=y)
    assert (result["test"]["right"], result["test"]["by_class"]["c"]["recall"]) == (10, 0)
    assert {len(each["probabilities"]) for each in result["predictions"]} == {3}
    assert '"c" (1)' in result["notes"][0]


def test_auc_is_pooled_over_folds_of_one_class():
    assert (
        result_of("logistic t.csv --folds 5", x=[*range(8), 20, 21], y=[0] * 8 + [1, 1])["test"]["auc"] == 1
    )


def test_a_case_is_typed_in_order_or_by_name():
    cases = result_of("linear speed.csv --case 10 --case AGE=10")["cases"]
    assert [case["prediction"] for case in cases] == pytest.approx([85.593083] * 2)
    assert "No training row has this Outlook" in learn("id3 tennis.csv --case Foggy,Cool,High,False").stdout


def test_a_scaled_target_is_answered_in_its_own_units():
    result = result_of("linear speed.csv --scale standard --scale-target 100 --case 10")
    assert result["cases"][0]["prediction"] == pytest.approx(85.593083)
    assert "speed → speed / 100" in result["steps"][0]["formula"]


def test_the_worked_network_is_one_command(expected):
    start = expected["backprop"]["start"]
    settings = {
        "hidden_layer_sizes": 3, "activation": "logistic", "out_activation": "logistic", "solver": "sgd",
        "reduction": "sum", "alpha": 0, "momentum": 0, "learning_rate_init": 0.1, "max_iter": 7000, "tol": 0,
        "coefs_init": [start["W1"], start["W2"]], "intercepts_init": [start["b1"], start["b2"]],
    }  # fmt: skip
    changes = " ".join(f"--set '{name}={value}'" for name, value in settings.items())
    result = result_of(f"network scores.csv --scale max --scale-target 100 {changes}")
    said = [each["prediction"] / 100 for each in result["predictions"]]
    assert said == pytest.approx(expected["backprop"]["output_after_7000"], rel=1e-6)


def test_the_model_has_every_labelled_row_and_matches_columns_by_name():
    columns = {"a": [0, 1, 0, 1, 5], "b": [0, 0, 1, 1, 5], "y": [0, 10, 1, 11, None]}
    result_of("linear t.csv --first 3 --model m", **columns)
    model = pellucid.load("m")
    assert len(model.lesson_.data.X) == 4
    assert [*model.predict(pl.DataFrame({"b": [3], "a": [2]})), *model.predict([[2, 3]])] == pytest.approx(
        [23, 23]
    )
    Path("new.csv").write_text("b,c\n3,2\n")
    assert 'lacks 1 column that the model needs: "a"' in learn("m new.csv", "predict").stderr


def test_clusters_are_only_compared_with_a_target():
    result = result_of("kmeans example:iris --set k=3 --scale none --set n_init=10")
    assert len(result["inputs"]) == 4
    assert result["agreement"]["ari"] == pytest.approx(0.730238, abs=1e-6)
    assert result_of("kmeans speed.csv")["inputs"] == ["age", "speed"]


@pytest.mark.parametrize(
    ("learner", "pair", "value"),
    [
        ("network", "hidden_layer_sizes=3,4", (3, 4)),
        ("network", "hidden-layer-sizes=[3]", (3,)),
        ("kmeans", "init=[[1,2],[3,4]]", [[1, 2], [3, 4]]),
        ("kmeans", "init=random", "random"),
        ("kmeans", "max_iter=1e3", 1000),
        ("kmeans", "tol=.5", 0.5),
        ("em", "reg_covar=None", None),
        ("linear", "fit_intercept=False", False),
    ],
)
def test_settings_are_typed_by_their_hints(learner, pair, value):
    found = getattr(settings_from(LEARNERS[learner], [pair]), pair.partition("=")[0].replace("-", "_"))
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("knn tumour.csv --set kk=3", "n_neighbors"),
        ("knn tumour.csv --set k=2.5", "a whole number"),
        ("knn tumour.csv --set k", "NAME=VALUE"),
        ("knn tumour.csv --split 30", "between 0 and 1"),
        ("knn tumour.csv --split 0.3 --folds 3", "only one"),
        ("knn tumour.csv --folds 13", "2 to 12"),
        ("knn tumour.csv --first 12", "1 to 11"),
        ("knn tumour.csv --case 1,2", "Give 1"),
        ("knn tumour.csv --case big", "takes a number"),
        ("knn tumour.csv -o tumour.csv", "tumour.csv"),
        ("knn tumour.csv --ignore size", "no column left"),
        ("find-s example:iris", "--positive"),
        ("id3 tennis.csv --scale standard", "Do not scale"),
        ("id3 example:diabetes", "needs classes"),
        ("linear tennis.csv", "holds words"),
        ("kmeans speed.csv --folds 3", "no right answers"),
        ("naive-bayes speed.csv", "no column of text"),
    ],
)
def test_bad_input_is_refused_with_a_remedy(line, message):
    result = learn(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def used(result):
    return [column["name"] for column in result["columns"] if column["used"]]


def test_columns_that_give_the_outcome_away_are_left_out_unless_kept():
    random = np.random.default_rng(0)
    died = random.random(300) < 0.5
    columns = {
        "age": random.normal(60, 9, 300),
        "cause": np.where(died, random.choice(["heart", "lung"], 300), ""),
        "autopsy_day": np.where(died, random.integers(1, 4, 300), np.nan),
        "follow_up_days": random.random(300) + 9 * ~died,
        "died": died,
    }
    honest = result_of("knn t.csv --folds 5", **columns)
    assert used(honest) == ["age"]
    assert honest["test"]["accuracy"] < 0.6
    assert all(part in " ".join(honest["notes"]) for part in ("giving the outcome away", "--keep"))
    for option in ("--keep follow_up_days", "--columns age,follow_up_days"):
        kept = result_of(f"knn t.csv --folds 5 {option}")
        assert (used(kept), kept["test"]["accuracy"]) == (["age", "follow_up_days"], 1)
        assert "is kept, although" in " ".join(kept["notes"])
    assert used(pellucid.learn("knn", "t.csv", keep="cause").to_dict()) == ["age", "cause"]


def test_a_text_that_only_one_class_has_is_passed_over():
    sick = np.arange(80) % 2 == 0
    letters = [f"a long discharge letter, number {row}" if ill else None for row, ill in enumerate(sick)]
    notes = [f"seen on day {row}" for row in range(80)]
    assert used(result_of("naive-bayes t.csv", note=notes, letter=letters, sick=sick)) == ["note"]


def test_a_column_whose_values_decide_the_target_stays_in():
    x = np.arange(100) / 7
    assert result_of("linear t.csv --folds 5", x=x, y=2 * x + 1)["test"]["r2"] == pytest.approx(1)
    assert (
        result_of("id3 t.csv --folds 5", legs=[2, 4] * 50, kind=["bird", "cat"] * 50)["test"]["accuracy"] == 1
    )


@pytest.mark.parametrize("line", ["learn knn", "compare"])
def test_a_report_name_is_checked_before_the_table_is_read(line):
    command, *algorithm = line.split()
    refusal = learn(f"{' '.join(algorithm)} absent.csv -o out.csv", command)
    assert (refusal.exit_code, "Cannot write a report to out.csv" in refusal.stderr) == (2, True)
