"""A learner's settings from NAME=VALUE text, typed by the hints of its `Settings`."""

import json
import math
from collections.abc import Iterable
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from pellucid.analysis.learning.registry import Learner
from pellucid.data.notes import quoted
from pellucid.errors import InputError

K_NAMES = ("n_neighbors", "n_clusters", "n_components")
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "a word", NoneType: "none"}


def settings_from(learner: Learner, given: Iterable[str] = (), seed: int = 0, rows: int | None = None) -> Any:
    """A default k that exceeds the training `rows` comes down to half of them."""
    hints = get_type_hints(learner.algorithm.Settings)
    chosen = {"random_state": seed} if "random_state" in hints else {}
    k = next((name for name in K_NAMES if name in hints), "k")
    if rows and k in hints and getattr(learner.algorithm.Settings(), k) > rows:
        chosen[k] = max(1, rows // 2)
    for pair in given:
        spelling, equals, text = (part.strip() for part in pair.partition("="))
        name = k if spelling == "k" else spelling.replace("-", "_")
        if not equals:
            raise InputError(f"The setting {quoted(pair)} has no value. Write it as NAME=VALUE.")
        if name not in hints:
            real = f"Its settings are {', '.join(hints)}." if hints else "It has none."
            raise InputError(f"{learner.name} has no setting {quoted(spelling)}. {real}")
        try:
            chosen[name] = _typed(_parsed(text), hints[name])
        except ValueError, OverflowError, RecursionError:
            raise InputError(
                f"The setting {name} takes {_described(hints[name])}, not {quoted(text)}."
            ) from None
    return learner.algorithm.Settings(**chosen)


def _parsed(text: str) -> Any:
    for attempt in (text, f"[{text.strip('()').rstrip(',')}]" if "," in text else ""):
        with suppress(ValueError):
            return json.loads(attempt)
    with suppress(ValueError):
        return float(text)
    return text


def _typed(value: Any, hint: Any) -> Any:
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        # "none" is None before it is a word.
        for choice in sorted(arguments, key=lambda choice: choice is not NoneType):
            with suppress(ValueError):
                return _typed(value, choice)
    elif hint is Any or (origin is Literal and value in arguments):
        return value
    elif origin is not Literal and origin not in _KINDS:  # some kind of sequence
        items = value if isinstance(value, list) else [value]
        alike = origin is not tuple or not arguments or arguments[-1] is Ellipsis
        hints = (arguments[:1] or (Any,)) * len(items) if alike else arguments
        return (tuple if origin is tuple else list)(_typed(*each) for each in zip(items, hints, strict=True))
    elif type(value) in (int, float):
        if not math.isnan(value) and (hint is float or (hint is int and value == int(value))):
            return hint(value)
    elif type(value) is hint:
        return value
    elif isinstance(value, str) and type(word := _WORDS.get(value.lower(), 0)) is hint is not int:
        return word
    raise ValueError


def _described(hint: Any) -> str:
    if get_origin(hint) in (Union, UnionType, Literal):
        return " or ".join(dict.fromkeys(map(_described, get_args(hint))))
    return hint if isinstance(hint, str) else _KINDS.get(hint, "a list such as 3,4 or [[1,2],[3,4]]")
