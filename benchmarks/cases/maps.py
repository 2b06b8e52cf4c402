"""The whole map, and one new row on it, against the recipe."""

from functools import partial
from itertools import cycle

import numpy as np

import pellucid
from benchmarks.case import Case, Measured, Trial, faster
from benchmarks.checks import at_least, each, no_lower
from benchmarks.tables import SHAPES, as_numbers, auc, held_out, real_frame, recovery
from benchmarks.timing import timed
from pellucid.data.examples import planted

NEW_ROWS = 300


def fit(X, y, trial: Trial, threads: int = 1):
    return pellucid.ForestMapClassifier(random_state=trial.seed, n_jobs=threads).fit(X, y)


def our_planted(trial: Trial) -> Measured:
    X, y, groups = planted(trial.seed, trial.scaled(10_000))
    return timed(lambda: fit(X, y, trial)).judged(
        lambda model: {"ari": recovery(groups, model.subgroups_), "auc": auc(y, model.oob_decision_function_)}
    )


def recipe_planted(trial: Trial) -> Measured:
    from benchmarks.recipe import recipe, warm_up

    X, y, groups = planted(trial.seed, trial.scaled(10_000))
    return timed(lambda: recipe(X, y, trial.seed), lambda: warm_up(len(y))).judged(
        lambda made: {"ari": recovery(groups, made.clusters)}
    )


def our_real(table: str, trial: Trial) -> Measured:
    """The timed fit sees every row, so the score is that of another, on the recipe's own split."""
    X, y = real_frame(table, trial)
    train, test = held_out(y, trial.seed)
    score = auc(y[test], fit(X[train], y[train], trial).predict_proba(X[test]))
    return timed(lambda: fit(X, y, trial)).judged(lambda _: score)


def recipe_real(table: str, trial: Trial) -> Measured:
    from benchmarks.recipe import recipe, warm_up

    X, y, _ = as_numbers(*real_frame(table, trial))
    return timed(lambda: recipe(X, y, trial.seed, random_forest=True), lambda: warm_up(len(y))).judged(
        lambda made: auc(y[made.test], made.forest.predict_proba(X[made.test]))
    )


def one_row(prepare, trial: Trial) -> Measured:
    """The answer is the share of new rows that land nearest to a row of their own planted group."""
    from scipy.spatial import KDTree

    X, y, groups = planted(trial.seed, trial.scaled(10_000) + NEW_ROWS)
    position, place = prepare(X[NEW_ROWS:], y[NEW_ROWS:], trial)
    rows = cycle(X[:NEW_ROWS, None])
    timing = timed(lambda: place(next(rows)))
    nearest = KDTree(position).query(place(X[:NEW_ROWS]))[1]
    return timing.judged(lambda _: np.mean(groups[NEW_ROWS:][nearest] == groups[:NEW_ROWS]))


def our_placing(X, y, trial: Trial):
    model = fit(X, y, trial)
    return model.embedding_, lambda rows: [explained.position for explained in model.explain(rows)]


def recipe_placing(X, y, trial: Trial):
    from benchmarks.recipe import recipe

    made = recipe(X, y, trial.seed)
    return made.layout.embedding_, lambda rows: made.layout.transform(made.forest.apply(rows))


RECIPE_ROW = {"the recipe": partial(one_row, recipe_placing)}
CASES = [
    Case(
        "map-planted",
        f"Fit, with rules and stability: {SHAPES['planted']}",
        our_planted,
        each(ari=at_least("ARI", 0.9), auc=at_least("AUC", 0.93)),
        {"the recipe": recipe_planted},
        faster(10),
    ),
    *(
        Case(
            f"map-{table.lower()}",
            SHAPES[table],
            partial(our_real, table),
            no_lower("AUC", slack=0.01),
            {"the recipe": partial(recipe_real, table)},
            faster(5),
        )
        for table in ("Telco", "adult", "bank", "Khan")
    ),
    Case(
        "map-one-row",
        "Placing and explaining one new row, planted",
        partial(one_row, our_placing),
        no_lower("in own group", slack=0.02),
        RECIPE_ROW,
        faster(20),
    ),
]
