from itertools import product

import numpy as np
import polars as pl
import pytest

from pellucid import CandidateElimination, FindS, InputError
from pellucid.algorithms.learners.parts import version_space
from pellucid.api.learners.concepts import InconsistentConcept
from pellucid.views.learners.hypotheses import cells

pytestmark = pytest.mark.filterwarnings("ignore::pellucid.api.learners.concepts.InconsistentConcept")


def read(worked, name):
    table = pl.read_csv(worked / f"{name}.csv", infer_schema=False)
    return table[:, :-1], table[:, -1]


def written(replay, hypotheses):
    lines = (",".join(cells(replay.run.lesson.names, each)) for each in hypotheses)
    return sorted("EMPTY" if "∅" in line else line for line in lines)


@pytest.mark.parametrize("name", ["walk", "enjoysport", "tennis"])
def test_find_s_worked(worked, expected, name):
    want, replay = expected["find_s"][name], FindS().replay(*read(worked, name))
    assert ",".join(replay.estimator.hypothesis_) == want["final"]
    assert replay.estimator.negatives_covered_ == want["negatives_covered"]
    assert ("inconsistent" in str(replay)) == bool(want["negatives_covered"])
    for step, after in zip(replay, want.get("after_each_row", []), strict=False):
        assert written(replay, [step.hypothesis]) == [after]


@pytest.mark.parametrize("name", ["walk", "enjoysport", "tennis"])
def test_candidate_elimination_worked(worked, expected, name):
    replay = CandidateElimination().replay(*read(worked, name))
    got = [
        {"size": s.size, "S": written(replay, s.specific), "G": written(replay, s.general)} for s in replay
    ]
    assert got == expected["candidate_elimination"][name]["after_each_row"]


def test_worked_votes(worked, expected):
    model = CandidateElimination().fit(*read(worked, "enjoysport"))
    for row, yes in expected["candidate_elimination"]["enjoysport"]["yes_votes"].items():
        (why,) = model.explain(row.split(","))
        assert (why.yes, why.size) == (yes, 6)
        assert f"{yes} of 6" in str(why)
        assert model.predict_proba(row.split(","))[0, 1] == pytest.approx(yes / 6)


def test_collapse_names_its_row(worked):
    X, y = read(worked, "tennis")
    with pytest.warns(InconsistentConcept, match="row 4"):
        replay = CandidateElimination().replay(X, y)
    model = replay.estimator
    assert (model.collapsed_at_, model.size_, model.specific_, model.general_) == (3, 0, [], [])
    assert "collapses" in replay[-1].sentence and "row 4" in str(model.explain(X[:1])[0])
    assert model.vote(X) == pytest.approx(9 / 14)


def covers(hypothesis, other):
    """`other` is a row or a hypothesis."""
    return other[0] == "∅" or all(mine in ("?", its) for mine, its in zip(hypothesis, other, strict=True))


@pytest.mark.parametrize("seed", range(80))
def test_equals_exhaustive_search(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.choice([3, 8, 150]), random.integers(1, 5)
    X = random.integers(0, random.integers(1, 4, columns), (rows, columns)).astype(str)
    y = (X[0] == X)[:, random.random(columns) < 0.7].all(axis=1) ^ (random.random(rows) < 0.5 / rows)
    y &= seed % 8 > 0
    X, y = X[::-1], y[::-1]
    space = [*product(*(["?", *np.unique(column)] for column in X.T)), ("∅",) * columns]
    replay = CandidateElimination(True, positives_first=seed % 5 == 0).replay(X, y)
    steps, model = {step.row: step for step in replay}, replay.estimator
    for row in np.argsort(~y, kind="stable") if seed % 5 == 0 else range(rows):
        before, space = space, [each for each in space if covers(each, X[row]) == y[row]]
        if row not in steps:
            assert space == before
            continue
        assert steps[row].size == len(space)
        general = [h for h in space if not any(g != h and covers(g, h) for g in space)]
        names = replay.run.lesson.names
        assert sorted(tuple(cells(names, each)) for each in steps[row].general) == sorted(general)
    assert model.specific_ == [h for h in space if all(covers(g, h) for g in space)]
    model.model_.check(columns)
    if space:
        new = random.integers(0, 4, (20, columns)).astype(str)
        assert model.vote(new) == pytest.approx([np.mean([covers(h, row) for h in space]) for row in new])
        assert FindS(True).fit(X, y).hypothesis_ == model.specific_[0]


def test_counts_a_space_too_large_to_list():
    model = CandidateElimination().fit([["a"] * 100, ["b"] * 3 + ["a"] * 97], ["yes", "no"])
    assert model.size_ == 7 * 2**97
    assert model.vote(["b"] + ["a"] * 99) == pytest.approx(3 / 7)


def test_limits_are_stated(monkeypatch):
    X, y = np.vstack([np.zeros(16), np.eye(8).repeat(2, axis=1)]), [1] + [0] * 8
    assert len(CandidateElimination().fit(X, y).general_) == 2**8
    with pytest.raises(InputError, match=r"past 100 .*max_general"):
        CandidateElimination(max_general=100).fit(X, y)
    monkeypatch.setattr(version_space, "MOST_STATES", 1)
    with pytest.raises(InputError, match="fewer columns"):
        CandidateElimination().fit(X, y)


def test_find_s_with_one_class():
    X = [["a", "x"], ["a", "y"]]
    replay = FindS().replay(X, ["No", "No"])
    assert replay.estimator.hypothesis_ == ("∅", "∅") and "No training row is positive" in str(replay)
    assert FindS().fit(X, ["Yes", "Yes"]).vote([["a", "z"], ["b", "x"]]).tolist() == [1, 0]


def test_find_s_explains_and_takes_a_positive_class(worked):
    X, y = read(worked, "walk")
    (why,) = FindS().fit(X, y).explain(["Noon", "Rainy", "Warm", "Yes", "Mild", "Strong"])
    assert not why.accepted and "misses on Weather" in str(why)
    assert FindS("No").fit(X, y).hypothesis_ == X.row(1)
    with pytest.raises(InputError, match="pos_label"):
        FindS("Maybe").fit(X, y)
