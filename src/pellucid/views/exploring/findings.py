"""What stands out in a table, in sentences. None quotes a number from a cell, or a rare level."""

from collections import Counter
from collections.abc import Iterator

from pellucid.analysis.exploring.associations import Link
from pellucid.analysis.exploring.columns import ColumnSummary
from pellucid.analysis.exploring.job import Exploration
from pellucid.analysis.exploring.target import Target
from pellucid.data.notes import listed
from pellucid.views.scene import Figure, Figures
from pellucid.views.wording import counted, percent

STRONG = 0.5
NEARLY_THE_SAME = 0.95


def shape(result: Exploration) -> str:
    return f"{counted(len(result.positions), 'row')} and {counted(len(result.columns), 'column')}"


def findings(result: Exploration) -> tuple[str, ...]:
    gaps = result.incomplete_rows
    complete = (
        f"{percent(gaps / len(result.positions))} of the rows have an empty cell"
        if gaps
        else "no cell is missing"
    )
    return (
        f"The table has {shape(result)}, and {complete}.",
        *(_about_target(result.target, result.telltales) if result.target else ()),
        *_about_duplicates(result),
        *_about_columns(result.columns),
        *_about_links(result),
    )


def headline_figures(result: Exploration) -> Figures:
    rows, columns = len(result.positions), result.columns
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(c.kind for c in columns).most_common())
    missing, gappy = sum(c.missing for c in columns), sum(c.missing > 0 for c in columns)
    where = f"{percent(missing / (rows * len(columns)))} of all, in {counted(gappy, 'column')}"
    figures = (
        Figure("Rows", f"{rows:,}", f"{rows - result.incomplete_rows:,} complete"),
        Figure("Columns", f"{len(columns):,}", kinds),
        Figure("Missing cells", f"{missing:,}", where if missing else ""),
        Figure(
            "Duplicate rows",
            f"{result.duplicates:,}",
            "removed" if result.removed else "the same in every cell",
        ),
    )
    return Figures(figures, width="third")


def _about_target(target: Target, telltales: tuple[str, ...]) -> Iterator[str]:
    name, tries = target.column.name, len(target.breakdowns) + 1
    real = [each for each in target.breakdowns if each.link.beyond_chance(tries)]
    if real:
        best = listed([f"{each.column.name} ({each.link.strength:.2f})" for each in real[:3]])
        yield f"{name} goes most closely with {best}, on a scale from 0 to 1."
    elif target.breakdowns:
        yield f"No single column goes with {name} more than chance would explain."
    if perfect := [each.column.name for each in real if each.link.strength >= NEARLY_THE_SAME]:
        yield f"{name} can almost be read off from {listed(perfect)}: check what was known before the outcome."
    if telltales:
        yield f"Whether there is a value in {listed(telltales)} gives {name} away: check what was known before it."
    if target.classes and (share := min(target.class_sizes) / sum(target.class_sizes)) < 0.2 / len(
        target.classes
    ):
        yield f"The classes of {name} are uneven: the rarest has {percent(share)} of the rows."
    if target.column.missing:
        yield f"{name} is missing in {counted(target.column.missing, 'row')}, which comparisons with it leave out."


def _about_duplicates(result: Exploration) -> Iterator[str]:
    if result.removed:
        yield f"Removed {counted(result.removed, 'duplicate row')}, keeping the first of each."
    elif result.duplicates:
        share = percent(result.duplicates / len(result.positions))
        yield f"It has {counted(result.duplicates, 'duplicate row')} ({share}), still counted (--drop-duplicates)."
    if result.duplicates_but_for_ids:
        ids = listed([column.name for column in result.columns if column.kind == "id"])
        yield f"Ignoring {ids}, an earlier row is repeated by {counted(result.duplicates_but_for_ids, 'row')}."


def _about_columns(columns: tuple[ColumnSummary, ...]) -> Iterator[str]:
    gappy = sorted((c for c in columns if c.missing and c.filled), key=lambda c: -c.missing)
    far = [(c.name, sum(c.spread.far)) for c in columns if c.spread and not c.identifying]
    lists = {
        "Values are missing in {}.": [
            f"{c.name} ({percent(c.missing / (c.missing + c.filled))})" for c in gappy
        ],
        "There is nothing at all in {}.": [c.name for c in columns if not c.filled],
        "The value never changes in {}.": [c.name for c in columns if c.distinct == 1 and c.filled > 1],
        "Infinite values are counted apart in {}.": [
            f"{c.name} ({c.infinite:,})" for c in columns if c.infinite
        ],
        "Some values lie far from all the rest, and are worth a check, in {}.": [
            f"{name} ({counted(count, 'row')})" for name, count in far if count
        ],
        "Identifiers and free text are not compared with other columns: {}.": [
            c.name for c in columns if c.identifying
        ],
    }
    yield from (sentence.format(listed(names)) for sentence, names in lists.items() if names)


def _about_links(result: Exploration) -> Iterator[str]:
    target = result.target.column.name if result.target else None
    others = {pair: link for pair, link in result.links.items() if target not in pair}
    strong = [
        (*pair, link)
        for pair, link in others.items()
        if link.strength >= STRONG and link.beyond_chance(result.pairs)
    ]
    if twins := [f"{a} with {b}" for a, b, link in strong if link.strength >= NEARLY_THE_SAME]:
        yield f"In some pairs, one column nearly settles the other: {listed(twins, 4)}."
    if rest := [_pair(a, b, link) for a, b, link in strong if link.strength < NEARLY_THE_SAME]:
        yield f"Among the strongest links: {'; '.join(rest[:3])}."
    if others and not strong:
        yield f"No strong link was found between two {'other ' if target else ''}columns."


def _pair(a: str, b: str, link: Link) -> str:
    words = {1: f"{a} rises with {b}", -1: f"{a} falls as {b} rises", 0: f"{a} goes with {b}"}
    return f"{words[link.direction]} ({link.strength:.2f})"
