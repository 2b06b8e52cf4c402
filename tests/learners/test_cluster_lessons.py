"""The documented commands, the EM lesson on the heart-disease table, and replays of awkward shapes."""

import json
import re
import runpy
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import pellucid
from pellucid.cli import main

ROOT = Path(__file__).parents[2]


def documented(page):
    text = (ROOT / "docs" / "learners" / page).read_text("utf-8")
    for command in re.findall(r"^\| `pellucid (learn .*?)` \|", text, re.MULTILINE):
        result = CliRunner().invoke(main, [*shlex.split(command), "--json"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        yield json.loads(result.stdout)


def test_the_documented_k_means_commands(expected):
    worked, iris = expected["kmeans"], expected["em_vs_kmeans"]
    right = worked["blobs"]["steps"][-1], worked["moons"], iris["kmeans"], iris["kmeans_standardised"]
    models = [result["model"] for result in documented("kmeans.md")]
    assert [model["inertia"] for model in models] == pytest.approx([each["inertia"] for each in right])
    assert [model["steps"] for model in models[:2]] == [6, 5]


def test_the_documented_em_command(expected):
    (result,), right = documented("em.md"), expected["em_vs_kmeans"]["em"]
    assert result["model"]["log_likelihood"] == pytest.approx(right["log_likelihood"])
    assert result["agreement"]["matched"] == right["matched"]


@pytest.mark.filterwarnings("ignore::pellucid.api.tables.ReadingNote")
@pytest.mark.parametrize("file", ["Heart.csv", "processed.cleveland.data", "heart_disease.tab"])
def test_the_em_lesson_on_heart_disease(file, real_data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["em.py", str(real_data / "tables" / file)])
    lesson = runpy.run_path(str(ROOT / "examples" / "em.py"))
    assert lesson["X"].shape == (303, 5)
    assert lesson["mixture"].converged_
    assert "EM agrees with" in capsys.readouterr().out
    assert (tmp_path / "em.html").exists()


@pytest.mark.parametrize("name", ["KMeans", "GaussianMixture"])
@pytest.mark.parametrize(("rows", "columns", "k"), [(1, 1, 1), (30, 1, 2), (60, 80, 3), (4000, 2, 30)])
def test_replays_and_explanations_cope_with_any_shape(name, rows, columns, k):
    X = np.random.default_rng(0).normal(size=(rows, columns))
    replay = getattr(pellucid, name)(k, tol=0).replay(X)
    assert len(replay.to_html()) < 3_500_000
    assert "luster" in str(replay.estimator.explain(X[:1])[0])
