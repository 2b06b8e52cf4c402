"""Plain records to JSON values and back. Reading follows the records' type annotations.

Only listed kinds of record are ever built, so a file cannot name code to run.
"""

import dataclasses
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from pellucid.errors import InputError

_hints = cache(get_type_hints)


class DamagedError(Exception):
    """The file is not what `encode` would have written."""


class NewerError(Exception):
    """The file holds a record or a field that this release does not know."""


def require(met: Any, problem: str) -> None:
    if not met:
        raise DamagedError(problem)


def encode(value: Any, kinds: Mapping[str, type], store: Callable[[np.ndarray], dict[str, Any]]) -> Any:
    """`store` keeps an array, and returns what stands for it."""
    names = {kind: name for name, kind in kinds.items()}

    def walk(part: Any) -> Any:
        if part is None or type(part) is str:
            return part
        if isinstance(part, np.generic):
            part = part.item()
        if isinstance(part, float) and not math.isfinite(part):
            return {"float": str(part)}
        if isinstance(part, bool | int | float | str):
            return part
        if isinstance(part, np.ndarray):
            return store(part)
        kind: type = type(part)
        if kind in names:
            fields = {name: walk(getattr(part, name)) for name in _field_names(kind)}
            return {"record": names[kind], "fields": fields}
        if type(part) in (tuple, list):
            return [walk(item) for item in part]
        if isinstance(part, Mapping):
            return {"pairs": [[walk(key), walk(item)] for key, item in part.items()]}
        raise InputError(f"A model file cannot hold a {type(part).__name__}. Use plain numbers and text.")

    return walk(value)


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    return tuple(kind._fields)


def _parts_of(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    return (None, ()) if type(hint) is type else (get_origin(hint), get_args(hint))


class Decoder:
    def __init__(self, kinds: Mapping[str, type], fetch: Callable[[dict[str, Any]], np.ndarray]) -> None:
        self.kinds, self.fetch = kinds, fetch

    def decode(self, data: Any, hint: Any, where: str) -> Any:
        if type(data) is hint and hint is str:
            return data
        origin, arguments = _parts_of(hint)
        if origin in (Union, UnionType):
            if data is None and NoneType in arguments:
                return None
            for choice in arguments[:-1]:
                if choice in self.kinds.values() and self._kind(data) is choice:
                    return self._record(data, where)
                with suppress(DamagedError):
                    return self.decode(data, choice, where)
            return self.decode(data, arguments[-1], where)
        match data:
            case {"record": str(), "fields": dict()} if hint in (Any, self._kind(data)):
                return self._record(data, where)
            case {"array": str()} if hint is np.ndarray:
                return self.fetch(data)
            case {"float": "nan" | "inf" | "-inf"} if hint in (Any, float):
                return float(data["float"])
            case {"pairs": list(pairs)} if hint is Any or origin in (dict, Mapping):
                pair = tuple[arguments or (Any, Any)]  # type: ignore[misc,valid-type]
                return dict(self.decode(item, pair, where) for item in pairs)
            case list() if hint is Any or origin in (tuple, list):
                alike = origin is not tuple or arguments[-1] is Ellipsis
                hints = (arguments[:1] or (Any,)) * len(data) if alike else arguments
                require(len(hints) == len(data), f"{where} has the wrong length")
                return (origin or tuple)(self.decode(*each, where) for each in zip(data, hints, strict=True))
            case None | bool() | int() | float() | str() if _fits(data, hint):
                return data
        raise DamagedError(f"{where} is of the wrong type")

    def _kind(self, data: Any) -> type | None:
        if not isinstance(data, dict) or not isinstance(name := data.get("record"), str):
            return None
        if name not in self.kinds:
            raise NewerError(f"a record of the kind {name[:40]!r}")
        return self.kinds[name]

    def _record(self, data: dict[str, Any], where: str) -> Any:
        kind, fields = self._kind(data), data["fields"]
        assert kind is not None
        if unknown := sorted(set(fields) - set(_field_names(kind))):
            raise NewerError(f"the field {where}.{unknown[0][:40]}")
        hints = _hints(kind)
        given = {name: self.decode(x, hints[name], f"{where}.{name}") for name, x in fields.items()}
        try:
            return kind(**given)
        except TypeError, InputError:
            raise DamagedError(f"{where} lacks a field or has an impossible one") from None


def _fits(scalar: Any, hint: Any) -> bool:
    if get_origin(hint) is Literal:
        return scalar in get_args(hint)
    if hint is float:  # a whole number stays one, since 1 column is not a share of 1.0
        return type(scalar) is float or (type(scalar) is int and abs(scalar) < 2**63)
    return hint is Any or type(scalar) is (NoneType if hint is None else hint)
