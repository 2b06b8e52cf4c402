import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from statsmodels.nonparametric.smoothers_lowess import lowess

from pellucid import Lowess


@pytest.mark.parametrize("passes", [0, 2, 3])
def test_the_worked_sine(expected, passes):
    x, right = np.linspace(0, 2 * np.pi, 100), expected["lowess"]
    fitted = (
        Lowess(0.25, passes).fit(x[:, None], np.sin(x) + 0.3 * np.random.RandomState(0).randn(100)).fitted_
    )
    assert_allclose(fitted[right["indices"]], right[f"robust_passes_{passes}"]["fit"], rtol=1e-7)
    assert np.sqrt(((fitted - np.sin(x)) ** 2).mean()) == pytest.approx(
        right[f"robust_passes_{passes}"]["rmse_to_sin"]
    )
    assert not np.allclose(fitted[right["indices"]], right["wrong_window_26_passes_2"])


@pytest.mark.parametrize(
    ("name", "column", "settings"),
    [
        ("simple", "out", {}),
        ("iter", "out_0", {"it": 0}),
        ("iter", "out_3", {}),
        ("frac", "out_2_3", {}),
        ("frac", "out_1_5", {"frac": 0.2}),
        ("delta", "out_0", {"frac": 0.1}),
        ("delta", "out_Rdef", {"frac": 0.1, "delta": 0.552}),
        ("delta", "out_1", {"frac": 0.1, "delta": 1}),
    ],
)
def test_the_outputs_of_r(real_data, name, column, settings):
    table = pd.read_csv(real_data / "numeric" / f"test_lowess_{name}.csv")
    assert_allclose(
        Lowess(**settings).fit(table[["x"]], table.y).predict(table[["x"]]), table[column], rtol=0, atol=5e-8
    )


@pytest.mark.parametrize("seed", range(8))
def test_old_and_new_points_agree_with_statsmodels(seed):
    random, frac = np.random.default_rng(seed), (seed + 1) / 8
    x, new = random.normal(size=120), random.uniform(-2.5, 2.5, 20)
    y = np.sin(3 * x) + 0.3 * random.standard_t(4, 120)
    model = Lowess(frac, seed % 4).fit(x[:, None], y)
    assert_allclose(model.fitted_, lowess(y, x, frac, seed % 4, return_sorted=False), atol=1e-9)
    assert_allclose(model.predict(new[:, None]), lowess(y, x, frac, seed % 4, xvals=new), atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_tied_x_gives_each_group_its_mean_in_any_order(seed):
    order = np.random.default_rng(seed).permutation(8)
    model = Lowess(0.5).fit(np.repeat([1, 2], 4)[order, None], np.array([1, 2, 3, 4, 11, 12, 13, 14])[order])
    assert_allclose(model.predict([[1], [2], [1.5], [0]]), [2.5, 12.5, 7.5, 2.5])


@pytest.mark.parametrize("frac", [0.01, 0.5, 1])
def test_zero_residuals_return_the_line(frac):
    x = np.arange(12.0)
    assert_allclose(Lowess(frac).fit(x[:, None], 3 * x + 1).fitted_, 3 * x + 1, atol=1e-9)


def test_several_columns_recover_a_plane():
    X, new = np.random.default_rng(0).normal(size=(2, 40, 3))
    assert_allclose(Lowess().fit(X, X @ [1, 2, 3]).predict(new), new @ [1, 2, 3], atol=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_the_window_adds_up_to_the_prediction_with_ties_and_outliers(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(3 + seed, size=(30, 1)), random.standard_cauchy(30)
    model = Lowess(random.uniform(0.05, 1), delta=seed % 3).fit(X, y)
    new = np.arange(-2, 5 + seed, 0.5)[:, None]
    assert_allclose(
        [each.shares @ y[each.rows] for each in model.explain(new)], model.predict(new), rtol=1e-6, atol=1e-6
    )
