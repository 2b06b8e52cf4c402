"""100 trees, from raw numbers to a model. Each `grow` returns the function that predicts."""

import subprocess
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from benchmarks.case import Case, Measured, Trial, Unavailable, faster
from benchmarks.checks import no_lower
from benchmarks.tables import SHAPES, Rows, auc, held_out, rows_of
from benchmarks.timing import timed

TREES = 100
BAG = 0.5  # of the rows, for a peer's tree; ours never takes fewer
LEAF = 5
OUR_SHARE = 0.6  # of the columns, for each split; by default a peer tries only their square root


def side(grow, table: str, trial: Trial, **options) -> Measured:
    grow = partial(grow, **options)
    rows = rows_of(table, trial)
    train, test = (rows.take(part) for part in held_out(rows.y, trial.seed))
    timing = timed(lambda: grow(train, trial.seed), lambda: grow(train.take(slice(500)), trial.seed))
    return timing.judged(lambda predict: auc(test.y, predict(test.X)))


def ours(rows: Rows, seed: int):
    from pellucid.algorithms.targets import Targets
    from pellucid.analysis.predictor import Training, fit_predictor
    from pellucid.analysis.settings import MapSettings

    targets = Targets.of_classes(rows.y, int(rows.y.max()) + 1)
    bins, training = Training.of(rows.X, rows.is_category, targets, None, seed)
    predictor, _ = fit_predictor(training, MapSettings(trees=TREES, seed=seed), None)
    return lambda X: predictor.predict(bins.codes(X), np.full(len(X), -1))


def scikit(kind: str, rows: Rows, seed: int, share: float | None = None):
    forest = getattr(import_module("sklearn.ensemble"), f"{kind}Classifier")
    options = {
        "min_samples_leaf": LEAF,
        "max_features": share or "sqrt",
        "bootstrap": True,
        "max_samples": BAG,
    }
    model = forest(TREES, **options, random_state=seed, n_jobs=1)
    return model.fit(rows.X.astype(np.float32), rows.y).predict_proba


def lightgbm(rows: Rows, seed: int, share: float | None = None):
    import lightgbm

    classes = int(rows.y.max()) + 1
    options = {
        "boosting": "rf",
        "objective": "binary" if classes == 2 else "multiclass",
        "num_class": 1 if classes == 2 else classes,
        "bagging_freq": 1,
        "bagging_fraction": BAG,
        "feature_fraction_bynode": share or rows.X.shape[1] ** -0.5,
        "min_data_in_leaf": LEAF,
        "num_leaves": 127,
        "max_bin": 63,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": seed,
        "verbose": -1,
    }
    table = lightgbm.Dataset(rows.X, rows.y, categorical_feature=np.flatnonzero(rows.is_category).tolist())
    return lightgbm.train(
        options, table, TREES // options["num_class"]
    ).predict  # a round is a tree per class


def apart(peer: str, table: str, trial: Trial, share: float = 0) -> Measured:
    """A peer with no build for this Python, to which uv gives an environment of its own."""
    from uv import find_uv_bin

    rows, passed = rows_of(table, trial), trial.folder / "apart.npz"
    train, test = (rows.take(part) for part in held_out(rows.y, trial.seed))
    settings = {"peer": peer, "trees": TREES, "leaf": LEAF, "bag": BAG, "share": share, "seed": trial.seed}
    np.savez(passed, X=train.X, y=train.y, new=test.X, **settings)
    script = Path(__file__).with_name("forest_apart.py")
    if subprocess.call([find_uv_bin(), "run", "--quiet", "--script", script, passed]):
        raise Unavailable(f"no {peer}")
    with np.load(passed) as answer:
        return Measured(float(answer["seconds"]), auc(test.y, answer["chances"]))


PEERS = {
    "scikit-learn's extra trees": partial(side, partial(scikit, "ExtraTrees")),
    "scikit-learn's random forest": partial(side, partial(scikit, "RandomForest")),
    "Intel's extra trees": partial(apart, "ExtraTrees"),
    "Intel's random forest": partial(apart, "RandomForest"),
    "LightGBM": partial(side, lightgbm),
    "YDF": partial(apart, "YDF"),
}
# With that many columns, the exact searches for a best split take minutes.
QUICK_SPLITTERS = ("scikit-learn's extra trees", "Intel's extra trees", "LightGBM")
CASES = [
    Case(
        f"forest-{table.lower()}",
        SHAPES[table],
        partial(side, ours, table),
        no_lower("AUC"),
        {name: partial(peer, table) for name, peer in PEERS.items()},
        faster(times),
    )
    for table, times in (("planted", 5), ("Khan", 5), ("adult", 2), ("bank", 2))
]
CASES.insert(
    1,
    replace(
        CASES[0],
        name="forest-planted-alike",
        job=f"The same, with peers trying {OUR_SHARE:.0%} of the columns, as we do",
        peers={name: partial(PEERS[name], "planted", share=OUR_SHARE) for name in QUICK_SPLITTERS},
    ),
)
