"""A card for each column, alone and against the target, and the table of summary statistics."""

import json
import math
from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np

from pellucid.analysis.exploring.columns import DAY, ColumnSummary
from pellucid.analysis.exploring.job import date_text
from pellucid.analysis.exploring.target import Breakdown, Target
from pellucid.views.flags import without_flags
from pellucid.views.scene import Card, Cards, Histogram, Share
from pellucid.views.wording import counted, digits_to_part, number, percent

STATISTICS = ("Mean", "SD", "Min", "25%", "Median", "75%", "Max")
CARD_BUDGET = 5_000_000
MOST_CARDS = 5000  # a browser takes seconds over more
MOST_LEVELS = 6
MOST_CLASSES = 10
FEWEST_ANONYMOUS = 5  # a summary of fewer rows says too much about each


def clipped(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def that_fit(cards: Iterable[Card]) -> tuple[Card, ...]:
    """The first cards, up to a size in the page, where a sign outside ASCII takes six characters."""
    kept, room = [], CARD_BUDGET
    for card in islice(cards, MOST_CARDS):
        room -= len(json.dumps([*vars(card).values()]))
        if room < 0:
            break
        kept.append(card)
    return tuple(kept)


def statistics(column: ColumnSummary, row_data: bool) -> dict[str, str]:
    """The smallest and largest value each belong to one row."""
    spread = column.spread
    if spread is None or not _describable(column, row_data):
        return {}
    write = _writer(column)
    values = (spread.mean, spread.deviation, spread.low, *spread.quartiles, spread.high)
    left_out = (*(() if row_data else ("Min", "Max")), *(("SD",) if column.kind == "date" else ()))
    return {
        name: number(value) if name == "SD" else write(value)
        for name, value in zip(STATISTICS, values, strict=True)
        if name not in left_out
    }


def column_card(column: ColumnSummary, row_data: bool) -> Card:
    gaps = f"{column.missing:,} missing ({percent(column.missing / (column.missing + column.filled))})"
    summary = f"{column.distinct:,} distinct · {gaps if column.missing else 'none missing'}"
    if not _describable(column, row_data):
        why = without_flags(column.reason or "it has too few values")
        return Card(column.name, column.kind, summary, note=f"Not drawn: {why}.")
    if (spread := column.spread) is None or column.commonest:
        note = f"{counted(column.infinite, 'infinite value')}." if column.infinite else ""
        return Card(column.name, column.kind, summary, shares=_level_shares(column, row_data), note=note)
    figures, is_date = statistics(column, row_data), column.kind == "date"
    shown = ("Min", "Max") if is_date and row_data else ("Min", "Median", "Mean", "Max")
    apart = {"far below": spread.far[0], "far above": spread.far[1], "infinite": column.infinite}
    note = ", ".join(f"{count:,} {what}" for what, count in apart.items() if count)
    return Card(
        column.name,
        column.kind,
        summary,
        Histogram(spread.edges, spread.counts, is_date),
        facts=tuple((name, figures[name]) for name in shown if name in figures),
        note=note and f"Not drawn: {note}.",
    )


def _describable(column: ColumnSummary, row_data: bool) -> bool:
    return not column.identifying and column.filled >= (1 if row_data else FEWEST_ANONYMOUS)


def _writer(column: ColumnSummary) -> Callable[[float], str]:
    spread = column.spread
    if spread is None:
        return number
    if column.kind == "date":
        return lambda value: date_text(value, spread.high - spread.low < 3 * DAY)
    digits = max(4, digits_to_part(spread.quartiles[0], spread.quartiles[2]))
    return lambda value: number(value, digits)


def _level_shares(column: ColumnSummary, row_data: bool) -> tuple[Share, ...]:
    room = MOST_LEVELS - (column.distinct > MOST_LEVELS)
    levels = [level for level in column.commonest[:room] if row_data or level[1] >= FEWEST_ANONYMOUS]
    if column.commonest and (rest := column.distinct - len(levels)):
        levels.append((f"({counted(rest, 'other')})", column.filled - sum(rows for _, rows in levels)))
    return tuple(
        Share(
            clipped(name), f"{rows:,}", [round(rows / column.filled, 3)], detail=percent(rows / column.filled)
        )
        for name, rows in levels
    )


def target_cards(target: Target, row_data: bool) -> Cards:
    name, spread = target.column.name, target.column.spread
    nameable = [
        place for place, rows in enumerate(target.class_sizes) if row_data or rows >= FEWEST_ANONYMOUS
    ]
    shown = nameable[:MOST_CLASSES]
    legend = [(clipped(target.classes[place]), style) for style, place in enumerate(shown)]
    if len(target.classes) == len(shown) == 2:
        # Of two classes, the later in sorted order is usually the event: yes, true, 1.
        shown.sort(key=target.classes.__getitem__, reverse=True)
        legend = [(clipped(target.classes[place]), style) for place, style in zip(shown, (1, 0), strict=True)]
        caption = f"The figure beside a bar is the share of its rows where {name} is {legend[0][0]}."
    elif target.classes:
        caption = f"A bar divides its rows by {name}, and the figure beside it counts them."
    else:
        overall = _writer(target.column)(spread.mean) if spread else ""
        caption = f"A bar runs from the overall mean of {name}, {overall}, to the mean of its rows."
    breakdowns = target.breakdowns
    means = [each.values[each.sizes > 0, 0] for each in breakdowns] if spread and not target.classes else []
    reach = float(np.abs(np.concatenate(means) - spread.mean).max(initial=0)) if spread and means else 0
    write = _writer(target.column)

    def share(label: str, rows: int, values: list[float]) -> Share:
        if spread and not target.classes:
            away = round((values[0] - spread.mean) / (2 * reach or 1), 3)
            return Share(label, write(values[0]), [abs(away)], 0.5 + min(away, 0), counted(rows, "row"))
        parts = [round(values[place], 3) for place in shown]
        if len(target.classes) == len(shown) == 2:
            return Share(label, percent(values[shown[0]]), parts, detail=counted(rows, "row"))
        return Share(label, f"{rows:,}", parts)

    def card(each: Breakdown) -> Card:
        parts = zip(_part_labels(each), each.sizes.tolist(), each.values.tolist(), strict=True)
        shares = tuple(share(*part) for part in parts if part[1] >= (1 if row_data else FEWEST_ANONYMOUS))
        real = each.link.beyond_chance(len(target.breakdowns) + 1)
        strength = "–" if math.isnan(each.link.strength) else f"{each.link.strength:.2f}"
        summary = f"{counted(each.link.rows, 'row')} with both{'' if real else ' · could be chance'}"
        return Card(each.column.name, strength, summary, shares=shares)

    cards = that_fit(map(card, breakdowns))
    if len(cards) < len(breakdowns):
        caption += f" The strongest {len(cards):,} columns fit in this file; the JSON has them all."
    return Cards(cards, tuple(legend), name, caption=caption)


def _part_labels(breakdown: Breakdown) -> list[str]:
    write = _writer(breakdown.column)

    def label(part: str | tuple[float, float]) -> str:
        if isinstance(part, str):
            return clipped(part)
        above, up_to = part
        if above == up_to:
            return write(above)
        if math.isinf(above):
            return "any value" if math.isinf(up_to) else f"≤ {write(up_to)}"
        return f"> {write(above)}" if math.isinf(up_to) else f"> {write(above)} to {write(up_to)}"

    return [*map(label, breakdown.parts), "(missing)"]
