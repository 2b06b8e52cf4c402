"""A short cut for new rows whose cells need no reading: plain numbers, and levels spelled as in training."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

FEW_ROWS = 64  # beyond this, polars is quicker than a loop
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


class PlainRows:
    """`levels` has, for each feature, the code of each level; or None for numbers with a decimal point."""

    def __init__(self, names: list[str], levels: list[Mapping[str, int] | None]) -> None:
        self.names, self.levels = names, levels
        self.only_numbers = all(codes is None for codes in levels)

    def encode(self, data: Any, labels: Sequence[str] | None) -> np.ndarray | None:
        """None if any name or cell needs a closer look."""
        is_polars = isinstance(data, pl.DataFrame)
        if not (is_polars or hasattr(data, "iloc")) or not len(data):
            return None
        if labels is None:
            labels = data.columns if is_polars else data.columns.tolist()
        places = self._places(labels)
        if places is None or len(labels) != data.shape[1] or len(data) > FEW_ROWS:
            return None
        cells = np.array(data.rows(), object) if is_polars else data.to_numpy()
        if cells.shape != data.shape or cells.dtype.kind not in "fiuO":
            return None
        if cells.dtype != object:
            return np.array(cells[:, places], float, order="C") if self.only_numbers else None
        try:
            return np.array(
                [list(map(_value, row, self.levels, strict=True)) for row in cells[:, places].tolist()],
                float,
            )
        except KeyError, OverflowError:
            return None

    def _places(self, labels: Sequence[str]) -> slice | list[int] | None:
        if labels == self.names:
            return slice(None)
        place = {str(label): number for number, label in enumerate(labels)}
        if len(place) < len(labels) or not all(map(place.__contains__, self.names)):
            return None
        return [place[name] for name in self.names]


def _value(cell: Any, codes: Mapping[str, int] | None) -> float:
    kind = type(cell)
    if cell is None or (kind is float and cell != cell):
        return np.nan
    if codes is not None and kind in (str, bool):
        return codes[str(cell)]
    if codes is None and (kind in (float, int) or (kind is str and _PLAIN_NUMBER.fullmatch(cell))):
        return float(cell)
    raise KeyError(cell)
