"""What the page asks for: checked, and spelled as the command that does the same."""

import shlex
from dataclasses import dataclass
from typing import Any

from pellucid.analysis.learning.preparation import SCALES
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.data.notes import quoted
from pellucid.errors import InputError

OPTIONS = {"target": str, "positive": str, "scale": str, "split": float, "folds": int, "case": str}
_NEEDS = {str: "text", float: "a number", int: "a whole number"}


@dataclass(frozen=True)
class Asked:
    algorithm: str
    settings: tuple[str, ...]  # NAME=VALUE
    ignore: tuple[str, ...]
    options: dict[str, Any]  # those of `OPTIONS` that were given

    @classmethod
    def of(cls, body: dict[str, Any]) -> "Asked":
        if unknown := body.keys() - {"algorithm", "table", "points", "set", "ignore", *OPTIONS}:
            raise InputError(f"There is no option {quoted(min(unknown))}.")
        if str(body.get("algorithm")) not in LEARNERS:
            raise InputError(f"algorithm must be one of {', '.join(LEARNERS)}.")
        options = {name: body[name] for name in OPTIONS if body.get(name) is not None}
        for name, value in options.items():
            if type(value) is not OPTIONS[name]:
                raise InputError(f"{name} takes {_NEEDS[OPTIONS[name]]}, not {quoted(str(value))}.")
        if options.get("scale", "none") not in SCALES:
            raise InputError(f"scale must be one of {', '.join(SCALES)}.")
        return cls(body["algorithm"], _texts(body, "set"), _texts(body, "ignore"), options)

    def command(self, table: tuple[str, ...]) -> str:
        """`table` is the words that name the table and say how to read it."""
        flags = [
            *self.options.items(),
            *(("ignore", name) for name in self.ignore),
            *(("set", pair) for pair in self.settings),
        ]
        words = (word for name, value in flags for word in (f"--{name}", str(value)))
        return shlex.join(
            ["pellucid", "learn", self.algorithm, *table, *words, "-o", f"{self.algorithm}.html"]
        )


def _texts(body: dict[str, Any], name: str) -> tuple[str, ...]:
    given = body.get(name, [])
    if not (isinstance(given, list) and all(isinstance(each, str) for each in given)):
        raise InputError(f"{name} takes a list of texts.")
    return tuple(given)
