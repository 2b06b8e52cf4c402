import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from sklearn import linear_model
from sklearn.datasets import load_breast_cancer, load_iris, make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss

from pellucid import LogisticRegression
from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.logistic_loss import Objective

pytestmark = pytest.mark.filterwarnings("error")


def generated(rows, columns, classes, seed=0):
    return make_classification(
        rows, columns, n_informative=4, n_redundant=0, n_classes=classes, flip_y=0.2, random_state=seed
    )


@pytest.mark.parametrize(
    ("key", "settings"), [("l2", {}), ("unpenalised", {"C": np.inf}), ("unpenalised", {"penalty": None})]
)
def test_the_worked_tumours(worked, expected, key, settings):
    X, y = np.hsplit(pd.read_csv(worked / "tumour.csv").to_numpy(), 2)
    model = LogisticRegression(**settings).fit(X, y[:, 0])
    found = {
        "coef": model.coef_[0, 0],
        "intercept": model.intercept_[0],
        "boundary": -model.intercept_[0] / model.coef_[0, 0],
        "p_at_2_09": model.predict_proba([[2.09]])[0, 1],
        "class_at_2_09": model.predict([[2.09]])[0],
        "train_correct": (model.predict(X) == y[:, 0]).sum(),
    }
    assert found == pytest.approx(expected["logistic_regression"][key], rel=1e-7)
    assert np.isnan(model.p_values_).all() == (key == "l2")


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("table", "tolerance"),
    [
        (load_iris(return_X_y=True), 1e-7),
        (load_breast_cancer(return_X_y=True), 1e-7),
        (generated(9000, 6, 3), 1e-3),
        (generated(400, 70, 3), 2e-3),
    ],
)
def test_the_optimum_is_that_of_scikit_learn(table, tolerance, intercept):
    twin = linear_model.LogisticRegression(
        alpha=2, fit_intercept=intercept, solver="newton-cholesky", tol=1e-11
    ).fit(*table)
    model = LogisticRegression(C=0.5, fit_intercept=intercept).fit(*table)
    assert_allclose(LogisticRegression(alpha=2, fit_intercept=intercept).fit(*table).coef_, model.coef_)
    assert_allclose(model.predict_proba(table[0]), twin.predict_proba(table[0]), atol=tolerance)
    assert_allclose(model.coef_, twin.coef_, atol=10 * tolerance)


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_inference_agrees_with_statsmodels_despite_a_repeated_column(classes):
    X, y = generated(300, 5, classes)
    X = X * [1, 100, 0.01, 1, 1] + 3
    model = LogisticRegression(penalty=None).fit(np.column_stack([X, X[:, 0]]), y)
    twin = sm.MNLogit(y, sm.add_constant(X)).fit(disp=0)
    ours = np.array([model.estimates_, model.standard_errors_, model.p_values_])
    assert_allclose(ours[..., :-1], [twin.params.T, twin.bse.T, twin.pvalues.T], rtol=1e-6)
    assert np.isnan(ours[..., -1]).all()


@pytest.mark.parametrize(
    "table",
    [
        ([[1], [2], [3], [4]], [0, 0, 1, 1]),
        ([[1], [2], [2], [3]], [0, 0, 1, 1]),
        ([[0]] * 50 + [[1]] * 2, [0, 1] * 25 + [1, 1]),
        load_iris(return_X_y=True),
        load_breast_cancer(return_X_y=True),
    ],
)
def test_separation_stops_the_fit_and_withholds_p_values(table):
    with pytest.warns(ConvergenceWarning, match="no finite fit exists"):
        model = LogisticRegression(penalty=None).fit(*table)
    assert model.separated_
    assert np.isnan(model.p_values_).all()
    assert np.isfinite(model.predict_proba(table[0])).all()


def test_a_penalty_makes_separated_classes_fit():
    model = LogisticRegression().fit([[1], [2], [3], [4]], [0, 0, 1, 1])
    assert_allclose(
        [model.coef_[0, 0], model.intercept_[0], model.predict_proba([[2.5]])[0, 1]],
        [0.9583, -2.3957, 0.5],
        atol=1e-4,
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_the_gradient_equals_finite_differences(classes):
    objective = Objective(Data(*generated(30, 4, classes), classes), 1.0, True)
    weights = np.random.default_rng(0).normal(size=(len(objective.truth), 5))
    differences = approx_fprime(weights.ravel(), lambda flat: objective.at(flat.reshape(weights.shape))[0])
    assert_allclose(objective.at(weights)[2].ravel(), differences, atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("shape", [(40, 300), (400, 60), (15_000, 6)])
@pytest.mark.parametrize("units", ["like", "mixed", "tiny", "offset"])
def test_any_shape_in_any_units_comes_near_the_optimum(shape, classes, units):
    X, y = generated(*shape, classes, seed=shape[1] + classes)
    if units == "mixed":
        X = X * 10 ** np.random.default_rng(classes).uniform(-2, 2, shape[1])
    twin = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(X, y)
    least = log_loss(y, twin.predict_proba(X), normalize=False) + (twin.coef_**2).sum() / 2
    given, C = {"tiny": (X * 1e-6, 1e12), "offset": (X + 1.7e9, 1)}.get(units, (X, 1))
    assert LogisticRegression(C=C).fit(given, y).model_.loss == pytest.approx(least, abs=1e-4 * len(X))
