"""What a learner was given, in the user's names, and what came of it."""

from dataclasses import dataclass
from typing import Any

from pellucid.algorithms.learners import Data, Model
from pellucid.algorithms.replay import Recording, drain, record
from pellucid.analysis.learning.registry import Learner


@dataclass(frozen=True)
class Names:
    columns: tuple[str, ...]  # one for each column of `Data.X`
    levels: tuple[tuple[str, ...], ...] = ()  # each column's, when they are categories
    target: str = ""
    classes: tuple[str, ...] = ()
    units: str = ""  # such as "standardised", when the columns are no longer in the user's own
    shown: tuple[int, ...] = ()  # the columns chosen for pictures; otherwise wide data is projected


@dataclass(frozen=True)
class Lesson:
    learner: Learner
    settings: Any
    data: Data
    names: Names
    rows: tuple[int, ...] | None = None  # each training row's place in the user's table, if not its own

    def row_number(self, row: int) -> int:
        """As the user counts: from 1, in their own table."""
        return int(row if self.rows is None else self.rows[row]) + 1

    def fit(self) -> Model:
        return self._finish(drain(self._steps()))

    def replay(self) -> Run:
        recording = record(self._steps())
        return Run(self, recording, self._finish(recording.steps[-1]))

    def _steps(self) -> Any:
        return self.learner.algorithm.steps(self.data, self.settings)

    def _finish(self, last: Any) -> Any:
        return self.learner.algorithm.finish(self.data, self.settings, last)


@dataclass(frozen=True)
class Run:
    lesson: Lesson
    recording: Recording
    model: Any
