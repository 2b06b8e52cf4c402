"""The drawings that the studio learns from: the workspace's own, or the generated ones, never both."""

from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

from pellucid.analysis.sketch.evaluation import split
from pellucid.data.sketches.drawings import EXAMPLE, load_drawings
from pellucid.data.sketches.outlines import outline
from pellucid.store.drawings import Stored

FEWEST = 16


@dataclass(frozen=True, eq=False)
class Material:
    source: str
    training: list[Stored]
    test: list[Stored]

    @classmethod
    def of(cls, source: str, rows: list[Stored]) -> Material:
        row_of = {row.drawing: row for row in rows}
        training, test = ([row_of[drawing] for drawing in half] for half in split(list(row_of)))
        return cls(source, training, test)

    @property
    def generated(self) -> bool:
        return self.source == "example"

    @property
    def is_enough(self) -> bool:
        labels = {row.drawing.label for row in self.training}
        return len(self.training) + len(self.test) >= FEWEST and bool(self.test) and len(labels) > 1


@cache
def example() -> Material:
    drawings = enumerate(load_drawings(EXAMPLE)[0], 1)
    return Material.of("example", [Stored(-number, one, outline(one.strokes)) for number, one in drawings])


def example_gallery() -> list[dict[str, Any]]:
    sittings = groupby(example().training + example().test, lambda row: row.drawing.name)
    return [
        {
            "id": -number,
            "name": name,
            "flagged": False,
            "drawings": [row.thumbnail() | {"flagged": False} for row in rows],
        }
        for number, (name, rows) in enumerate(sittings, 1)
    ]
