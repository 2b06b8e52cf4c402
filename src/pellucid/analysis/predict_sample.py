"""A random sample of a table that passes by in batches, together with the rows' answers."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from pellucid.analysis.predict_models import Answers
from pellucid.data.table import Table

MOST_CELLS, FEWEST_ROWS, MOST_ROWS = 6_000_000, 1000, 250_000


class Sample(NamedTuple):
    table: Table  # not typed
    rows: np.ndarray  # their places in the whole table, ascending
    answers: Answers

    def take(self, places: np.ndarray) -> "Sample":
        table, (prediction, columns, unusual, copies) = self.table, self.answers
        cells, lines = table.cells[places], None if table.lines is None else table.lines[places]
        columns = {name: column[places] for name, column in columns.items()}
        answers = Answers(prediction[places], columns, unusual[places], copies[places])
        return Sample(replace(table, cells=cells, frame=cells, lines=lines), self.rows[places], answers)


class Reservoir:
    """Each row draws a number and the lowest are kept, so the sample does not depend on the batches."""

    def __init__(self) -> None:
        self.rng, self.parts, self.draws = np.random.default_rng(0), list[Sample](), np.empty(0)
        self.bar = 1.0

    def add(self, batch: Sample) -> None:
        draws = self.rng.random(len(batch.rows))
        kept = np.flatnonzero(draws < self.bar)
        self.parts.append(batch if len(kept) == len(draws) else batch.take(kept))
        self.draws = np.concatenate([self.draws, draws[kept]])
        if len(self.draws) > 1.25 * self._room():
            self.sample()

    def sample(self) -> Sample:
        whole = _joined(self.parts)
        if len(self.draws) > (room := self._room()):
            self.bar = np.partition(self.draws, room)[room]
            kept = np.flatnonzero(self.draws < self.bar)
            whole, self.draws = whole.take(kept), self.draws[kept]
        self.parts = [whole]
        return whole

    def _room(self) -> int:
        first = self.parts[0]
        width = first.table.cells.width + 2 * first.answers.prediction.shape[1]
        return min(max(MOST_CELLS // width, FEWEST_ROWS), MOST_ROWS)


def _joined(parts: list[Sample]) -> Sample:
    tables, rows, answers = zip(*parts, strict=True)
    cells = pl.concat([table.cells for table in tables], how="vertical_relaxed")
    lines = None if tables[0].lines is None else np.concatenate([table.lines for table in tables])
    prediction, columns, unusual, copies = zip(*answers, strict=True)
    joined = {name: np.concatenate([part[name] for part in columns]) for name in columns[0]}
    return Sample(
        replace(tables[0], cells=cells, frame=cells, lines=lines),
        np.concatenate(rows),
        Answers(np.concatenate(prediction), joined, np.concatenate(unusual), np.concatenate(copies)),
    )
