"""Regressions, the network and LOWESS."""

from functools import partial

import numpy as np

from benchmarks.case import LEVEL, NO_TARGET, Case, Measured, Trial, faster
from benchmarks.checks import no_higher, no_lower, same
from benchmarks.tables import rows_of
from benchmarks.timing import timed
from benchmarks.twins import fitting, score

FRACTION, PASSES = 2 / 3, 3


def classes(rows: int, columns: int, trial: Trial):
    from sklearn.datasets import make_classification

    return make_classification(
        trial.scaled(rows), columns, n_informative=10, flip_y=0.2, random_state=trial.seed
    )


def numbers(rows: int, columns: int, trial: Trial):
    from sklearn.datasets import make_regression

    return make_regression(trial.scaled(rows), columns, noise=100, random_state=trial.seed)


def standardised(table: str, trial: Trial):
    X, y, _ = rows_of(table, trial)
    return (X - X.mean(axis=0)) / X.std(axis=0), y


def log_loss(model, X, y) -> float:
    return -np.log(model.predict_proba(X)[np.arange(len(y)), y]).mean()


def penalised_loss(model, X, y) -> float:
    """What both sides minimise."""
    return log_loss(model, X, y) + (model.coef_**2).sum() / (2 * len(y))


def linear(size: str, rows: int, columns: int) -> Case:
    data = partial(numbers, rows, columns)
    return Case(
        f"linear-{size}",
        f"Linear regression, {rows:,} × {columns}",
        fitting("pellucid:LinearRegression", data, score),
        no_lower("R²", slack=1e-9),
        {"scikit-learn": fitting("sklearn.linear_model:LinearRegression", data, score)},
        NO_TARGET,
    )


def logistic(size: str, shape: str, data, target, solvers=("lbfgs", "newton-cholesky")) -> Case:
    scikit = partial(fitting, "sklearn.linear_model:LogisticRegression", data, penalised_loss)
    return Case(
        f"logistic-{size}",
        f"Logistic regression, {shape}",
        fitting("pellucid:LogisticRegression", data, penalised_loss),
        no_higher("loss", share=1e-3),
        {f"scikit-learn's {solver}": scikit(solver=solver) for solver in solvers},
        target,
    )


def network(size: str, rows: int, epochs: int) -> Case:
    data, options = partial(classes, rows, 20), {"max_iter": epochs, "n_iter_no_change": epochs}
    return Case(
        f"network-{size}",
        f"Network of 100 units, {epochs} epochs, {rows:,} × 20",
        fitting("pellucid:MLPClassifier", data, log_loss, **options),
        no_higher("loss", share=0.05),
        {"scikit-learn": fitting("sklearn.neural_network:MLPClassifier", data, log_loss, **options)},
        faster(2),
    )


def wave(rows: int, trial: Trial):
    rng = trial.rng()
    x = np.sort(rng.uniform(0, 10, trial.scaled(rows)))
    return x[:, None], np.sin(x) + 0.3 * rng.standard_t(3, len(x))


def curve(model, X, y) -> np.ndarray:
    return model.fitted_


def statsmodels(data, trial: Trial) -> Measured:
    from statsmodels.nonparametric.smoothers_lowess import lowess

    X, y = data(trial)
    smooth = partial(lowess, frac=FRACTION, it=PASSES, delta=0, is_sorted=True, return_sorted=False)
    return timed(lambda: smooth(y, X[:, 0]), lambda: smooth(y[:100], X[:100, 0])).judged()


def fastlowess(data, trial: Trial) -> Measured:
    from fastlowess import Lowess

    X, y = data(trial)
    # By default it pads the ends and scales the residuals in its own way, which is another curve.
    classic = {"boundary_policy": "noboundary", "scaling_method": "mar"}
    model = Lowess(FRACTION, iterations=PASSES, delta=0, parallel=False, **classic)
    return timed(lambda: model.fit(X[:, 0], y)).judged(lambda result: np.array(result.y))


def lowess(size: str, rows: int, target) -> Case:
    data = partial(wave, rows)
    return Case(
        f"lowess-{size}",
        f"LOWESS, {rows:,} points, no interpolation",
        fitting("pellucid:Lowess", data, curve, frac=FRACTION, it=PASSES, delta=0),
        same("curve", tolerance=1e-4),
        {"statsmodels": partial(statsmodels, data), "fastlowess": partial(fastlowess, data)},
        target,
    )


CASES = [
    linear("small", 150, 20),
    linear("large", 100_000, 20),
    logistic("small", "150 × 20", partial(classes, 150, 20), faster(2)),
    logistic("large", "100,000 × 20", partial(classes, 100_000, 20), faster(2)),
    logistic("adult", "adult", partial(standardised, "adult"), faster(2)),
    logistic("wide", "100,000 × 50, bound by BLAS", partial(classes, 100_000, 50), LEVEL),
    logistic("khan", "Khan, bound by BLAS", partial(standardised, "Khan"), LEVEL, ["lbfgs"]),
    network("small", 150, 200),
    network("large", 100_000, 3),
    lowess("small", 150, NO_TARGET),
    lowess("large", 10_000, faster(10)),
]
