"""Each column against a target: how strong the link is, and the target within each part of the column."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pellucid.analysis.exploring.associations import Coded, Link, cross_counts, even_runs, link
from pellucid.analysis.exploring.columns import ColumnSummary
from pellucid.analysis.mapping.characteristics import as_numbers

MOST_PARTS = 6
MOST_INTEGER_CLASSES = 10


@dataclass(frozen=True)
class Breakdown:
    column: ColumnSummary
    link: Link
    parts: list[str | tuple[float, float]]  # a level, or numbers above one value and up to another
    sizes: np.ndarray  # rows with a target in each part, then in those where the column is missing
    values: np.ndarray  # for each of those, the share of each class, or the mean alone


@dataclass(frozen=True)
class Target:
    column: ColumnSummary
    classes: tuple[str, ...]  # none for a number or date
    class_sizes: tuple[int, ...]
    breakdowns: tuple[Breakdown, ...]  # strongest first


def against_target(
    target: ColumnSummary, values: pl.Series, columns: list[ColumnSummary], codes: dict[str, Coded]
) -> Target:
    outcome = codes[target.name]
    classes = _classes(target, outcome)
    known = outcome.codes < outcome.size
    numbers = np.zeros(0) if classes else as_numbers(values)[known]
    breakdowns = []
    for column in columns:
        if column is target:
            continue
        own = codes[column.name]
        counts = cross_counts(own, outcome)[:, :-1]
        sizes = counts.sum(axis=1)
        totals = counts if classes else np.bincount(own.codes[known], numbers, own.size + 1)[:, None]
        starts, parts = _parts(column, own, sizes[:-1])
        sizes, totals = (np.add.reduceat(each, [*starts, own.size]) for each in (sizes, totals))
        breakdowns.append(
            Breakdown(column, link(own, outcome), parts, sizes, totals / sizes.clip(1)[:, None])
        )
    # A link that chance could explain never outranks one that it could not.
    breakdowns.sort(
        key=lambda b: (not b.link.beyond_chance(len(columns)), -b.link.strength if b.link.strength > 0 else 0)
    )
    class_sizes = np.bincount(outcome.codes)[: len(classes)].tolist()
    return Target(target, classes, tuple(class_sizes), tuple(breakdowns))


def _classes(target: ColumnSummary, outcome: Coded) -> tuple[str, ...]:
    if outcome.cuts is None:
        return (*(level for level, _ in target.commonest), "(other)")[: outcome.size]
    if (
        target.kind == "number"
        and target.spread
        and target.spread.whole
        and target.distinct <= MOST_INTEGER_CLASSES
    ):
        return tuple(f"{value:.0f}" for value in outcome.cuts)
    return ()


def _parts(
    column: ColumnSummary, own: Coded, sizes: np.ndarray
) -> tuple[list[int], list[str | tuple[float, float]]]:
    if own.cuts is None:
        levels: list[str | tuple[float, float]] = [level for level, _ in column.commonest[:MOST_PARTS]]
        if column.distinct > MOST_PARTS:
            levels[-1] = f"({column.distinct - MOST_PARTS + 1:,} others)"
        return list(range(len(levels))), levels
    starts, cuts = even_runs(sizes, MOST_PARTS - 1).tolist(), own.cuts.tolist()
    exact = column.distinct - bool(column.infinite) <= own.size
    return starts, [
        (cuts[start],) * 2
        if exact and stop == start + 1
        else (cuts[start - 1] if start else -np.inf, cuts[stop - 1] if stop < own.size else np.inf)
        for start, stop in zip(starts, [*starts[1:], own.size], strict=True)
    ]
