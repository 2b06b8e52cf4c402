"""The map finds what is there, and nothing else."""

import numpy as np
import polars as pl
import pytest
from analysis.tables import frame, map_vote
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from pellucid import map_table


def noise(seed, rows, columns):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, columns)), rng.integers(2, size=rows)


def test_noise_has_no_signal_and_a_map_at_chance():
    votes, signals = [], 0
    for seed, shape in enumerate([(400, 5), (300, 100), (80, 600)] * 3):
        X, y = noise(seed, *shape)
        result = map_table(frame(X, y), "y", seed=seed, trees=120).result
        votes.append(map_vote(result.position, y))
        signals += result.signal
        assert result.signal or (result.hierarchy.labels() == -1).all()
    assert signals <= 1
    assert 0.44 < np.mean(votes) < 0.56


def test_an_in_sample_map_separates_noise_and_is_marked():
    X, y = noise(0, 300, 100)
    mapped = map_table(frame(X, y), "y", in_sample=True, leaf_size=1)
    found = mapped.to_dict()
    assert map_vote(mapped.result.position, y) > 0.9
    assert (found["optimistic"], found["signal"], found["subgroups"]) == (True, False, [])
    assert "optimistic" in found["notes"][0]


def test_repeated_noise_is_still_noise():
    X, y = noise(0, 80, 10)
    found = map_table(frame(np.tile(X, (4, 1)), np.tile(y, 4)), "y").to_dict()
    assert not found["signal"]
    assert found["score"]["low"] < 0.5


def test_a_weak_signal_in_a_wide_table_does_not_flatter_the_map():
    excess = []
    for seed in range(6):
        X, y = noise(seed, 120, 1000)
        X[:, :20] += 0.55 * y[:, None]
        result = map_table(frame(X, y), "y", seed=seed).result
        if result.signal:
            excess.append(map_vote(result.position, y) - result.score.estimate.value)
    assert excess
    assert np.mean(excess) < 0.05


def test_one_cause_gives_two_subgroups():
    rules = []
    for seed in range(6):
        X, cause = noise(seed, 400, 10)
        y = np.random.default_rng(seed + 100).random(400) < 0.2 + 0.5 * cause
        found = map_table(frame(np.column_stack([cause, X]), y), "y", trees=120).to_dict()
        rules.append([group["rule"] for group in found["subgroups"]])
        assert "x0" not in found["gradient_columns"]
    assert rules.count(["x0 is 1", "x0 is 0"]) >= 5


def test_a_continuum_is_called_a_gradient():
    X, _ = noise(0, 600, 5)
    found = map_table(frame(X[:, :4], X[:, 0] + 0.3 * X[:, 4]), "y", trees=120).to_dict()
    assert found["gradient_columns"] == ["x0"]
    assert any("gradient" in note for note in found["notes"])


def test_planted_groups_are_recovered():
    X, _ = noise(0, 1200, 20)
    group = np.arange(1200) % 8
    corners = (group[:, None] >> np.arange(3)) & 1
    X[:, :3] += 9 * corners
    mapped = map_table(frame(X, corners.sum(axis=1) % 2), "y", trees=120)
    assert adjusted_rand_score(group, mapped.rows()["subgroup"]) > 0.95
    assert mapped.to_dict()["gradient_columns"] == []


def test_importance_does_not_favour_noise_with_many_values():
    shares = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        cause = rng.integers(2, size=600)
        table = frame(np.column_stack([cause, rng.normal(size=600)]), rng.random(600) < 0.3 + 0.4 * cause)
        table.insert_column(2, pl.Series("site", [f"site {n}" for n in rng.integers(40, size=600)]))
        shares.append([c["importance"] for c in map_table(table, "y", trees=120).to_dict()["columns"]])
    assert np.mean(shares, axis=0)[0] > 0.85


@pytest.mark.parametrize("class_weight", [None, "balanced", {"1": 20}])
def test_risks_keep_the_prevalence_whatever_the_class_weights(class_weight):
    X, _ = noise(0, 3000, 5)
    y = (X[:, 0] + X[:, 4] > 2.2) * 1
    mapped = map_table(frame(X[:1000, :4], y[:1000]), "y", class_weight=class_weight, trees=120)
    assert mapped.rows()["p_1"].mean() == pytest.approx(y[:1000].mean(), abs=0.003)
    assert mapped.model.predict_proba(frame(X[1000:], y[1000:]))[:, 1].mean() == pytest.approx(
        y.mean(), abs=0.02
    )


def test_the_score_is_that_of_the_rows_and_matches_a_random_forest():
    X, y = load_breast_cancer(return_X_y=True)
    mapped = map_table(frame(X, y), "y")
    theirs = RandomForestClassifier(60, oob_score=True, random_state=0).fit(X, y).oob_decision_function_
    score = mapped.to_dict()["score"]["value"]
    assert score == pytest.approx(roc_auc_score(y, mapped.rows()["p_1"]))
    assert score > roc_auc_score(y, theirs[:, 1]) - 0.01
