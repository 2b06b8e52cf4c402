import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import neural_network
from sklearn.datasets import load_iris

import pellucid
from pellucid.algorithms.learners import Data, network

IRIS = load_iris(return_X_y=True)


@pytest.fixture
def textbook(worked, expected):
    table, start = np.loadtxt(worked / "scores.csv", delimiter=",", skiprows=1), expected["backprop"]["start"]
    model = pellucid.MLPRegressor(
        (3,), "logistic", solver="sgd", momentum=0, alpha=0, learning_rate_init=0.1, tol=0,
        out_activation="logistic",
        reduction="sum", coefs_init=[start["W1"], start["W2"]], intercepts_init=[start["b1"], start["b2"]],
    )  # fmt: skip
    return model, table[:, :2] / table[:, :2].max(axis=0), table[:, 2] / 100


def flat(named):
    return np.concatenate([np.ravel(named[key]) for key in ("W1", "b1", "W2", "b2")])


def test_one_worked_step_moves_weights_and_biases(textbook, expected):
    (model, X, y), right = textbook, expected["backprop"]
    replay = model.set_params(max_iter=2).replay(X, y)
    assert_allclose(replay[1].parameters, flat(right["after_one_step"]), rtol=1e-7)
    assert_allclose((replay[0].parameters - replay[1].parameters) / 0.1, flat(right["gradient"]), rtol=1e-7)
    assert_allclose(replay.estimator.loss_curve_, [right["loss"], right["loss_after_one_step"]], rtol=1e-7)
    assert_allclose(
        replay.run.model._replace(parameters=replay[0].parameters).predict(X)[:, 0], right["output"]
    )


def test_seven_thousand_worked_steps(textbook, expected):
    (model, X, y), right = textbook, expected["backprop"]
    outputs = model.set_params(max_iter=7000).fit(X, y).predict(X)
    assert_allclose(outputs, right["output_after_7000"], rtol=1e-7)
    assert ((outputs - y) ** 2).sum() / 2 == pytest.approx(right["loss_after_7000"])
    assert not np.allclose(outputs, right["wrong_frozen_biases_output_after_7000"])


@pytest.mark.parametrize("activation", ["identity", "relu", "tanh", "logistic"])
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(
    "extra", [{}, {"loss": "squared_error", "out_activation": "logistic", "reduction": "sum"}]
)
def test_the_gradient_equals_finite_differences(activation, classes, extra):
    random = np.random.default_rng(classes)
    X, y = random.normal(size=(9, 3)), np.arange(9) % classes if classes else random.random(9)
    settings = network.Settings((4, 3), activation, alpha=0.3, **extra)
    start = next(network.steps(Data(X, y, classes), settings))

    def measured(parameters):
        trainer = network.Trainer(start.design, settings, parameters)
        return trainer.measure(X, start.design.targets(y)), trainer.gradient

    nudges = np.eye(len(start.parameters)) * 1e-6
    differences = [
        (measured(start.parameters + each)[0] - measured(start.parameters - each)[0]) / 2e-6
        for each in nudges
    ]
    assert_allclose(measured(start.parameters)[1], differences, atol=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "y"),
    [("MLPClassifier", IRIS[1]), ("MLPClassifier", IRIS[1] == 1), ("MLPRegressor", IRIS[1] * 1.5)],
)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"activation": "tanh", "batch_size": 32, "tol": 0.02},
        {"solver": "sgd", "alpha": 1.0},
        {
            "solver": "sgd",
            "learning_rate": "invscaling",
            "nesterovs_momentum": False,
            "shuffle": False,
            "batch_size": 64,
        },
        {
            "solver": "sgd",
            "learning_rate": "adaptive",
            "momentum": 0,
            "tol": 0.1,
            "n_iter_no_change": 2,
            "activation": "logistic",
        },
    ],
)
def test_the_same_seed_gives_the_network_of_scikit_learn(name, y, settings):
    ours, twin = (
        getattr(home, name)(hidden_layer_sizes=(6, 5), max_iter=30, random_state=3, **settings).fit(
            IRIS[0], y
        )
        for home in (pellucid, neural_network)
    )
    assert_allclose(ours.loss_curve_, twin.loss_curve_, rtol=1e-7)
    for mine, theirs in zip(ours.coefs_ + ours.intercepts_, twin.coefs_ + twin.intercepts_, strict=True):
        assert_allclose(mine, theirs, atol=1e-7)


def test_early_stopping_returns_to_the_best_epoch():
    replay = pellucid.MLPClassifier((8,), early_stopping=True, learning_rate_init=0.05).replay(*IRIS)
    assert replay[-1].epoch < replay[-2].epoch == replay.estimator.n_iter_ < 200
    assert_allclose(replay.estimator.model_.parameters, replay[replay[-1].epoch].parameters)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"coefs_init": [[[1.0]]]}, "4 × 100, 100 × 1"),
        ({"solver": "lbfgs"}, "adam, sgd"),
        ({"hidden_layer_sizes": (0,)}, "at least 1"),
        ({"out_activation": "logistic"}, "between 0 and 1"),
        ({"solver": "sgd", "learning_rate_init": 1e3, "activation": "identity"}, "without limit"),
    ],
)
def test_bad_settings_are_refused_with_a_remedy(settings, message):
    with pytest.raises(pellucid.InputError, match=message):
        pellucid.MLPRegressor(**settings).fit(*IRIS)
