import json

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from pytest import approx
from sklearn.datasets import load_iris, make_blobs
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import pellucid
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.cli import main
from pellucid.views.board import flattened


def run(*arguments):
    return CliRunner().invoke(main, ["compare", *map(str, arguments)])


def by_name(result):
    return {learner["name"]: learner for learner in result["learners"]}


def test_every_learner_is_ranked_or_excused(tmp_path):
    result = json.loads(run("example:iris", "--json", "-o", tmp_path / "page.html").stdout)
    named = [x["name"] for x in (*result["learners"], *result["not_run"])]
    assert sorted(named) == sorted({*LEARNERS, "extra-trees", "random-forest", "guessing"} - {"kmeans", "em"})
    scores = [x["score"]["value"] for x in result["learners"]]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] > 0.93
    assert by_name(result)["guessing"]["score"]["value"] == approx(1 / 3, abs=0.02)
    assert all(x["score"]["low"] <= x["score"]["value"] <= x["score"]["high"] for x in result["learners"])
    assert (tmp_path / "page.html").exists()
    assert [x["score"]["value"] for x in pellucid.compare("example:iris").to_dict()["learners"]] == scores


def test_regression_agrees_with_scikit_learn():
    X, y = pellucid.preparation.noisy_linear(columns=3)
    said = cross_val_predict(
        LinearRegression(), X, y, cv=StratifiedKFold(5, shuffle=True, random_state=0).split(X, np.zeros(100))
    )
    result = pellucid.compare(pl.DataFrame(X).with_columns(y=y), "y").to_dict()
    assert by_name(result)["linear"]["test_error"] == approx(np.mean((said - y) ** 2))


@pytest.mark.parametrize("trap", ["copies", "subjects", "subjects with remarks", "leak"])
def test_traps_do_not_make_noise_look_learnable(trap):
    random, times = np.random.default_rng(1), 1 if trap == "leak" else 5
    X, y = random.normal(size=(80, 5)).repeat(times, axis=0), random.choice(["no", "yes"], 80).repeat(times)
    table = pl.DataFrame(X + random.normal(0, 0.01 * (trap != "copies"), X.shape)).with_columns(y=y)
    if trap.startswith("subjects"):
        table = table.with_columns(patient_id=pl.Series([f"P{i // 5}" for i in range(400)]))
    if trap.endswith("remarks"):
        table = table.with_columns(
            remark=pl.Series([f"seen again on the ward, visit {i}" for i in range(400)])
        )
    if trap == "leak":
        table = table.with_columns(paid=pl.Series(["claimed" if x == "yes" else None for x in y]))
    result = pellucid.compare(table, "y").to_dict()
    assert result["learners"][0]["score"]["value"] < 0.72


def test_a_column_that_is_perfect_alone_is_named():
    random = np.random.default_rng(0)
    y = random.choice(["no", "yes"], 80)
    table = pl.DataFrame({"x": random.normal(size=80), "paid": np.where(y == "yes", "all", "part"), "y": y})
    assert pellucid.compare(table, "y").to_dict()["notes"][0].startswith("Almost perfect alone: paid.")


def test_text_alone():
    assert set(by_name(pellucid.compare("example:sentences").to_dict())) == {"naive-bayes", "guessing"}


def test_worked_em_against_kmeans(expected):
    wanted = expected["em_vs_kmeans"]
    result = pellucid.compare("example:iris", clusters=True, scale="none", start_rows=(0, 50, 100)).to_dict()
    for name, found in by_name(result).items():
        for key in wanted[name].keys() - {"weights"}:
            assert found[key] == approx(wanted[name][key], rel=1e-6)
    assert result["winner"] == "em"
    assert "k-means has the tighter clusters" in result["verdict"]
    standardised = by_name(pellucid.compare("example:iris", clusters=True, starts=50).to_dict())["kmeans"]
    assert {key: standardised[key] for key in ("inertia", "ari")} == approx(wanted["kmeans_standardised"])


def test_three_pictures_share_the_chosen_columns():
    comparison = pellucid.compare(
        "example:iris", clusters=True, draw=["petal width (cm)", "sepal length (cm)"]
    )
    plots = [x for x in flattened(comparison._scene(True).sections[0].panels) if hasattr(x, "marks")]
    assert [plot.title for plot in plots] == ["True classes", "k-means", "EM"]
    assert all(np.array_equal(plot.marks[0].x, load_iris().data[:, 3]) for plot in plots)
    assert np.count_nonzero(plots[0].marks[0].styles == plots[2].marks[0].styles) == 145


def test_with_no_target_k_is_chosen_and_undefined_silhouettes_are_passed_over():
    X, _ = make_blobs(200, centers=[[0, 0], [9, 0], [0, 9], [9, 9]], random_state=0)
    assert pellucid.compare(X).to_dict()["k"] == 4
    result = pellucid.compare(pl.DataFrame({"x": [0.0, 2, 10]})).to_dict()
    assert result["search"] == [
        {"k": 2, "silhouette": approx(0.5167, abs=1e-4)},
        {"k": 3, "silhouette": None},
    ]
    assert pellucid.compare(X, k=1).to_dict()["winner"] is None


@pytest.mark.parametrize(
    "arguments",
    [
        "--target nope",
        "--folds 1",
        "-k 3",
        "--clusters --folds 3",
        "--clusters --draw a",
        "--clusters -k 999",
    ],
)
def test_bad_input(arguments):
    result = run("example:iris", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")


def test_real_leaks_and_heart_clusters(real_data):
    result = json.loads(run(real_data / "tables/titanic3.xls", "--target", "survived", "--json").stdout)
    assert 0.8 < result["learners"][0]["score"]["value"] < 0.92
    heart = json.loads(run(real_data / "tables/Heart.csv", "--target", "AHD", "--clusters", "--json").stdout)
    assert heart["k"] == 2
    assert by_name(heart)["kmeans"]["ari"] > 0.2
    assert by_name(heart)["em"]["ari"] > 0.1
