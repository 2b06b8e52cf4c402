"""`explore` beside skrub's TableReport, its growth with rows, and a very wide table.

    PELLUCID_TEST_DATA=FOLDER python benchmarks/explore_speed.py

Needs the `benchmarks` extra. Each side starts from the file and ends with the page's text.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import call_time, command_time, report, run

from pellucid.data.reading import load_table

OURS = "import pellucid", "pellucid.explore({path!r}).to_html()"
SKRUB = "import pandas, skrub", "skrub.TableReport(pandas.read_csv({path!r}), verbose=0).html()"


def timed(side, path, repeats=3):
    return call_time(side[0], side[1].format(path=str(path)), repeats)


def main(folder):
    adult = load_table(Path(os.environ["PELLUCID_TEST_DATA"], "tables", "adult.data.gz")).frame
    once, tenfold, wide, page = (folder / name for name in ("1.csv", "10.csv", "wide.csv", "report.html"))
    adult.write_csv(once)
    adult.sample(10 * adult.height, with_replacement=True, seed=0).write_csv(tenfold)
    pl.DataFrame(np.random.default_rng(0).normal(size=(1000, 5000)).round(4)).write_csv(wide)

    ours = timed(OURS, once)
    report("Call, adult", ours, timed(SKRUB, once, 1))
    theirs = run("-c", "\n".join(SKRUB).format(path=str(once)))[0]
    report("Command, adult", command_time("-m", "pellucid", "explore", once, "-o", page), theirs)
    print(f"Ten times the rows: {timed(OURS, tenfold, 1) / ours:.1f} times the time")
    seconds = run("-m", "pellucid", "explore", wide, "--target", "column_0", "-o", page)[0]
    print(f"Command, generated 1,000 × 5,000: {seconds:.1f} s, {page.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
