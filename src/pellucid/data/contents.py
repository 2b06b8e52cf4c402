"""What a file holds before it is typed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl


@dataclass(frozen=True)
class Contents:
    cells: pl.DataFrame  # the data rows, under their final names
    notes: list[str]
    lines: np.ndarray | None = None  # where each row starts
    header: tuple[str, ...] | None = None  # as it was spelled
    delimiter: str | None = None
    places: Sequence[int] = ()  # where each column stood in its grid
    target: str | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)  # as the file declares them
    set_aside: Mapping[str, str] = field(default_factory=dict)  # columns that are no inputs, and why
    missing: tuple[str, ...] = ()  # the format's own marks
