"""What every registered learner must do, whatever it learns."""

import json
from copy import deepcopy
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.validation import check_is_fitted

import pellucid
from pellucid.algorithms.replay import MOST_FRAMES
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.analysis.model_files.saving import read_model, write_model
from pellucid.api.learners.loading import estimator_type
from pellucid.cli import main

CASES = [(name, gives) for name, learner in LEARNERS.items() for gives in learner.gives]
pytestmark = [
    pytest.mark.parametrize(("name", "gives"), CASES),
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning"),
]


def generated(name, gives, rows=60):
    """A frame of inputs and their targets, of the kind that the learner takes."""
    random, takes = np.random.default_rng(0), LEARNERS[name].takes
    a, b = random.normal(size=(2, rows)).round(4)
    inputs = {
        "numbers": {"a": a} if gives == "number" else {"a": a, "b": b},
        "categories": {"a": np.where(a > 0, "high", "low"), "b": np.where(b > 0, "warm", "cold")},
        "text": {"a": [f"a {'good' if x > 0 else 'poor'} ride number {n}" for n, x in enumerate(a)]},
    }[takes]
    y = 2 * a + b if gives == "number" else np.where(a + b * (takes == "numbers") > 0, "yes", "no")
    return pl.DataFrame(inputs), y


def given(name, gives, rows=60):
    X, y = generated(name, gives, rows)
    return X["a"] if LEARNERS[name].takes == "text" else X, None if gives == "clusters" else y


def fresh(name, gives):
    return estimator_type(name, gives == "number")()


@cache
def replayed(name, gives):
    return fresh(name, gives).replay(*given(name, gives))


def arrays_in(value):
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from arrays_in(part)
    else:
        assert not isinstance(value, list | dict | set), "a step holds something that can be changed"


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_last_step_equals_the_fit(name, gives):
    fitted = fresh(name, gives).fit(*given(name, gives))
    np.testing.assert_equal(tuple(replayed(name, gives).run.model), tuple(fitted.model_))


def test_a_replay_leaves_the_estimator_unfitted(name, gives):
    estimator = fresh(name, gives)
    next(iter(estimator.replay(*given(name, gives))))
    with pytest.raises(NotFittedError):
        check_is_fitted(estimator)
    assert not [attribute for attribute in vars(estimator) if attribute.endswith("_")]


def test_an_abandoned_fit_leaves_the_estimator_unfitted(name, gives, monkeypatch):
    algorithm, estimator = LEARNERS[name].algorithm, fresh(name, gives)

    def interrupted(data, settings, steps=algorithm.steps):
        yield from islice(steps(data, settings), 1)
        raise KeyboardInterrupt

    monkeypatch.setattr(algorithm, "steps", interrupted)
    with pytest.raises(KeyboardInterrupt):
        estimator.fit(*given(name, gives))
    with pytest.raises(NotFittedError):
        estimator.predict(given(name, gives)[0])


def test_steps_are_immutable(name, gives):
    replay = replayed(name, gives)
    lesson = replay.run.lesson
    steps = lesson.learner.algorithm.steps(lesson.data, lesson.settings)
    for step, as_yielded in [(step, deepcopy(step)) for step in steps]:
        np.testing.assert_equal(list(arrays_in(step)), list(arrays_in(as_yielded)))
    for step, record in zip(replay, replay.run.recording.steps, strict=True):
        fields = tuple(getattr(step, field) for field in record._fields)
        assert not any(array.flags.writeable for array in arrays_in(fields))


def test_frames_are_bounded_and_each_has_a_sentence_and_a_formula(name, gives):
    replay = fresh(name, gives).replay(*given(name, gives, rows=400))
    assert 1 <= len(replay) == len(replay.player.frames) <= MOST_FRAMES
    assert all(step.sentence.strip() and step.formula.strip() for step in replay)


def test_saving_and_loading_keep_every_answer(name, gives, tmp_path):
    fitted, X = replayed(name, gives).estimator, given(name, gives)[0]
    fitted.save(tmp_path / "model")
    loaded = pellucid.load(tmp_path / "model")
    assert type(loaded) is type(fitted)
    assert loaded.get_params() == fitted.get_params()
    for method in ("predict", "predict_proba"):
        if hasattr(fitted, method):
            np.testing.assert_array_equal(getattr(loaded, method)(X), getattr(fitted, method)(X))
    assert str(loaded.explain(X[:1])[0]) == str(fitted.explain(X[:1])[0])
    answers = pellucid.predict_table(tmp_path / "model", pl.DataFrame(X)).rows()["prediction"]
    assert list(map(str, answers)) == list(map(str, fitted.predict(X)))


def test_a_model_that_does_not_fit_its_columns_is_refused(name, gives, tmp_path):
    saved = replayed(name, gives).estimator._saved()
    preparation = saved.model.preparation
    names = replace(preparation.names, columns=(*preparation.names.columns, "more"))
    damaged = replace(saved.model, preparation=replace(preparation, names=names))
    write_model(tmp_path / "model", replace(saved, model=damaged))
    with pytest.raises(pellucid.InputError, match="damaged"):
        read_model(tmp_path / "model")


def test_pipelines_and_grid_searches_work(name, gives):
    (X, y), estimator = given(name, gives), fresh(name, gives)
    grid = {f"learn__{key}": [value, value] for key, value in islice(estimator.get_params().items(), 1)}
    pipeline = Pipeline([("pass", FunctionTransformer()), ("learn", estimator)])
    search = GridSearchCV(pipeline, grid, cv=KFold(2), error_score="raise").fit(X, y)
    assert np.isfinite(search.best_score_)
    np.testing.assert_array_equal(search.predict(X), replayed(name, gives).estimator.predict(X))


def test_the_command_runs_and_its_model_predicts(name, gives, tmp_path):
    X, y = generated(name, gives)
    table, page, model, rows = (tmp_path / file for file in ("t.csv", "t.html", "model", "rows.csv"))
    (X if gives == "clusters" else X.with_columns(y=y)).write_csv(table)
    case = ",".join(map(str, X.row(0)))
    result = json.loads(run("learn", name, table, "--json", "-o", page, "--model", model, f"--case={case}"))
    said = [each["prediction"] for each in result["predictions"]]
    assert result["steps"][0]["label"] == "Prepare"
    assert result["cases"][0]["prediction"] == pytest.approx(said[0])
    assert 0 < page.stat().st_size < 4_000_000
    run("predict", model, table, "--rows", rows, "-o", page)
    assert pl.read_csv(rows)["prediction"].to_list() == pytest.approx(said)
    assert pellucid.load(model).predict(X).tolist() == pytest.approx(said)
    testing = [] if gives == "clusters" else ["--folds", "3"]
    assert "Prediction:" in run("learn", name, table, f"--case={case}", *testing)


def test_the_command_takes_three_rows(name, gives, tmp_path):
    X, y = generated(name, gives, rows=3)
    y = y if gives == "number" else np.array(["yes", "no", "yes"])
    (X if gives == "clusters" else X.with_columns(y=y)).write_csv(tmp_path / "t.csv")
    result = CliRunner().invoke(main, ["learn", name, str(tmp_path / "t.csv")], catch_exceptions=False)
    assert result.exit_code == 0, result.output
