"""Painted points as the CSV file that the learner reads and the user can download."""

from typing import Any

from pellucid.analysis.learning.registry import Learner
from pellucid.errors import InputError

MOST_POINTS, SIDE, CLASSES = 1000, 10, "ABCDE"
READING = {"kinds": {"x": "number", "y": "number"}}  # points on whole numbers could be taken for codes


def painted_csv(points: Any, learner: Learner) -> str:
    """Only a classifier gets the classes: a regression predicts y from x, and clustering sees just those two."""
    if learner.takes == "text":
        raise InputError(f"{learner.title} learns from text, not from points. Choose a table.")
    if not (isinstance(points, list) and 2 <= len(points) <= MOST_POINTS):
        raise InputError(f"Paint from 2 to {MOST_POINTS:,} points.")
    for number, point in enumerate(points, 1):
        match point:
            case [int() | float() as x, int() | float() as y, str(name)] if (
                0 <= x <= SIDE and 0 <= y <= SIDE and name in tuple(CLASSES)
            ):
                continue
        raise InputError(f"Point {number} must be [x, y, class]: 0 to {SIDE} twice, then one of {CLASSES}.")
    classifies = learner.gives[0].endswith("classes")
    if classifies and len({name for *_, name in points}) < 2:
        raise InputError(f"{learner.title} tells classes apart. Paint some points of a second class.")
    rows = [("x", "y", "class"), *((f"{x:.2f}", f"{y:.2f}", name) for x, y, name in points)]
    return "".join(",".join(row if classifies else row[:2]) + "\n" for row in rows)
