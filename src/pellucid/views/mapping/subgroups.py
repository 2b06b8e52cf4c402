"""A map's subgroups, as a linked list and as tables."""

import numpy as np
import polars as pl

from pellucid.analysis.mapping.characteristics import LevelCounts, Quartiles, characteristics
from pellucid.analysis.mapping.result import MapResult, Subgroup
from pellucid.views.mapping.finding import (
    UNSTABLE_BELOW,
    default_subgroups,
    estimate_texts,
    event_name,
    event_share,
)
from pellucid.views.mapping.pictures import SMALLEST_BIN, densest_patches
from pellucid.views.scene import Grid, Group, Groups
from pellucid.views.wording import digits_to_part, number, percent

MOST_CHARACTERISTICS = 40


def linked_groups(result: MapResult, rows: np.ndarray) -> Groups:
    """Every level's subgroups, with their labels placed among the drawn `rows`."""
    hierarchy, outcome = result.hierarchy, result.outcome
    anchors: dict[int, tuple[float, float]] = {}
    position, finest = result.position[rows], hierarchy.finest[rows]
    for level in range(len(hierarchy.levels)):
        anchors = densest_patches(position, hierarchy.lift(finest, level)) | anchors
    groups = tuple(_group(result, group, anchors.get(id_)) for id_, group in hierarchy.subgroups.items())
    known = outcome.values[~np.isnan(outcome.values)]
    overall = None
    if outcome.positive is not None:
        overall = event_share(outcome)
    elif not outcome.classes:
        overall = float(known.mean())
    ends = [end for group in groups for end in group.estimate if np.isfinite(end)] or [0.0, 1.0]
    domain = (0.0, min(1.0, 1.15 * max(ends))) if outcome.classes else (min(ends), max(ends))
    empty = "The rows do not fall into distinct subgroups."
    if not result.signal:
        empty = "There is no signal, so no subgroups are reported."
    total = len(result.position)
    return Groups(
        groups, hierarchy.levels, hierarchy.default, total, _measure(result), domain, overall, empty
    )


def subgroup_table(result: MapResult, export_name: str | None = None) -> Grid:
    rows = tuple(
        (
            str(group.id),
            f"{group.size:,}",
            _outcome_text(result, group),
            group.rule.text,
            percent(group.rule.precision) if group.rule.fits else "–",
            percent(group.rule.recall) if group.rule.fits else "–",
            f"{group.stability:.2f}",
        )
        for group in default_subgroups(result)
    )
    header = ("#", "Rows", f"{_measure(result)} (95% interval)", "Rule", "Precision", "Recall", "Stability")
    caption = (
        "Precision: the share of rows matching the rule that are in the subgroup. Recall: the share of the "
        "subgroup that matches. Stability: how well it recurs in resampled rows, from 0 to 1."
    )
    return Grid(header, rows, (0, 1, 4, 5, 6), export_name, title="Subgroups", caption=caption)


def characteristics_table(
    result: MapResult, ranked_inputs: list[str], export_name: str, row_data: bool
) -> Grid:
    names = ranked_inputs[:MOST_CHARACTERISTICS]
    # With censoring, a plain count of outcomes would contradict the subgroups' risks.
    outcomes = [] if result.outcome.follow_up else [_outcome_series(result)]
    columns = [*outcomes, *(result.table.frame[name] for name in names)]
    summary = characteristics(columns, result.hierarchy.labels())
    titles = {None: "All rows", -1: "No subgroup"}
    header = ("Characteristic", *(titles.get(id_, f"Subgroup {id_}") for id_ in summary.groups))
    rows = [("Rows", *(f"{size:,}" for size in summary.sizes))]
    for column in summary.columns:
        known = summary.sizes - column.missing
        rows += _level_rows(column, known) if isinstance(column, LevelCounts) else [_quartile_row(column)]
        if column.missing.any():
            rows.append((f"{column.name}, missing", *(f"{count:,}" for count in column.missing)))
    caption = (
        "Numbers are the median (lower to upper quartile). Categories are the count (share of rows with a "
        "value). Every row of the table is counted, and the most important columns come first."
    )
    if len(names) < len(ranked_inputs):
        caption += f" These are the first {len(names)} of {len(ranked_inputs):,} columns."
    if not row_data and (small := set(np.flatnonzero(summary.sizes < SMALLEST_BIN) + 1)):
        # The summary of a row or two is those rows' cells.
        rows[1:] = [tuple("–" if at in small else cell for at, cell in enumerate(row)) for row in rows[1:]]
        caption += f" Groups of fewer than {SMALLEST_BIN} rows are not described."
    return Grid(header, tuple(rows), tuple(range(1, len(header))), export_name, caption=caption)


