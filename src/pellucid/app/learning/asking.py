"""What the page asks for: checked, and spelled as the command that does the same."""

import shlex
from typing import Any

from pellucid.analysis.learning.preparation import SCALES
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.app.tables.choices import NUMBER, TEXT, TEXTS, Shape, checked
from pellucid.errors import InputError

OPTIONS: dict[str, Shape] = {
    "target": TEXT,
    "positive": TEXT,
    "ignore": TEXTS,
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
    given = {name: value for name, value in body.items() if name not in ("table", "points")}
    return checked(given, {"algorithm": TEXT, **OPTIONS})


def command(options: dict[str, Any], table: list[str]) -> str:
    """`table` is the words that name the table and say how to read it."""
    words = ["pellucid", "learn", options["algorithm"], *table]
    for name in filter(options.__contains__, OPTIONS):
        for value in options[name] if OPTIONS[name] is TEXTS else [options[name]]:
            words += [f"--{name}", str(value)]
    return shlex.join([*words, "-o", f"{options['algorithm']}.html"])
