"""One view for each learner, under its algorithm's module name.

Each module has:

- `frames(run)`: a `Frame` for each recorded step;
- `result(lesson, model)`: panels that show the fitted model;
- `explanation(lesson, model, row)`: panels that explain one prediction;
- `figures(lesson, model)`: the fitted model in the user's names, ready for JSON.
"""

from importlib import import_module
from types import ModuleType

from pellucid.analysis.learning.lesson import Run
from pellucid.analysis.learning.registry import Learner
from pellucid.views.figures import Player


def view_of(learner: Learner) -> ModuleType:
    return import_module(f"{__name__}.{learner.module}")


def player(run: Run) -> Player:
    numbers = run.recording.numbers
    kept = f"{len(numbers)} of its {numbers[-1] + 1:,} steps are kept." if numbers[-1] >= len(numbers) else ""
    frames = tuple(view_of(run.lesson.learner).frames(run))
    return Player(frames, tuple(f"Step {number + 1:,}" for number in numbers), caption=kept)
