"""Built-in tables, named example:NAME."""

import gzip
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl
lazy from sklearn.datasets import make_blobs, make_classification, make_moons

from pellucid.data.generated import noisy_sine
from pellucid.data.kinds.typer import type_cells
from pellucid.data.options import DEFAULTS, ReadOptions
from pellucid.data.table import Table
from pellucid.errors import InputError

_CLUSTERS_PER_CLASS = 10
_CLASS_SHARES = (0.8, 1 - 0.8)
_NUCLEUS = (
    "radius,texture,perimeter,area,smoothness,compactness,concavity,concave points,symmetry,fractal dimension"
)
_WINE = (
    "alcohol,malic acid,ash,alcalinity of ash,magnesium,total phenols,flavanoids,nonflavanoid phenols,"
    "proanthocyanins,color intensity,hue,od280/od315 of diluted wines,proline"
)
_NOTES = {
    "planted": "This table is generated: 20 groups are planted in 5 of its 500 columns, and the rest is noise.",
    "blobs": "This table is generated: three round groups of 200 points.",
    "moons": "This table is generated: two interlocking half circles.",
    "sine": "This table is generated: a sine wave with noise added.",
    "sentences": "These remarks are model-written and model-labelled, and say nothing of accuracy on real text.",
}


def load_example(name: str, options: ReadOptions = DEFAULTS) -> Table:
    if name not in EXAMPLES:
        raise InputError(
            f"There is no example:{name}. Choose from {', '.join('example:' + x for x in EXAMPLES)}."
        )
    cells = EXAMPLES[name]()
    target = cells.columns[-1]
    table = type_cells(cells, f"example:{name}", options)
    notes = (_NOTES[name], *table.notes) if name in _NOTES else table.notes
    return replace(table, target=target, notes=notes)


def planted(
    seed: int = 42, rows: int = 10_000, columns: int = 500
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Standardised columns of which 5 matter, a 0/1 outcome with 5% noise, and each row's true cluster."""
    X, y = make_classification(
        n_samples=rows,
        n_features=columns,
        n_informative=5,
        n_redundant=0,
        n_clusters_per_class=_CLUSTERS_PER_CLASS,
        weights=list(_CLASS_SHARES),
        flip_y=0.05,
        class_sep=3.5,
        shuffle=False,
        random_state=seed,
    )
    # Unshuffled, the clusters follow one another, with the sizes that the generator deals out.
    clusters = np.arange(2 * _CLUSTERS_PER_CLASS)
    sizes = np.array([int(rows * _CLASS_SHARES[cluster % 2] / _CLUSTERS_PER_CLASS) for cluster in clusters])
    sizes += np.bincount(np.arange(rows - sizes.sum()) % len(clusters), minlength=len(clusters))
    random = np.random.default_rng(seed)
    order = random.permutation(rows)
    X = X[np.ix_(order, random.permutation(columns))]
    X -= X.mean(axis=0)
    X /= X.std(axis=0)
    return X, y[order], np.repeat(clusters, sizes)[order]


def _shipped_lines(file: str) -> list[str]:
    """A data file of scikit-learn's, found without importing it, which takes a second."""
    package = find_spec("sklearn")
    if package is None or package.origin is None:
        raise InputError("The examples are read from scikit-learn, which is not installed. Install it.")
    data = (Path(package.origin).parent / "datasets" / "data" / file).read_bytes()
    return (gzip.decompress(data) if file.endswith(".gz") else data).decode().splitlines()


def _frame(rows: list[list[str]], names: list[str]) -> pl.DataFrame:
    return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")


def _with_named_classes(file: str, names: list[str]) -> pl.DataFrame:
    (_, _, *classes), *rows = (line.split(",") for line in _shipped_lines(file))
    return _frame([[*row[:-1], classes[int(row[-1])]] for row in rows], names)


def _breast_cancer() -> pl.DataFrame:
    names = [form.format(x) for form in ("mean {}", "{} error", "worst {}") for x in _NUCLEUS.split(",")]
    return _with_named_classes("breast_cancer.csv", [*names, "diagnosis"])


def _iris() -> pl.DataFrame:
    names = [f"{part} {size} (cm)" for part in ("sepal", "petal") for size in ("length", "width")]
    return _with_named_classes("iris.csv", [*names, "species"])


def _wine() -> pl.DataFrame:
    return _with_named_classes("wine_data.csv", [*_WINE.split(","), "cultivar"])


def _digits() -> pl.DataFrame:
    names = [f"pixel_{row}_{column}" for row in range(8) for column in range(8)]
    rows = (line.split(",") for line in _shipped_lines("digits.csv.gz"))
    return _frame([[*row[:-1], f"digit {row[-1]}"] for row in rows], [*names, "digit"])


def _diabetes() -> pl.DataFrame:
    pairs = zip(
        _shipped_lines("diabetes_data_raw.csv.gz"), _shipped_lines("diabetes_target.csv.gz"), strict=True
    )
    names = ["age", "sex", "bmi", "bp", "s1", "s2", "s3", "s4", "s5", "s6", "progression"]
    return _frame([[*row.split(), f"{float(outcome):g}"] for row, outcome in pairs], names)


def _own_file(name: str) -> pl.DataFrame:
    return pl.read_csv(
        (Path(__file__).with_name("example_tables") / f"{name}.csv").read_bytes(), infer_schema=False
    )


def _points(X: np.ndarray, groups: np.ndarray) -> pl.DataFrame:
    return pl.DataFrame({"x": X[:, 0], "y": X[:, 1], "group": np.array(["A", "B", "C"])[groups]})


def _blobs() -> pl.DataFrame:
    return _points(*make_blobs(n_samples=600, centers=3, cluster_std=2, random_state=10))


def _moons() -> pl.DataFrame:
    return _points(*make_moons(n_samples=400, noise=0.07, random_state=0))


def _sine() -> pl.DataFrame:
    X, y = noisy_sine()
    return pl.DataFrame({"x": X[:, 0], "y": y})


def _planted() -> pl.DataFrame:
    X, y, _ = planted()
    names = [f"x{number}" for number in range(1, X.shape[1] + 1)]
    return pl.from_numpy(X, names, orient="row").with_columns(outcome=pl.Series(np.where(y, "yes", "no")))


# The last column of each is its target.
EXAMPLES: dict[str, Callable[[], pl.DataFrame]] = {
    "blobs": _blobs,
    "breast-cancer": _breast_cancer,
    "diabetes": _diabetes,
    "digits": _digits,
    "enjoysport": partial(_own_file, "enjoysport"),
    "iris": _iris,
    "moons": _moons,
    "planted": _planted,
    "sentences": partial(_own_file, "sentences"),
    "sine": _sine,
    "tennis": partial(_own_file, "tennis"),
    "walk": partial(_own_file, "walk"),
    "wine": _wine,
}
