"""Which columns a model may learn from, and why the others are left out."""

from collections.abc import Mapping

from pellucid.data.table import Table
from pellucid.errors import InputError


def choose_inputs(
    table: Table, set_aside: Mapping[str, str], keep: tuple[str, ...] = ()
) -> dict[str, str | None]:
    """For every column in file order, the reason that it is left out, or None if it is used."""
    kept = {table.column(name).name for name in keep}
    if clash := sorted(kept.intersection(set_aside)):
        raise InputError(f"{table.name}: {clash[0]!r} cannot be used (--keep): {set_aside[clash[0]]}.")
    reasons: dict[str, str | None] = {}
    for column in table.columns:
        usable = column.kind in ("number", "category", "date") or (
            column.name in kept and column.kind != "empty"
        )
        reasons[column.name] = set_aside.get(column.name, None if usable else column.reason or column.kind)
    if None not in reasons.values():
        listing = "; ".join(f"{name}: {reason}" for name, reason in list(reasons.items())[:6])
        raise InputError(
            f"{table.name} has no usable column to learn from ({listing}). "
            "A map needs columns of numbers or categories. You can choose to always use a column (--keep)."
        )
    return reasons
