"""Rows that deserve a second look. They are listed, and removed only on request."""

from typing import Any

import numpy as np
import polars as pl

from pellucid.algorithms.scores import has_signal
from pellucid.analysis.comparing.entrants import training_of
from pellucid.analysis.comparing.field import set_field
from pellucid.analysis.mapping.job import FEWEST_ROWS
from pellucid.analysis.mapping.predictor import fit_predictor
from pellucid.analysis.mapping.settings import MapOptions, MapSettings
from pellucid.api.figures.figure import Figure
from pellucid.api.preparation.columns import chosen_columns, numbers_in
from pellucid.api.tables import names, table_from
from pellucid.data.notes import listed
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.views.learning.preparation import LISTED_ROWS
from pellucid.views.scene import Grid, Panel, Text
from pellucid.views.wording import counted, number, percent


class Flagged(Figure):
    """`rows` are positions from 0, each with one of `reasons`; `keep` is True for every other row."""

    def __init__(self, table: Table, found: dict[int, str], title: str, rule: str) -> None:
        self._table, self._rule, self.title = table, rule, title
        self.rows = sorted(found)
        self.reasons, self.count = [found[row] for row in self.rows], len(found)
        self.keep = ~np.isin(np.arange(table.frame.height), self.rows)

    def listed(self) -> pl.DataFrame:
        """The flagged rows."""
        return self._table.frame.filter(~self.keep)

    def remove(self) -> pl.DataFrame:
        """A new table of the other rows, whole and in their order."""
        return self._table.frame.filter(self.keep)

    def panels(self) -> tuple[Panel, ...]:
        lead = (
            f"{self.count:,} of {counted(len(self.keep), 'row')}. {self._rule} None is removed until you ask."
        )
        pairs = zip(self.rows[:LISTED_ROWS], self.reasons, strict=False)
        rows = tuple((str(row), self._table.place(row), reason) for row, reason in pairs)
        caption = f"The first {LISTED_ROWS} are listed." * (self.count > LISTED_ROWS)
        grid = Grid(("Position", "Where", "Why"), rows, page=10, caption=caption)
        return (Text((lead,)), grid) if rows else (Text((lead,)),)


def duplicates(table: Any, columns: Any = None) -> Flagged:
    """Rows that repeat an earlier one in every column, or in those named."""
    read = table_from(table)
    frame = read.frame if columns is None else read.frame[chosen_columns(read, columns, "")]
    keys = frame.select(pl.struct(pl.all()).alias("cells")).with_row_index("row")
    repeats = keys.select("row", first=pl.col("row").min().over("cells")).filter(
        pl.col("row") != pl.col("first")
    )
    found = {row: f"repeats {read.place(first)}" for row, first in repeats.iter_rows()}
    return Flagged(read, found, "Duplicates", "The first of each set of copies is kept.")


def outliers(table: Any, columns: Any = None, *, fence: float = 3.0) -> Flagged:
    """Rows with a number more than `fence` interquartile ranges beyond its column's quartiles."""
    if not fence > 0:
        raise InputError("fence counts interquartile ranges. Give a number above 0, such as 1.5 or 3.")
    read, found, skipped = table_from(table), dict[int, list[str]](), []
    for name in chosen_columns(read, columns, "number"):
        values = numbers_in(read, name)
        finite = values[np.isfinite(values)]
        lower, upper = np.quantile(finite, (0.25, 0.75)) if len(finite) else (0, 0)
        if lower == upper:  # every other value, such as the rarer of 0 and 1, would be an outlier
            skipped.append(name)
            continue
        low, high = lower - fence * (upper - lower), upper + fence * (upper - lower)
        for row in np.flatnonzero((values < low) | (values > high)).tolist():
            limit = f"below {number(low, 6)}" if values[row] < low else f"above {number(high, 6)}"
            found.setdefault(row, []).append(f"{name} is {number(values[row], 6)}, {limit}")
    rule = f"Each has a value over {fence:g} interquartile ranges beyond the quartiles; it may still be true."
    rule += f" Not judged, as the quartiles are equal: {listed(skipped)}." if skipped else ""
    return Flagged(read, {row: "; ".join(said) for row, said in found.items()}, "Outliers", rule)


def suspect_labels(
    table: Any, target: str | None = None, *, confidence: float = 0.8, ignore: Any = None, seed: int = 0
) -> Flagged:
    """Rows that trees which never saw them put in another class, with at least this `confidence`."""
    read = table_from(table)
    if (target := target or read.target) is None:
        raise InputError(f"{read.name}: name the column of labels with target.")
    if not 0.5 <= confidence <= 1:
        raise InputError("confidence is a probability from 0.5 to 1.")
    settings = MapSettings(seed=seed)
    problem = set_field(read, target, MapOptions(ignore=names(ignore), settings=settings)).columns
    if not (problem and problem.outcome and problem.outcome.classes and len(problem.rows) >= FEWEST_ROWS):
        raise InputError(
            f"{read.name}: judging labels needs classes, inputs that are numbers or categories, and at least "
            f"{FEWEST_ROWS} labelled rows."
        )
    training, classes = training_of(problem, problem.rows, seed)[1], problem.outcome.classes
    predictor, fitted = fit_predictor(training, settings, None)
    shares, own = predictor.out_of_bag(training.codes, fitted.out_of_bag), training.targets.output
    # A rare class is unlikely everywhere, so its rows must also look less like it than the average row does.
    unlike = shares[np.arange(len(own)), own] < training.targets.mean()[own] / 2
    unlike &= has_signal(fitted.out_of_bag, training.targets, training.units)  # or the trees know no better
    found = {
        int(problem.rows[i]): f"labelled {classes[own[i]]}, but looks like {classes[shares[i].argmax()]} "
        f"({percent(shares[i].max())})"
        for i in np.flatnonzero(unlike & (shares.max(axis=1) >= confidence) & (shares.argmax(axis=1) != own))
    }
    rule = (
        "A label may be right and merely surprising, and removing such rows from a test set flatters a score."
    )
    return Flagged(read, found, "Suspect labels", rule)
