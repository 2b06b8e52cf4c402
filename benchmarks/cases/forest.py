"""100 trees, from raw numbers to a model. Each `grow` returns the function that predicts."""

import subprocess
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from benchmarks.case import Case, Measured, Trial, Unavailable, faster
from benchmarks.checks import no_lower
from benchmarks.tables import SHAPES, Rows, auc, held_out, rows_of
from benchmarks.timing import timed
from pellucid.algorithms.forest.bags import Bagging, strata_of
from pellucid.algorithms.forest.binning import find_bins
from pellucid.algorithms.forest.evidence import average, equal_votes
from pellucid.algorithms.forest.fitting import batches_of
from pellucid.algorithms.forest.trees import Growth, Nursery, join
from pellucid.algorithms.targets import Targets

TREES = 100
BAG = 0.5  # of the rows, for each tree
LEAF = 5
OUR_SHARE = 0.6  # of the columns, for each split; by default a peer tries only their square root


def side(grow, table: str, trial: Trial, **options) -> Measured:
    grow = partial(grow, **options)
    rows = rows_of(table, trial)
    train, test = (rows.take(part) for part in held_out(rows.y, trial.seed))
    timing = timed(lambda: grow(train, trial.seed), lambda: grow(train.take(slice(500)), trial.seed))
    return timing.judged(lambda predict: auc(test.y, predict(test.X)))


def ours(rows: Rows, seed: int):
    """Like the peers, with a given leaf size and no out-of-bag scores."""
    targets, each_row = Targets.of_classes(rows.y, int(rows.y.max()) + 1), np.arange(len(rows.y))
    bins = find_bins(rows.X, rows.is_category, np.random.default_rng(seed))
    halves = Bagging(each_row, strata_of(targets, each_row), 2, False, (seed,))
    nursery = Nursery(bins.codes(rows.X), rows.is_category, targets, halves)
    growth = Growth(OUR_SHARE, LEAF, 2 * LEAF)
    forest = join([nursery.grow(trees, growth) for trees in batches_of(TREES, len(each_row))])

    def predict(X: np.ndarray) -> np.ndarray:
        leaves = forest.leaves(bins.codes(X))
        return average(forest, leaves, equal_votes(leaves))

    return predict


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
AS_GOOD = no_lower("AUC", slack=0.005)  # the test rows cannot tell closer scores apart


def cases(table: str, times: float, wide: bool) -> list[Case]:
    name, our_side = f"forest-{table.lower()}", partial(side, ours, table)
    usual = {peer: partial(PEERS[peer], table) for peer in PEERS}
    alike = {peer: partial(PEERS[peer], table, share=OUR_SHARE) for peer in QUICK_SPLITTERS}
    job = f"The same, with peers trying {OUR_SHARE:.0%} of the columns, as we do"
    return [
        Case(name, SHAPES[table], our_side, AS_GOOD, usual, faster(times)),
        *[Case(f"{name}-alike", job, our_side, AS_GOOD, alike, faster(times))] * wide,
    ]


CASES = [
    *cases("planted", 5, wide=True),
    *cases("Khan", 5, wide=True),
    *cases("adult", 2, wide=False),
    *cases("bank", 2, wide=False),
]
