"""The learners, each with a form made from its `Settings` and the built-in tables that suit it."""

import json
from dataclasses import fields
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pellucid.analysis.learning.preparation import SCALES
from pellucid.analysis.learning.registry import LEARNERS, Learner

# By what a learner takes and gives. The first is the one it opens with.
EXAMPLES = {
    ("categories", "two classes"): ("enjoysport", "walk", "tennis"),
    ("categories", "classes"): ("tennis", "enjoysport", "walk", "iris", "wine"),
    ("numbers", "classes"): ("iris", "moons", "blobs", "wine", "breast-cancer", "digits"),
    ("numbers", "number"): ("sine", "diabetes"),
    ("numbers", "clusters"): ("blobs", "moons", "iris", "wine"),
    ("text", "classes"): ("sentences",),
}


def catalogue() -> dict[str, Any]:
    return {"learners": [_entry(learner) for learner in LEARNERS.values()], "scales": list(SCALES)}


def _entry(learner: Learner) -> dict[str, Any]:
    settings = learner.algorithm.Settings
    hints, defaults = get_type_hints(settings), settings()
    examples = (name for gives in learner.gives for name in EXAMPLES.get((learner.takes, gives), ()))
    return {
        **{key: getattr(learner, key) for key in ("name", "title", "takes", "gives", "scale")},
        "examples": [f"example:{name}" for name in dict.fromkeys(examples)],
        "settings": [
            _control(field.name, hints[field.name], getattr(defaults, field.name))
            for field in fields(settings)
        ],
    }


def _control(name: str, hint: Any, default: Any) -> dict[str, Any]:
    kinds = set(get_args(hint) if isinstance(hint, UnionType) else [hint]) - {NoneType}
    literals = {kind for kind in kinds if get_origin(kind) is Literal}
    words = [word for literal in literals for word in get_args(literal)]
    if kinds == {bool}:
        kind = "switch"
    elif kinds <= {int, float}:
        kind = "number" if float in kinds else "whole"
    else:
        kind = "choice" if kinds == literals else "text"
    return {"name": name, "kind": kind, "default": _spelled(default), "choices": words}


def _spelled(value: Any) -> str:
    """As `--set` reads it."""
    if isinstance(value, str):
        return value
    return "none" if value is None else json.dumps(value).strip("[]")
