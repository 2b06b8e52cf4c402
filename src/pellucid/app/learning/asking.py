"""What the page asks for: checked, and spelled as the command that does the same."""

import shlex
from typing import Any

from pellucid.analysis.learning.preparation import SCALES
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.app.tables.choices import NUMBER, OBJECT, TEXT, TEXTS, Shape, checked, checked_reading
from pellucid.app.tables.recipes import as_flags
from pellucid.errors import InputError

OPTIONS: dict[str, Shape] = {
    "target": TEXT,
    "positive": TEXT,
    "task": TEXT,
    "ignore": TEXTS,
    "keep": TEXTS,
    "scale": (f"one of {', '.join(SCALES)}", lambda value: str(value) in SCALES),
    "split": NUMBER,
    "folds": ("a whole number", lambda value: type(value) is int),
    "case": TEXT,
    "set": TEXTS,
}


def checked_options(body: dict[str, Any]) -> dict[str, Any]:
    """The algorithm, and those of `OPTIONS` that were given."""
    if str(body.get("algorithm")) not in LEARNERS:
        raise InputError(f"algorithm must be one of {', '.join(LEARNERS)}.")
    given = {name: value for name, value in body.items() if name not in ("table", "points", "reading")}
    return checked(given, {"algorithm": TEXT, **OPTIONS})


def reading_of(body: dict[str, Any]) -> dict[str, Any]:
    return checked_reading(checked({"reading": body.get("reading")}, {"reading": OBJECT}).get("reading", {}))


def command(options: dict[str, Any], file: str, reading: dict[str, Any]) -> str:
    chosen = {name: options[name] for name in OPTIONS if name in options}
    table = f"./{file}" if file.startswith(("-", "~")) else file
    words = ["pellucid", "learn", options["algorithm"], table, *as_flags(reading | chosen)]
    return shlex.join([*words, "-o", f"{options['algorithm']}.html"])
