"""A random sample of a table that passes by in batches, together with the rows' answers."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from pellucid.analysis.predicting.models import Answers
from pellucid.data.table import Table

MOST_CELLS, FEWEST_ROWS, MOST_ROWS = 6_000_000, 1000, 250_000


class Sample(NamedTuple):
    table: Table  # not typed
    rows: np.ndarray  # their places in the whole table
    answers: Answers

    def take(self, places: np.ndarray) -> Sample:
        table, (prediction, columns, unusual, copies) = self.table, self.answers
        cells, lines = table.cells[places], None if table.lines is None else table.lines[places]
        columns = {name: column[places] for name, column in columns.items()}
        answers = Answers(prediction[places], columns, unusual[places], copies[places])
        return Sample(replace(table, cells=cells, frame=cells, lines=lines), self.rows[places], answers)


class Reservoir:
    """Each row draws a number and the lowest are kept, so the sample does not depend on the batches.

    A piece of a table starts at `first_row`. Knowing all its `rows`, it keeps little more than its share.
    """

    def __init__(self, first_row: int = 0, rows: int | None = None, most: int | None = None) -> None:
        self.rng = np.random.Generator(np.random.PCG64(0).advance(first_row))
        self.next_row, self.parts, self.draws = first_row, list[Sample](), np.empty(0)
        self.rows, self.most, self.bar = rows, MOST_ROWS if most is None else min(most, MOST_ROWS), 1.0

    def add(self, batch: Sample) -> None:
        if self.rows:
            room = self._room(batch)
            self.bar = min(self.bar, (room + 10 * room**0.5) / self.rows)  # ten standard deviations to spare
        self.next_row += len(batch.rows)
        self._offer(batch, self.rng.random(len(batch.rows)))

    def merge(self, later: Reservoir) -> None:
        self._offer(joined(later.parts), later.draws)

    def _offer(self, batch: Sample, draws: np.ndarray) -> None:
        kept = np.flatnonzero(draws < self.bar)
        if len(kept) or not self.parts:
            self.parts.append(batch if len(kept) == len(draws) else batch.take(kept))
            self.draws = np.concatenate([self.draws, draws[kept]])
        if len(self.draws) > 1.25 * self._room(batch):
            self.sample()

    def sample(self) -> Sample:
        whole = joined(self.parts)
        if len(self.draws) > (room := self._room(whole)):
            self.bar = np.partition(self.draws, room)[room]
            kept = np.flatnonzero(self.draws < self.bar)
            whole, self.draws = whole.take(kept), self.draws[kept]
        self.parts = [whole]
        return whole

    def _room(self, batch: Sample) -> int:
        width = batch.table.cells.width + 2 * batch.answers.prediction.shape[1]
        return min(max(MOST_CELLS // width, FEWEST_ROWS), self.most)


def joined(parts: list[Sample]) -> Sample:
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
