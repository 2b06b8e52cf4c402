"""Reading and typing a generated 10,000 x 500 CSV, against a bare pandas.read_csv. The aim is 4 times at most."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import call_time

if __name__ == "__main__":
    numbers = pl.DataFrame(np.random.default_rng(0).normal(size=(10_000, 500)))
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "table.csv")
        for spelling, precision in (("4 decimals", 4), ("every digit", None)):
            numbers.write_csv(path, float_precision=precision)
            ours = call_time("from pellucid import read_table", f"read_table({path!r})")
            theirs = call_time("from pandas import read_csv", f"read_csv({path!r})")
            print(f"{spelling}: {ours:.3g} s against {theirs:.3g} s, {ours / theirs:.1f} times as long")
