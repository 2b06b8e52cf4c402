"""Checks on a learner's settings, and on the arrays of a model that was read from a file."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from pellucid.errors import InputError


def whole(name: str, value: Any, least: int, most: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"{name} is {value!r}. Give a whole number {span}.")


def within(name: str, value: Any, low: float, high: float = math.inf, ends: str = "[)") -> None:
    """`ends` says which limits are allowed themselves, as in interval notation."""
    if isinstance(value, Real) and not isinstance(value, bool):
        allowed = (ends[0] == "[" and value == low) or (ends[1] == "]" and value == high)
        if allowed or low < float(value) < high:
            return
    span = f"{'of at least' if ends[0] == '[' else 'above'} {low:g}"
    if high < math.inf:
        span += f" and {'at most' if ends[1] == ']' else 'below'} {high:g}"
    raise InputError(f"{name} is {value!r}. Give a number {span}.")


def one_of(name: str, value: Any, *choices: Any) -> None:
    if value not in choices:
        raise InputError(f"{name} is {value!r}. Choose one of: {', '.join(map(str, choices))}.")


def shaped(array: np.ndarray, *shape: int, kind: str = "f", finite: bool = True) -> None:
    if (
        array.shape != shape
        or array.dtype != np.dtype(f"{kind}8")
        or (finite and not np.isfinite(array).all())
    ):
        raise ValueError("an array does not fit the rest of the model")
