"""What Find-S and Candidate Elimination both show: hypotheses, and rows held against them."""

from collections.abc import Sequence

import numpy as np

from pellucid.algorithms.learners.parts.conjunctions import ANY, EMPTY, meets
from pellucid.analysis.learning.lesson import Lesson, Names
from pellucid.data.notes import listed
from pellucid.views.scene import Grid

MOST_COLUMNS = 24
KEY = "? accepts any value; ∅ accepts none."


def level_name(names: Names, column: int, code: int) -> str:
    return names.levels[column][code] if code >= 0 else {ANY: "?", EMPTY: "∅"}.get(code, "(unseen)")


def cells(names: Names, values: np.ndarray) -> list[str]:
    """A hypothesis or a row, in the user's words."""
    return [level_name(names, column, int(code)) for column, code in enumerate(values)]


def bracketed(names: Names, values: np.ndarray) -> str:
    shown = cells(names, values[:MOST_COLUMNS]) + ["…"] * (len(values) > MOST_COLUMNS)
    return f"⟨{', '.join(shown)}⟩"


def rule(names: Names, hypothesis: np.ndarray, most: int = 12) -> str:
    if hypothesis[0] == EMPTY:
        return "no row"
    demanded = np.flatnonzero(hypothesis != ANY).tolist()
    demands = [f"{names.columns[at]} is {level_name(names, at, hypothesis[at])}" for at in demanded]
    return f"rows where {listed(demands, most)}" if demands else "every row"


def row_is(lesson: Lesson, row: int, positive: bool) -> str:
    label = lesson.names.classes[np.asarray(lesson.data.y)[row]]
    return f"Row {lesson.row_number(row):,} is {'positive' if positive else 'negative'} ({label})"


def concept(lesson: Lesson) -> str:
    names, positive = lesson.names, lesson.data.positive
    return "No positive class" if positive is None else f"{names.target} = {names.classes[positive]}"


def side_by_side(names: Names, lines: Sequence[tuple[str, np.ndarray]], title: str, note: str = "") -> Grid:
    """Rows and hypotheses, one to a line."""
    cut = f"The first {MOST_COLUMNS} columns are shown." if len(names.columns) > MOST_COLUMNS else ""
    rows = tuple((label, *cells(names, values[:MOST_COLUMNS])) for label, values in lines)
    caption = " ".join(filter(None, (KEY, note, cut)))
    return Grid(("", *names.columns[:MOST_COLUMNS]), rows, one_line=True, title=title, caption=caption)


def constraints(names: Names, hypothesis: np.ndarray, row: np.ndarray, title: str) -> Grid:
    verdicts = ["met" if met else "missed" for met in meets(hypothesis, row)]
    rows = zip(names.columns, cells(names, hypothesis), cells(names, row), verdicts, strict=True)
    return Grid(("Column", "Demands", "This case", "Result"), tuple(rows), page=25, title=title, caption=KEY)
