"""The map beside the usual recipe: the fit alone, the whole command, and the first run ever.

    python benchmarks/map_speed.py

Needs the `benchmarks` extra. With PELLUCID_TEST_DATA set, it also times the command on Heart.csv.
"""

import os
import tempfile
from pathlib import Path

from timing import call_time, command_time, report, run

from pellucid.data.reading import load_table

RECIPE = Path(__file__).with_name("recipe.py")
PLANTED = "from pellucid.data.examples import planted; X, y, _ = planted(seed=7)"


def main(folder):
    ours = call_time(
        f"import pellucid; {PLANTED}", "pellucid.ForestMapClassifier(random_state=0).fit(X, y)", 5
    )
    report("Fit, planted", ours, call_time(f"from recipe import recipe; {PLANTED}", "recipe(X, y)", 2))
    tables = [(folder / "planted.csv", "outcome")]
    load_table("example:planted").frame.write_csv(tables[0][0])
    if data := os.environ.get("PELLUCID_TEST_DATA"):
        tables.append((Path(data, "tables", "Heart.csv"), "AHD"))
    for path, target in tables:
        command = ("-m", "pellucid", "map", path, "--target", target, "-o", folder / "report.html")
        theirs = command_time(RECIPE, path, target, repeats=1)
        report(f"Command, {path.name}", command_time(*command), theirs)
        report(
            f"First run ever, {path.name}", run(*command, NUMBA_CACHE_DIR=str(folder / path.stem))[0], theirs
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