def _measure(result: MapResult) -> str:
    outcome = result.outcome
    if outcome.positive is not None:
        return event_name(outcome)
    return f"Commonest {outcome.name}" if outcome.classes else f"Average {outcome.name}"


def _class_prefix(result: MapResult, group: Subgroup) -> str:
    return f"{group.outcome_class}: " if result.outcome.classes and result.outcome.positive is None else ""


def _outcome_text(result: MapResult, group: Subgroup) -> str:
    value, interval = estimate_texts(result.outcome, group.outcome)
    return f"{_class_prefix(result, group)}{value} ({interval})"


def _group(result: MapResult, group: Subgroup, anchor: tuple[float, float] | None) -> Group:
    rule = group.rule
    details = [f"Stability {group.stability:.2f}: how well it recurs in resampled rows, from 0 to 1."]
    if rule.fits and rule.precision == rule.recall == 1:
        details.insert(0, "The rule matches exactly these rows: its precision and recall are 100%.")
    elif rule.fits:
        value, interval = estimate_texts(result.outcome, rule.outcome)
        details[:0] = [
            f"The rule matches {rule.matched:,} rows. {percent(rule.precision)} of them are in this subgroup "
            f"(precision), and they make up {percent(rule.recall)} of it (recall).",
            f"Outcome among the rows that match: {_class_prefix(result, group)}{value} ({interval}).",
        ]
    return Group(
        id=group.id,
        parent=group.parent,
        size=group.size,
        share=percent(group.size / len(result.position)),
        rule=rule.text,
        rule_fits=rule.fits,
        outcome=_outcome_text(result, group),
        short_outcome=_class_prefix(result, group) + estimate_texts(result.outcome, group.outcome)[0],
        estimate=group.outcome,
        cautions=("Unstable",) if group.stability < UNSTABLE_BELOW else (),
        details=tuple(details),
        anchor=anchor,
    )


def _outcome_series(result: MapResult) -> pl.Series:
    outcome = result.outcome
    values = pl.Series(outcome.name, outcome.values, nan_to_null=True)
    if not outcome.classes:
        return values
    return pl.Series(outcome.name, outcome.classes).gather(values.cast(pl.UInt32))


def _quartile_row(column: Quartiles) -> tuple[str, ...]:
    lower, _, upper = column.quartiles[0]
    digits = digits_to_part(lower, upper)
    decimals = max(0, 2 - int(np.floor(np.log10(upper - lower)))) if upper > lower else 12

    def write(value: float) -> str:
        return (
            str(np.datetime64(int(value), "ms"))[:10]
            if column.is_date
            else number(round(value, decimals), digits)
        )

    return column.name, *(
        f"{write(median)} ({write(low)} to {write(high)})" if np.isfinite(median) else "–"
        for low, median, high in column.quartiles.tolist()
    )


def _level_rows(column: LevelCounts, known: np.ndarray) -> list[tuple[str, ...]]:
    tallies = [(f"{column.name}: {name}", column.counts[:, at]) for at, name in enumerate(column.levels)]
    if column.other.any():
        tallies.append((f"{column.name}, any other", column.other))

    def write(count: int, total: int) -> str:
        return f"{count:,} ({percent(count / total)})" if total else "–"

    return [(label, *map(write, counts.tolist(), known.tolist(), strict=False)) for label, counts in tallies]
