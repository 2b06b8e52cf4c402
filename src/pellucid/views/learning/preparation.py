"""A table before and after a change."""

from typing import Any, Literal

import polars as pl

from pellucid.views.scene import Grid, Panel
from pellucid.views.wording import number

SHOWN_ROWS, SHOWN_COLUMNS, LISTED_ROWS = 8, 12, 200


def frame_grid(
    frame: pl.DataFrame, title: str, most: int = LISTED_ROWS, width: Literal["full", "half"] = "full"
) -> Grid:
    shown = frame[:most, :SHOWN_COLUMNS]
    cut = [
        f"The first {most:,} of {frame.height:,} rows." * (frame.height > most),
        f"The first {SHOWN_COLUMNS} of {frame.width:,} columns." * (frame.width > SHOWN_COLUMNS),
    ]
    return Grid(
        tuple(shown.columns),
        tuple(tuple(map(_cell, row)) for row in shown.iter_rows()),
        tuple(place for place, dtype in enumerate(shown.dtypes) if dtype.is_numeric()),
        page=10,
        one_line=True,
        title=title,
        caption=" ".join(filter(None, cut)),
        width=width,
    )


def before_and_after(before: pl.DataFrame, after: pl.DataFrame) -> tuple[Panel, ...]:
    return frame_grid(before, "Before", SHOWN_ROWS, "half"), frame_grid(after, "After", SHOWN_ROWS, "half")


def _cell(value: Any) -> str:
    return "" if value is None else number(value, 4) if isinstance(value, float) else str(value)
