"""Where a request's table comes from. A request gives a name or an id, and never a path."""

from dataclasses import dataclass
from typing import Any

from pellucid.analysis.learning.registry import Learner
from pellucid.app.learning.painted import painted_csv
from pellucid.data.examples import EXAMPLES
from pellucid.data.options import DEFAULTS, ReadOptions
from pellucid.data.reading import load_table
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.store.workspace import Workspace


@dataclass(frozen=True)
class Source:
    words: tuple[str, ...]  # for the command: the table, then how to read it
    options: ReadOptions = DEFAULTS
    painted: str | None = None

    def load(self) -> Table:
        return load_table(self.words[0], self.options, self.painted.encode() if self.painted else None)


def named_source(workspace: Workspace, name: Any) -> Source:
    if name in [f"example:{example}" for example in EXAMPLES]:
        return Source((name,))
    raise InputError("table must be a built-in, such as example:iris, or the id of an upload.")


def painted_source(points: Any, learner: Learner) -> Source:
    # Points on a line, or on whole numbers, could be taken for codes.
    words = ("points.csv", "--kind", "x=number", "--kind", "y=number")
    return Source(words, ReadOptions(kinds={"x": "number", "y": "number"}), painted_csv(points, learner))
