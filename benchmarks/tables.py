"""The tables that are mapped, as the same numbers for every side."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import pellucid
from benchmarks.case import Trial, real
from pellucid.data.examples import planted

REAL = {
    "Heart": ("Heart.csv", "AHD"),
    "Titanic": ("titanic.csv", "Survived"),
    "Telco": ("Telco-Customer-Churn.csv", "Churn"),
    "adult": ("adult.data.gz", "c15"),
    "bank": ("bank-full.csv.gz", "y"),
    "red wine": ("winequality-red.csv", "quality"),
    "Khan": ("khan.csv.gz", "tumour"),
}
SHAPES = {
    "planted": "planted 10,000 × 500",
    "Khan": "Khan, 83 × 2,308",
    "Telco": "Telco, 7,043 × 19",
    "adult": "adult, 32,561 × 14",
    "bank": "bank, 45,211 × 16",
}


class Rows(NamedTuple):
    X: np.ndarray  # a category is its level's number
    y: np.ndarray
    is_category: np.ndarray

    def take(self, rows: np.ndarray) -> Rows:
        return Rows(self.X[rows], self.y[rows], self.is_category)


def real_table(name: str) -> tuple[Path, str]:
    file, target = REAL[name]
    return real(f"tables/{file}"), target


def real_frame(name: str, trial: Trial) -> tuple[pl.DataFrame, np.ndarray]:
    """Without its ids, and with no missing number, which not every peer takes."""
    path, target = real_table(name)
    table = pellucid.read_table(path)
    table = table.sample(trial.scaled(table.height), shuffle=True, seed=trial.seed)
    X = table.drop(target, "customerID", strict=False).with_columns(pl.selectors.numeric().fill_null(0))
    return X, np.unique(table[target], return_inverse=True)[1]


def as_numbers(frame: pl.DataFrame, y: np.ndarray) -> Rows:
    is_category = np.array([not kind.is_numeric() for kind in frame.dtypes])
    codes = (~pl.selectors.numeric()).cast(pl.String).rank("dense").fill_null(0)
    return Rows(frame.with_columns(codes).to_numpy(order="c").astype(float), y, is_category)


def rows_of(name: str, trial: Trial) -> Rows:
    if name in REAL:
        return as_numbers(*real_frame(name, trial))

    X, y, _ = planted(trial.seed, trial.scaled(10_000))
    return Rows(X, y, np.zeros(X.shape[1], bool))


def held_out(y: np.ndarray, seed: int) -> list[np.ndarray]:
    """The rows to train on, and the 30% to test on."""
    from sklearn.model_selection import train_test_split

    return train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)


def auc(y: np.ndarray, probabilities: np.ndarray) -> float:
    """With many classes, the mean of each against the rest."""
    from sklearn.metrics import roc_auc_score

    columns = np.reshape(probabilities, (len(y), -1))
    if columns.shape[1] <= 2:
        return roc_auc_score(y, columns[:, -1])
    return np.mean([roc_auc_score(y == label, column) for label, column in enumerate(columns.T)])


def recovery(groups: np.ndarray, found: np.ndarray) -> float:
    """The adjusted Rand index, with each row that was left without a group as a group of its own."""
    from sklearn.metrics import adjusted_rand_score

    return adjusted_rand_score(groups, np.where(found < 0, -1 - np.arange(len(found)), found))


def file_of(name: str, trial: Trial) -> tuple[Path, str]:
    """A table's file and its outcome column."""
    if name in REAL:
        return real_table(name)
    path = trial.folder / f"{name}.csv"
    if not path.exists():
        X, y, _ = rows_of(name, trial)
        pl.DataFrame(X).with_columns(outcome=y).write_csv(path, float_precision=4)
    return path, "outcome"
