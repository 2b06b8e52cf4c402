"""Reading a table, and describing it. Each side starts from the file."""

from functools import partial

import numpy as np
import polars as pl

import pellucid
from benchmarks.case import Case, Measured, Trial, within
from benchmarks.checks import at_least, same
from benchmarks.tables import SHAPES, file_of
from benchmarks.timing import timed


def read_with_pandas(path):
    import pandas as pd

    return pd.read_csv(path)


def read_with_pellucid(path):
    return pellucid.read_table(path)


def reading(read, trial: Trial) -> Measured:
    path, _ = file_of("planted", trial)
    return timed(lambda: read(path)).judged(lambda table: table.to_numpy().astype(float))


def our_overview(path) -> str:
    return pellucid.explore(path).to_html()


def skrub_overview(path) -> str:
    from skrub import TableReport

    return TableReport(read_with_pandas(path), verbose=0).html()


def exploring(describe, copies: int, trial: Trial) -> Measured:
    """The answer is the share of the columns that the page names."""
    table = pellucid.read_table(file_of("adult", trial)[0]).rename(lambda name: f"adult_{name}_")
    path = trial.folder / "adult.csv"
    pl.concat([table] * copies).write_csv(path)
    return timed(lambda: describe(path)).judged(
        lambda page: np.mean([name in page for name in table.columns])
    )


ADULT = partial(exploring, our_overview, 1)
NAMED = at_least("share of columns shown", 1)
CASES = [
    Case(
        "read",
        f"Reading and typing a CSV: {SHAPES['planted']}",
        partial(reading, read_with_pellucid),
        same("numbers", tolerance=1e-12),
        {"bare pandas": partial(reading, read_with_pandas)},
        within(4),
    ),
    Case(
        "explore-adult", "`explore` on adult", ADULT, NAMED, {"skrub": partial(exploring, skrub_overview, 1)}
    ),
    Case(
        "explore-tenfold",
        "The same, ten times over",
        partial(exploring, our_overview, 10),
        NAMED,
        {"a tenth": ADULT},
        within(12),
    ),
]
