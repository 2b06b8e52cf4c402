"""The documented commands, the EM lesson on the heart-disease table, and replays of awkward shapes."""

import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import pellucid
from pellucid.cli import main

ROOT = Path(__file__).parents[2]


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


@pytest.mark.parametrize("kind", ["full", "diag"])
def test_a_mean_that_is_all_but_zero_prints_as_zero(kind, tmp_path):
    table = tmp_path / "doses.csv"
    table.write_text("age,dose\n" + "".join(f"{20 + n},{max(n - 19, 0) and 5 + n % 7}\n" for n in range(40)))
    options = [
        "--scale",
        "none",
        "--set",
        "k=2",
        "--set",
        "reg_covar=1e-6",
        "--set",
        f"covariance_type={kind}",
    ]
    printed = CliRunner().invoke(main, ["learn", "em", str(table), *options]).stdout
    assert " 0 ± 0.001" in printed
    assert not re.search(r"\de-\d+ ±", printed)
