"""How the map's fit grows with rows and columns, and with a second thread."""

import json
import sys
from functools import partial

import numpy as np
import polars as pl

from benchmarks.case import Case, Measured, Trial, faster, within
from benchmarks.cases.maps import fit
from benchmarks.checks import at_least, at_most, each, no_lower, same
from benchmarks.tables import auc, recovery
from benchmarks.timing import once, python, timed
from pellucid.data.examples import planted

SPARSE_SIDE = 20_000


def peak_gigabytes() -> float:
    """Of the whole process: the libraries, the table and its making too."""
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e9 if sys.platform == "darwin" else 1e9 / 1024
    )


def long(rows: int, trial: Trial, threads: int = 1) -> Measured:
    X, y, groups = planted(trial.seed, trial.scaled(rows), 50)
    timing = timed(lambda: fit(X, y, trial, threads), lambda: fit(X[:25_000], y[:25_000], trial, threads))
    return timing.judged(
        lambda model: {
            "memory": peak_gigabytes(),
            "ari": recovery(groups, model.subgroups_),
            "result": np.column_stack([model.embedding_, model.subgroups_, model.oob_decision_function_]),
        }
    )


def scored(X, y: np.ndarray, trial: Trial) -> Measured:
    return timed(lambda: fit(X, y, trial), lambda: fit(X[:100], y[:100], trial)).judged(
        lambda model: {"memory": peak_gigabytes(), "auc": auc(y, model.oob_decision_function_)}
    )


def wide(trial: Trial) -> Measured:
    """Twenty columns are raised in one class, as genes are."""
    rng, y = trial.rng(), np.arange(200) % 2
    X = rng.normal(size=(len(y), trial.scaled(50_000)))
    X[:, rng.choice(X.shape[1], 20, replace=False)] += 1.5 * y[:, None]
    return scored(X, y, trial)


def sparse(trial: Trial) -> Measured:
    """Twenty columns are filled more often in one class, as words are."""
    from scipy import sparse

    rng, side = trial.rng(), trial.scaled(SPARSE_SIDE)
    y = rng.integers(2, size=side)
    telling = rng.random((side, 20)) < np.where(y, 0.25, 0.02)[:, None]
    noise = sparse.random_array((side, side - 20), density=0.002, rng=rng)
    return scored(sparse.hstack([noise, sparse.coo_array(telling.astype(float))], "csr"), y, trial)


def report(trial: Trial) -> Measured:
    X, y, _ = planted(trial.seed, trial.scaled(1_000_000), 10)
    table, page = trial.folder / "million.parquet", trial.folder / "million.html"
    pl.DataFrame(X).with_columns(outcome=y).write_parquet(table)
    timing = once(lambda: python("-m", "pellucid", "map", table, "--target", "outcome", "-o", page, "--json"))
    return timing.judged(
        lambda text: {"size": page.stat().st_size / 1e6, "rows": json.loads(text)["rows"] / len(y)}
    )


TEN_THOUSAND, HUNDRED_THOUSAND, MILLION = (partial(long, 10**power) for power in (4, 5, 6))
MEMORY = at_most("peak GB", 3)
AS_WELL = each(ari=no_lower("ARI", slack=0.02), memory=MEMORY)
CASES = [
    Case("growth-10k", "Planted 10,000 × 50", TEN_THOUSAND, each(ari=at_least("ARI", 0.9), memory=MEMORY)),
    Case("growth-100k", "100,000 × 50", HUNDRED_THOUSAND, AS_WELL, {"a tenth": TEN_THOUSAND}, within(12)),
    Case("growth-1m", "1,000,000 × 50", MILLION, AS_WELL, {"a tenth": HUNDRED_THOUSAND}, within(12)),
    Case("growth-wide", "200 × 50,000", wide, each(auc=at_least("AUC", 0.9), memory=MEMORY)),
    Case(
        "growth-sparse",
        f"Sparse {SPARSE_SIDE:,} × {SPARSE_SIDE:,}, 0.2% filled",
        sparse,
        each(auc=at_least("AUC", 0.9), memory=at_most("peak GB", 4 * SPARSE_SIDE**2 / 1e9)),
    ),
    Case(
        "growth-report",
        "`pellucid map` on 1,000,000 × 10",
        report,
        each(size=at_most("report MB", 25), rows=at_least("share of rows counted", 1)),
    ),
    Case(
        "growth-threads",
        "Two threads on two cores, 100,000 × 50",
        partial(HUNDRED_THOUSAND, threads=2),
        each(result=same("result")),
        {"one thread": HUNDRED_THOUSAND},
        faster(1.6),
        cores=2,
    ),
]
