"""Every `pellucid learn` command in the manual runs, and between them they give the worked answers."""

import json
import re
import shlex
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from pytest import approx

from pellucid.cli import main

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {page.stem: page for page in (DOCS / "learners.md", *sorted(DOCS.glob("learners/*.md")))}
pytestmark = pytest.mark.filterwarnings("ignore::pellucid.api.tables.ReadingNote")


@pytest.fixture(scope="module")
def results(worked, tmp_path_factory):
    """Gives what each of a page's commands prints with --json. The page's Python makes the tables they need."""

    @cache
    def run(name):
        text, folder = PAGES[name].read_text("utf-8").replace("\\\n", ""), tmp_path_factory.mktemp(name)
        shutil.copytree(worked, folder / "tests" / "worked")
        commands, printed = re.findall(r"(?:^|`)pellucid (learn [a-z][^`\n]*)", text, re.MULTILINE), []
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
                if "write_csv" in block:
                    exec(block, {})
            for words in (shlex.split(command, comments=True) for command in commands):
                for extra in ([], ["--json"]):
                    result = CliRunner().invoke(main, words + extra, catch_exceptions=False)
                    assert result.exit_code == 0, result.output
                printed.append(json.loads(result.stdout))
        return printed

    return run


@pytest.mark.parametrize("page", PAGES)
def test_every_command_runs(page, results):
    assert results(page)
    assert all(result["steps"] for result in results(page))


def test_find_s(results, expected):
    for result, table in zip(results("find-s"), ("walk", "enjoysport", "tennis"), strict=True):
        right = expected["find_s"][table]
        assert ",".join(result["model"]["hypothesis"]) == right["final"]
        assert result["model"]["negatives_covered"] == right["negatives_covered"]


def test_candidate_elimination(results, expected):
    sport, _, tennis = printed = results("candidate-elimination")
    right = expected["candidate_elimination"]
    for result, table in zip(printed, ("enjoysport", "walk", "tennis"), strict=True):
        assert result["model"]["size"] == len(right[table]["version_space"])
    (case,) = sport["cases"]
    assert case["evidence"]["yes"] == right["enjoysport"]["yes_votes"][case["case"]]
    assert tennis["model"]["collapsed_at_row"] == 4


def test_id3(results, expected):
    (result,), right = results("id3"), expected["id3"]
    assert result["model"] == {"entropy": approx(right["entropy"]), "leaves": 5, "tree": right["tree"]}
    assert result["cases"][0]["prediction"] == right["predict"]["Rainy,Cool,High,False"]


def test_linear(results, expected):
    right = expected["linear_regression"]
    for result in results("linear")[:2]:
        model = result["model"]
        found = [
            *model["coefficients"].values(),
            model["intercept"],
            model["r"],
            result["cases"][0]["prediction"],
        ]
        assert found == approx([right[name] for name in ("slope", "intercept", "r", "predict_at_10")])


def test_duplicates_and_folds(results, expected):
    (split, folds), right = results("linear")[2:4], expected["dedupe_cv"]
    assert split["rows"] == right["rows_out"]
    assert (split["train"]["mse"], split["test"]["mse"]) == approx((right["train_mse"], right["test_mse"]))
    assert folds["folds"]["scores"] == approx(right["fold_mse"])
    assert (folds["folds"]["mean"], folds["folds"]["variance"]) == approx((right["cv_mean"], right["cv_var"]))


def test_encoding(results, expected, worked):
    (ordinal, one_hot), right = results("linear")[4:], expected["encoding"]
    points = pl.read_csv(worked / "teams.csv")["points"].to_numpy()
    line = [*ordinal["model"]["coefficients"].values(), ordinal["model"]["intercept"]]
    assert line == approx(np.polyfit(right["ordinal"], points, 1))
    means = np.linalg.lstsq(np.array(right["one_hot"]), points, rcond=None)[0]
    assert list(one_hot["model"]["coefficients"].values()) == approx(means)
    assert one_hot["cases"][0]["prediction"] == approx(means @ right["unseen_D"])


def test_logistic(results, expected):
    for result, penalty in zip(results("logistic"), ("l2", "unpenalised"), strict=True):
        right, model = expected["logistic_regression"][penalty], result["model"]
        found = [*model["coefficients"]["1"].values(), model["intercepts"]["1"]]
        assert found == approx([right["coef"], right["intercept"]])
        assert result["cases"][0]["probabilities"]["1"] == approx(right["p_at_2_09"])


def test_backprop(results, expected):
    outputs = [row["prediction"] / 100 for row in results("network")[-1]["predictions"]]
    assert outputs == approx(expected["backprop"]["output_after_7000"])


def test_lowess(results, expected):
    (result,), right = results("lowess"), expected["lowess"]
    assert np.take(result["model"]["fitted"], right["indices"]) == approx(right["robust_passes_2"]["fit"])


def test_naive_bayes(results, expected):
    (result,), right = results("naive-bayes"), expected["naive_bayes"]
    assert [result["model"][name] for name in ("vocabulary", "tokens")] == [
        right["vocabulary"],
        right["tokens"],
    ]
    assert [row["probabilities"]["pos"] for row in result["predictions"]] == approx(right["p_pos"])
    assert result["test"]["confusion"] == right["confusion"]


def test_knn(results, expected):
    (_, queries, left_out, lucky, *blobs), right = results("knn"), expected["knn"]
    labels = [case["prediction"][-1] for case in queries["cases"]]
    assert labels == ["ABC"[query["label"]] for query in right["queries"]]
    assert left_out["test"]["confusion"] == right["iris"]["loo_confusion"]
    assert lucky["test"]["right"] == lucky["test"]["total"] == right["iris"]["holdout_correct"]
    counts = ("correct", "correct_nearest_tiebreak", "correct_distance_weighted")
    assert [result["test"]["right"] for result in blobs] == [right["blobs"][name] for name in counts]


def test_k_means(results, expected):
    worked, iris = expected["kmeans"], expected["em_vs_kmeans"]
    right = worked["blobs"]["steps"][-1], worked["moons"], iris["kmeans"], iris["kmeans_standardised"]
    models = [result["model"] for result in results("kmeans")[1:]]
    assert [model["inertia"] for model in models] == approx([each["inertia"] for each in right])
    assert [model["steps"] for model in models[:2]] == [6, 5]


def test_em(results, expected):
    result, right = results("em")[-1], expected["em_vs_kmeans"]["em"]
    assert result["model"]["log_likelihood"] == approx(right["log_likelihood"])
    assert result["agreement"]["matched"] == right["matched"]
    assert "the log-likelihood barely changes" in result["steps"][-1]["sentence"]
    assert not any(re.search(r"\de-\d", step["sentence"]) for step in result["steps"])
