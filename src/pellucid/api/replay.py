"""A fit's steps and a prediction's evidence, for Python users."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.api.figures.figure import Figure
from pellucid.views.figures import Player
from pellucid.views.learners import player, view_of
from pellucid.views.scene import Panel, Text


def _read_only(value: Any) -> Any:
    """Steps share large arrays with one another and with the model, so users get views that cannot write."""
    if isinstance(value, np.ndarray):
        value = value.view()
        value.flags.writeable = False
    elif isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_read_only, value))
    return value


class _Record(Figure):
    """A figure that also answers to the fields of the named tuple behind it."""

    _fields_of: Any

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _read_only(getattr(self._fields_of, name))

    def __repr__(self) -> str:
        return repr(self._fields_of)


class Step(_Record):
    """One step: its `number` from 1, `sentence`, `formula`, and the algorithm's own fields."""

    def __init__(self, replay: Replay, place: int) -> None:
        self._replay, self._place = replay, place
        self._fields_of, self.number = (
            replay.run.recording.steps[place],
            replay.run.recording.numbers[place] + 1,
        )
        self.title = f"{replay.title}, step {self.number:,}"

    @property
    def sentence(self) -> str:
        return self._replay.player.frames[self._place].sentence

    @property
    def formula(self) -> str:
        return self._replay.player.frames[self._place].formula

    def panels(self) -> tuple[Panel, ...]:
        return Text((self.sentence, self.formula)), *self._replay.player.frames[self._place].panels


class Replay(Figure):
    """The recorded steps of one fit. Index it, print it, save it, or scrub through it in a notebook."""

    def __init__(self, run: Run, estimator: Any) -> None:
        self.run, self.estimator, self.title = run, estimator, run.lesson.learner.title

    @cached_property
    def player(self) -> Player:
        return player(self.run)

    def __len__(self) -> int:
        return len(self.run.recording.steps)

    def __getitem__(self, place: int | slice) -> Any:
        places = range(len(self))[place]
        return Step(self, places) if isinstance(places, int) else [Step(self, each) for each in places]

    def __iter__(self) -> Iterator[Step]:
        return iter(self[:])

    def panels(self) -> tuple[Panel, ...]:
        lesson = self.run.lesson
        return self.player, *view_of(lesson.learner).result(lesson, self.run.model)

    def __repr__(self) -> str:
        return f"<Replay of {self.title}: {len(self)} steps>"


class Explained(_Record):
    """One prediction's evidence. Its fields are the learner's own."""

    def __init__(self, lesson: Lesson, model: Any, row: np.ndarray) -> None:
        self._lesson, self._model, self._row = lesson, model, row
        self._fields_of, self.title = model.explain(row), f"{lesson.learner.title}: one prediction"

    def panels(self) -> tuple[Panel, ...]:
        return tuple(view_of(self._lesson.learner).explanation(self._lesson, self._model, self._row))
