"""What a request may say about reading and mapping a table, checked before anything is kept."""

import sys
from collections.abc import Callable
from typing import Any

from pellucid.analysis.mapping.settings import MapOptions, MapSettings
from pellucid.data.options import ReadOptions
from pellucid.errors import InputError

Shape = tuple[str, Callable[[Any], bool]]


def is_text(value: Any) -> bool:
    """JSON can spell half a character, which no file or database can hold."""
    return isinstance(value, str) and value == value.encode(errors="replace").decode()


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= sys.float_info.max


TEXT: Shape = "text", is_text
TEXTS: Shape = "a list of texts", lambda value: isinstance(value, list) and all(map(is_text, value))
NUMBER: Shape = "a number", is_number
SWITCH: Shape = "true or false", lambda value: isinstance(value, bool)
OBJECT: Shape = "an object", lambda value: isinstance(value, dict)
PAIRS: Shape = "an object of texts", lambda x: isinstance(x, dict) and all(map(is_text, [*x, *x.values()]))
READING = {
    **dict.fromkeys(("sheet", "encoding", "delimiter", "decimal", "date_format"), TEXT),
    **{"header": SWITCH, "missing": TEXTS, "kinds": PAIRS},
}
MAPPING = {
    **dict.fromkeys(("target", "task", "group", "time"), TEXT),
    **dict.fromkeys(("positive", "ignore", "keep", "id"), TEXTS),
    **dict.fromkeys(("horizon", "threshold", "seed"), NUMBER),
}
PREDICTING = {"id": TEXTS, "group": TEXT}


def checked(given: dict[str, Any], shapes: dict[str, Shape]) -> dict[str, Any]:
    """Without whatever was left empty."""
    chosen = {name: value for name, value in given.items() if value not in (None, "", [], {})}
    for name, value in chosen.items():
        if name not in shapes:
            raise InputError(f"There is no setting {name!r} here. Choose from {', '.join(shapes)}.")
        expected, fits = shapes[name]
        if not fits(value):
            raise InputError(f"The setting {name!r} must be {expected}.")
    return chosen


def checked_reading(given: dict[str, Any]) -> dict[str, Any]:
    reading = checked(given, READING)
    ReadOptions(**reading)
    return reading


def map_options(options: dict[str, Any]) -> MapOptions:
    given: dict[str, Any] = {name: tuple(x) if isinstance(x, list) else x for name, x in options.items()}
    ids, seed = given.pop("id", ()), given.pop("seed", 0)
    return MapOptions(**given, ids=ids, settings=MapSettings(seed=seed))
