"""The concept learners' command on a table with only positive rows, or with none."""

import json

import pytest
from click.testing import CliRunner

import pellucid
from pellucid.cli import main

CONCEPTS = ("find-s", "candidate-elimination")
ROWS = ("Sunny,Warm,Strong", "Sunny,Cold,Strong", "Sunny,Warm,Light")


@pytest.fixture
def learn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(algorithm, label, *options, rows=ROWS):
        (tmp_path / "days.csv").write_text(
            "Sky,Air,Wind,Play\n" + "".join(f"{row},{label}\n" for row in rows)
        )
        result = CliRunner().invoke(main, ["learn", algorithm, "days.csv", *options], catch_exceptions=False)
        return json.loads(result.stdout) if "--json" in options else result

    return run


@pytest.mark.parametrize(
    ("label", "options", "classes", "positive"),
    [
        ("Yes", (), ["No", "Yes"], "Yes"),
        ("No", (), ["No", "Yes"], "Yes"),
        ("1", (), ["0", "1"], "1"),
        ("0", (), ["0", "1"], "1"),
        ("No", ("--positive", "no"), ["No", "Yes"], "No"),
        ("swim", (), ["not swim", "swim"], "swim"),
        ("swim", ("--positive", "sail"), ["sail", "swim"], "sail"),
    ],
)
def test_find_s(learn, label, options, classes, positive):
    result = learn("find-s", label, *options, "--case", "Rainy,Warm,Light", "--json")
    assert (result["target"], result["classes"], result["positive"]) == ("Play", classes, positive)
    assert result["model"]["hypothesis"] == (["Sunny", "?", "?"] if label == positive else ["∅"] * 3)
    assert result["cases"][0]["prediction"] != positive
    assert result["train"]["right"] == 3


def test_the_version_space(learn):
    assert learn("candidate-elimination", "Yes", "--json")["model"]["size"] == 2  # Sunny or ?, then ?, ?
    # The empty hypothesis, and Cold with Light under either sky.
    assert learn("candidate-elimination", "No", "--json")["model"]["size"] == 3


def test_folds_test_the_hypothesis_and_not_a_guess(learn):
    assert learn("find-s", "Yes", "--folds", "3", "--json")["test"]["right"] == 1


@pytest.mark.parametrize("rows", [ROWS[:1], ROWS, [f"Sunny,a{n % 8},w{n // 8}" for n in range(60)]], ids=len)
@pytest.mark.parametrize("label", ["Yes", "No"])
@pytest.mark.parametrize("algorithm", CONCEPTS)
def test_the_text_page_and_model(learn, algorithm, label, rows):
    result = learn(algorithm, label, "-o", "days.html", "--model", "days.pellucid", rows=rows)
    assert result.exit_code == 0, result.output
    assert f"Play is always {label}" in result.stdout
    answers = pellucid.load("days.pellucid").predict(pellucid.read_table("days.csv"))
    assert list(answers) == [label] * len(rows)
    assert CliRunner().invoke(main, ["predict", "days.pellucid", "days.csv"]).exit_code == 0


def test_other_learners_still_need_two_classes(learn):
    assert "only one class" in learn("id3", "Yes", "--target", "Play").output
