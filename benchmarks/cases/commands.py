"""The command line, from starting Python to the written report."""

import json
from functools import partial
from tempfile import mkdtemp

from benchmarks.case import Case, Measured, Trial, faster, within
from benchmarks.checks import at_least, no_lower
from benchmarks.tables import SHAPES, file_of
from benchmarks.timing import once, python, timed

COMMANDS = ("map", "predict", "explore", "compare", "learn", "app")


def importing(trial: Trial) -> Measured:
    return timed(lambda: python("-c", "import sklearn.ensemble")).judged()


def helping(trial: Trial) -> Measured:
    timing = timed(lambda: python("-m", "pellucid", "--help"))
    return timing.judged(lambda text: sum(f"\n  {command} " in text for command in COMMANDS))


def mapping(table: str, trial: Trial, first_ever: bool = False) -> Measured:
    path, target = file_of(table, trial)
    options = "--target", target, "--seed", trial.seed, "-o", trial.folder / "report.html", "--json"
    command = partial(python, "-m", "pellucid", "map", path, *options)
    timing = (
        once(partial(command, NUMBA_CACHE_DIR=mkdtemp(dir=trial.folder))) if first_ever else timed(command)
    )
    return timing.judged(lambda text: json.loads(text)["score"]["value"])


def recipe_script(table: str, trial: Trial) -> Measured:
    command = partial(python, "-m", "benchmarks.recipe", *file_of(table, trial))
    return timed(command).judged(float)


IMPORT = {"`import sklearn.ensemble`": importing}
RECIPES = {table: {"the recipe": partial(recipe_script, table)} for table in ("Heart", "planted")}
HEART_AUC = at_least("AUC", 0.88)
CASES = [
    Case(
        "cli-help",
        "`pellucid --help`",
        helping,
        at_least("commands listed", len(COMMANDS)),
        IMPORT,
        within(0.25),
    ),
    Case("cli-heart", "`pellucid map` on Heart", partial(mapping, "Heart"), HEART_AUC, IMPORT, within(2)),
    Case(
        "cli-planted",
        f"`pellucid map` on a CSV: {SHAPES['planted']}",
        partial(mapping, "planted"),
        no_lower("AUC"),
        RECIPES["planted"],
        faster(10),
    ),
    Case(
        "cli-first-heart",
        "The first run ever, compiling included: Heart",
        partial(mapping, "Heart", first_ever=True),
        HEART_AUC,
        RECIPES["Heart"],
    ),
    Case(
        "cli-first-planted",
        "The first run ever: planted",
        partial(mapping, "planted", first_ever=True),
        no_lower("AUC"),
        RECIPES["planted"],
    ),
]
