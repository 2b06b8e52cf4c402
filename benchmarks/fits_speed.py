"""Linear and logistic regression, networks and LOWESS beside their twins, on generated data.

    python benchmarks/fits_speed.py [--long]

Needs the `benchmarks` extra. `--long` adds LOWESS on 100,000 points with no interpolation, which takes minutes.
"""

import sys

from timing import call_time, report

SETUP = """
import warnings, numpy as np, pellucid, statsmodels.api as sm
from sklearn import datasets, linear_model, neural_network
warnings.simplefilter("ignore")
shape = dict(n_informative=10, n_redundant=0, n_classes=3, flip_y=0.3)
X, three = datasets.make_classification({rows}, 20, **shape, random_state=0)
two, x = three == 0, X[:, :1].copy()
y = X @ np.arange(20) / 50 + np.sin(x[:, 0]) + np.random.default_rng(0).normal(size={rows})
"""
# Redundant columns, and a target that they all but settle, rule out the quickest factorisation.
AWKWARD = """
import numpy as np, pellucid
from sklearn import datasets, linear_model
X, two = datasets.make_classification({}, {}, random_state=0)
y = X @ np.arange(X.shape[1]) + np.random.default_rng(0).normal(size=len(X))
"""


def awkward_shapes():
    for shape in ((100_000, 4), (100_000, 50), (150, 50), (83, 2300)):
        setup, repeats = AWKWARD.format(*shape), 21 if shape[0] < 1000 else 3
        for fit in ("LinearRegression().fit(X, y)", "LogisticRegression().fit(X, two)"):
            times = (call_time(setup, f"{home}.{fit}", repeats) for home in ("pellucid", "linear_model"))
            report(f"{fit}, {shape[0]:,} × {shape[1]:,}", *times)


def cases(rows):
    """Each job's name, our estimator, the arguments of its fit, and the twin's call."""
    network = f"(max_iter={200 if rows < 1000 else 3}, random_state=0)"
    for job, home, estimator, given in (
        ("Linear", "linear_model", "LinearRegression()", "X, y"),
        ("Logistic, 2 classes", "linear_model", "LogisticRegression()", "X, two"),
        ("Logistic, 3 classes", "linear_model", "LogisticRegression()", "X, three"),
        ("Network, classes", "neural_network", f"MLPClassifier{network}", "X, three"),
        ("Network, number", "neural_network", f"MLPRegressor{network}", "X, y"),
    ):
        yield job, estimator, given, f"{home}.{estimator}.fit({given})"
    logit = "sm.Logit(two, sm.add_constant(X)).fit(disp=0).pvalues"
    yield "Logistic with p-values", "LogisticRegression(penalty=None)", "X, two", logit
    yield lowess(0 if rows < 1000 else 0.2)


def lowess(delta):
    twin = f"sm.nonparametric.lowess(y, x[:, 0], delta={delta})"
    return f"LOWESS, delta {delta}", f"Lowess(delta={delta})", "x, y", twin


def compare(rows, job, estimator, given, twin, repeats):
    setup = SETUP.format(rows=rows)
    ours = call_time(setup, f"pellucid.{estimator}.fit({given})", repeats)
    report(f"{job}, {rows:,} rows", ours, call_time(setup, twin, repeats))
    replay = call_time(setup, f"pellucid.{estimator}.replay({given})", repeats)
    print(f"  recording the replay: {replay / ours:.2f} times the fit")


if __name__ == "__main__":
    for rows, repeats in ((150, 21), (100_000, 3)):
        for case in cases(rows):
            compare(rows, *case, repeats)
    awkward_shapes()
    for rows in (10_000, 100_000)[: 1 + ("--long" in sys.argv)]:
        compare(rows, *lowess(0), 1)
