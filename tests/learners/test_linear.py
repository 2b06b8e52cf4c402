import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import linear_model

from pellucid import InputError, LinearRegression


def test_the_worked_line(worked, expected):
    table, right = pd.read_csv(worked / "speed.csv"), expected["linear_regression"]
    model = LinearRegression().fit(table[["age"]], table.speed)
    found = {
        "slope": model.coef_[0],
        "intercept": model.intercept_,
        "r": model.r_,
        "r2": model.r2_,
        "p": model.p_values_[1],
        "intercept_se": model.standard_errors_[0],
        "slope_se": model.standard_errors_[1],
        "predict_at_10": model.predict(pd.DataFrame({"age": [10]}))[0],
    }
    assert found == pytest.approx(right, rel=1e-7)


@pytest.mark.parametrize("own_powers", [False, True])
@pytest.mark.parametrize(
    ("name", "degree", "digits"),
    [("Norris", 1, 8), ("Pontius", 2, 8), ("Longley", 1, 8), ("Wampler1", 5, 8), ("Filip", 10, 6)],
)
def test_certified_coefficients(real_data, name, degree, digits, own_powers):
    lines = (real_data / "numeric" / f"{name}.dat").read_text().splitlines()
    table = np.loadtxt(lines[60:])
    certified = np.array([line.split()[1:] for line in lines[30:50] if line.strip().startswith("B")], float)
    X = table[:, 1:] ** np.arange(1, degree + 1) if own_powers else table[:, 1:]
    model = LinearRegression(degree=1 if own_powers else degree).fit(X, table[:, 0])
    assert_allclose([model.intercept_, *model.coef_], certified[:, 0], rtol=10.0**-digits)
    assert_allclose(np.nan_to_num(model.standard_errors_), certified[:, 1], rtol=10.0**-digits)


@pytest.mark.parametrize("solver", ["qr", "gd"])
@pytest.mark.parametrize("seed", range(6))
def test_inference_agrees_with_statsmodels(seed, solver):
    random, intercept, degree = np.random.default_rng(seed), bool(seed % 2), 1 + seed % 3
    X, y = random.normal(2, [1, 10], (40, 2)), random.normal(size=40)
    model = LinearRegression(fit_intercept=intercept, degree=degree, solver=solver).fit(X, y)
    powers = (X[:, :, None] ** np.arange(1, degree + 1)).reshape(40, -1)
    twin = sm.OLS(y, sm.add_constant(powers) if intercept else powers).fit()
    ours = np.array([model.estimates_, model.standard_errors_, model.p_values_])[:, 1 - intercept :]
    assert_allclose(ours, [twin.params, twin.bse, twin.pvalues], rtol=1e-7)
    assert_allclose(model.predict(X), twin.fittedvalues, atol=1e-9)
    assert model.r2_ == pytest.approx(twin.rsquared)


def test_redundant_columns_share_the_weight_and_are_tested_against_a_baseline():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(2, 60))
    X = np.column_stack([x, np.eye(3)[random.integers(3, size=60)], 2 * x, np.full(60, 0.1)])
    model = LinearRegression().fit(X, y)
    assert_allclose(model.coef_, linear_model.LinearRegression().fit(X, y).coef_, atol=1e-10)
    assert_allclose(model.p_values_, [*sm.OLS(y, sm.add_constant(X[:, :3])).fit().pvalues, *[np.nan] * 3])
    assert "Redundant" in str(model.replay(X, y))


def test_more_columns_than_rows_give_the_smallest_fit_and_no_p_values():
    random = np.random.default_rng(0)
    X, y = random.normal(5, 1, size=(8, 30)), random.normal(size=8)
    model = LinearRegression().fit(X, y)
    assert_allclose(model.coef_, linear_model.LinearRegression().fit(X, y).coef_, atol=1e-10)
    assert np.isnan(model.p_values_).all()


def test_columns_are_matched_by_name():
    model = LinearRegression().fit(pd.DataFrame({"a": [0, 1, 0, 1], "b": [0, 0, 1, 1]}), [0, 10, 1, 11])
    assert model.predict(pd.DataFrame({"b": [3], "a": [2]})) == pytest.approx([23])


def test_each_step_is_the_best_fit_on_the_terms_so_far():
    random = np.random.default_rng(1)
    X, y = random.normal(size=(30, 4)), random.normal(size=30)
    for count, step in enumerate(LinearRegression().replay(X, y)):
        twin = sm.OLS(y, np.column_stack([np.ones(30), X[:, :count]])).fit()
        assert_allclose([*step.weights[: count + 1], step.loss], [*twin.params, twin.ssr / 30])


def test_powers_beyond_floating_point_are_refused():
    with pytest.raises(InputError, match="lower degree"):
        LinearRegression(degree=3).fit([[1e200], [2e200], [4e200]], [1, 2, 4])


def test_a_diverging_descent_is_refused():
    with pytest.raises(InputError, match="learning_rate"):
        LinearRegression(solver="gd", learning_rate=5).fit([[0], [1], [2]], [1, 2, 4])
