"""What holds for linear and logistic regression, networks and LOWESS alike."""

import json
import re
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from pellucid import LinearRegression, LogisticRegression, Lowess, MLPClassifier, MLPRegressor
from pellucid.cli import main
from pellucid.views.learners import view_of

NETWORK = {"hidden_layer_sizes": (10,), "max_iter": 40, "learning_rate_init": 0.03}
ESTIMATORS = [
    LinearRegression(),
    LogisticRegression(),
    Lowess(it=1),
    MLPClassifier(**NETWORK),
    MLPRegressor(**NETWORK),
]
VARIANTS = [
    LinearRegression(degree=3, solver="gd"),
    LogisticRegression(None),
    MLPClassifier(loss="squared_error", **NETWORK),
]


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.fixture(params=[(1, 2), (1, 3), (2, 2), (14, 3)], ids=str)
def table(request, estimator):
    (columns, classes), random = request.param, np.random.default_rng(0)
    X = random.normal(size=(150, columns))
    y = X[:, 0] + 2 * random.normal(size=150)
    return X, np.digitize(y, [-1, 1][: classes - 1]) if is_classifier(estimator) else y


@pytest.mark.parametrize("estimator", ESTIMATORS + VARIANTS, ids=lambda each: type(each).__name__)
def test_the_replay_is_the_fit_and_every_view_shows(estimator, table):
    replay, fitted = estimator.replay(*table), clone(estimator).fit(*table)
    assert_array_equal(replay.run.model.predict(table[0]), fitted.model_.predict(table[0]))
    assert all(step.sentence.endswith(".") and "=" in step.formula for step in replay)
    assert "=" in str(fitted.explain(table[0][:1])[0])
    lesson, model = fitted.lesson_, fitted.model_
    assert list(view_of(lesson.learner).result(lesson, model))
    assert json.dumps(view_of(lesson.learner).figures(lesson, model), allow_nan=False)
    model.check(table[0].shape[1])
    with pytest.raises(ValueError, match="fit"):
        model.check(table[0].shape[1] + 1)


@pytest.mark.parametrize(
    "estimator", [LinearRegression(degree=2), LogisticRegression(), MLPRegressor(**NETWORK)], ids=str
)
def test_contributions_add_up(estimator, table):
    model, new = clone(estimator).fit(*table), table[0][:5] + 0.5
    answers = model.decision_function(new) if is_classifier(model) else model.predict(new)
    for evidence, answer in zip(model.explain(new), answers, strict=True):
        if isinstance(model, MLPRegressor):
            assert_allclose(evidence.biases + evidence.contributions.sum(axis=0), answer)
        else:
            assert_allclose(evidence.baseline + evidence.contributions.sum(axis=-1), answer)


@pytest.mark.parametrize(
    ("name", "outputs"),
    [
        ("linear", ["103.106 −1.75129 −0.7586 0.002647 85.5931"] * 2),
        ("logistic", ["1.39511 −4.8367", "4.84654 −17.9783"]),
        ("network", ["4-6-3", "0.0032003 0.00313084 0.898486 0.87716 0.892561"]),
        ("lowess", ["0.391511"]),
    ],
)
def test_the_documented_commands_give_the_worked_answers(name, outputs, worked, tmp_path, monkeypatch):
    page = (worked.parents[1] / "docs" / "learners" / f"{name}.md").read_text("utf-8").replace("\\\n", "")
    monkeypatch.chdir(tmp_path)
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, {})
    commands = re.findall(r"^pellucid (.*)", page, re.MULTILINE)
    for command, numbers in zip(commands[: len(outputs)], outputs, strict=True):
        result = CliRunner().invoke(
            main, [word.replace("tests/worked", str(worked)) for word in shlex.split(command)]
        )
        assert result.exit_code == 0, result.output
        assert [number for number in numbers.split() if number not in result.stdout] == []
