"""Judging a column that holds dates: whether day or month comes first."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import polars as pl

from pellucid.data.kinds.dates import ORDERS, looks_like_date, read_dates, read_with_format
from pellucid.data.kinds.missing import is_usual_mark
from pellucid.data.table import Reading


@dataclass(frozen=True)
class DateOrders:
    """The orders of day, month and year that read the most cells of a column."""

    fitting: tuple[str | None, ...]  # (None,) if the order does not matter; empty if the cells disagree
    examples: tuple[str, ...] = ()  # cells that show the doubt


def find_orders(counts: Mapping[str, int], date_format: str | None, forced: bool) -> DateOrders | None:
    """None for a column that does not hold dates."""
    some = [cell.strip() for cell in islice(counts, 30)]
    some = [cell for cell in some if cell and not is_usual_mark(cell)]
    if not (
        forced
        or (some and 2 * sum(map(looks_like_date, some)) >= min(len(some), 4))
        or (date_format and read_with_format(pl.Series(some, dtype=pl.String), date_format).count())
    ):
        return None
    filled = {
        cell: count for cell, count in counts.items() if cell.strip() and not is_usual_mark(cell.strip())
    }
    cells, weights = (
        pl.Series(list(filled), dtype=pl.String),
        pl.Series(list(filled.values()), dtype=pl.Int64),
    )

    def enough(moments: pl.Series) -> bool:
        read, total = int(weights.filter(moments.is_not_null()).sum()), int(weights.sum())
        return forced or (read > 0 and (read >= 0.9 * total or (moments.null_count() <= 2 < moments.count())))

    plain = read_dates(cells, Reading(date_format=date_format))
    if not plain.has_nulls() or (date_format and plain.count()):
        return DateOrders((None,)) if enough(plain) else None
    read = {order: read_dates(cells, Reading(date_order=order)) for order in ORDERS}
    day_first, month_first = read["dmy"], read["mdy"]
    either = day_first.fill_null(month_first)
    if not read["ymd"].has_nulls() and either.has_nulls() and all(x.strip()[2:3] == "-" for x in filled):
        return DateOrders(("ymd",))
    if not enough(either):
        return None
    if either.count() == plain.count():
        return DateOrders((None,))
    only_day = cells.filter(day_first.is_not_null() & month_first.is_null())
    only_month = cells.filter(month_first.is_not_null() & day_first.is_null())
    if len(only_day) and len(only_month):
        return DateOrders((), (only_day[0], only_month[0]))
    if len(only_day) or len(only_month):
        return DateOrders(("dmy",) if len(only_day) else ("mdy",))
    doubtful = cells.filter(day_first != month_first)
    if not len(doubtful) or "." in doubtful[0][:3]:  # nobody writes month.day.year
        return DateOrders(("dmy",))
    return DateOrders(("dmy", "mdy"), (doubtful[0],))
