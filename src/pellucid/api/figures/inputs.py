"""Users' values as the arrays that figures hold."""

from typing import Any

import numpy as np

from pellucid.data.notes import listed
from pellucid.errors import InputError
from pellucid.views.styles import COLOURS
lazy from pellucid.data.images import read_image

MISSING = "(missing)"


def numbers(values: Any, what: str, dimensions: tuple[int, ...] = (1,)) -> np.ndarray:
    """A copy, in which whatever is missing or infinite is NaN."""
    try:
        given = np.asarray(values)
        if given.dtype.kind in "mMc":
            raise TypeError
        array = np.array(given, float, ndmin=1)
    except TypeError, ValueError:
        raise InputError(f"{what} must hold numbers. Convert dates and text first.") from None
    if array.ndim not in dimensions or not array.size:
        shape = " or ".join("a list of numbers" if count == 1 else "rows of numbers" for count in dimensions)
        raise InputError(f"{what} must be {shape}, but has the shape {array.shape}.")
    return np.where(np.isfinite(array), array, np.nan)


def coordinates(x: Any, y: Any) -> tuple[np.ndarray, np.ndarray, tuple[str, str]]:
    """Both coordinates and their names. `x` alone is two columns, or heights at 0, 1, 2 and so on."""
    if y is not None:
        across, up = numbers(x, "x", (1, 2)), numbers(y, "y")
        if across.shape not in (up.shape, (*up.shape, 1)):
            raise InputError(f"x has the shape {across.shape} and y {up.shape}. Give one x for each y.")
        return across.ravel(), up, (name_of(x), name_of(y))
    values = numbers(x, "x", (1, 2))
    if values.ndim == 1:
        return np.arange(len(values), dtype=float), values, ("", name_of(x))
    if values.shape[1] != 2:
        raise InputError(f"x has {values.shape[1]} columns. Choose two of them, or give x and y.")
    first, second = map(str, getattr(x, "columns", ("", "")))
    return values[:, 0].copy(), values[:, 1].copy(), (first, second)


def name_of(values: Any) -> str:
    name = next(iter(values.columns)) if hasattr(values, "columns") else getattr(values, "name", None)
    return "" if name is None else str(name)


def one_each(values: Any, count: int, what: str) -> list[Any]:
    entries = [values] * count if np.ndim(values) == 0 else np.asarray(values, object).ravel().tolist()
    if len(entries) != count:
        raise InputError(f"{what} has {len(entries):,} entries, and needs {count:,}.")
    return entries


def class_codes(classes: Any, count: int) -> tuple[tuple[str, ...], np.ndarray]:
    """The sorted names, and each point's place among them; -1 where the class is missing."""
    entries = one_each(classes, count, "classes")
    known = {value for value in entries if value is not None and str(value) not in ("nan", "<NA>", "NaT")}
    levels = sorted(known, key=lambda value: (isinstance(value, str), value))
    places = {value: place for place, value in enumerate(levels)}
    names = (str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in levels)
    return tuple(names), np.array([places.get(value, -1) for value in entries])


def class_emoji(emoji: Any, levels: tuple[str, ...]) -> tuple[str, ...]:
    """One for each class, or for points with no classes. A class that a dict leaves out keeps its symbol."""
    if not isinstance(emoji, dict):
        return tuple(map(str, one_each(emoji, len(levels) or 1, "emoji")))
    names, places = class_codes(list(emoji), len(emoji))
    given = {
        names[place]: str(text) for place, text in zip(places, emoji.values(), strict=True) if place >= 0
    }
    if given.keys().isdisjoint(levels):
        raise InputError(f"emoji names none of the classes, which are: {listed(levels) or 'not given'}.")
    return tuple(given.get(level, "") for level in levels)


def colour_number(color: str | int | None) -> int | None:
    if color is None:
        return None
    if color in ("grey", "gray"):
        return -1
    if color in COLOURS:
        return COLOURS.index(color)
    if isinstance(color, int | np.integer) and color >= 0:
        return int(color) % len(COLOURS)
    raise InputError(
        f"There is no colour {color!r}. Choose from {', '.join(COLOURS)} and grey, or give a number."
    )


def pixel_bytes(pixels: Any, limits: tuple[float, float] | None = None) -> np.ndarray:
    if np.ndim(pixels) == 2 and (limits is not None or np.asarray(pixels).dtype != np.uint8):
        greys = numbers(pixels, "pixels", (2,))
        known = greys[~np.isnan(greys)]
        low, high = limits or ((known.min(), known.max()) if known.size else (0, 1))
        pixels = np.nan_to_num((greys - low) / (high - low) if high != low else greys).clip(0, 1)
    return read_image(pixels).pixels.copy()
