"""A scene's records as JSON values, for the front end."""

import base64
import dataclasses
import io
import math
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
lazy from PIL import Image

from pellucid.views.figures import Dots, Picture, Player, Regions, Stroke
from pellucid.views.scene import Panel

Packer = Callable[[np.ndarray], dict[str, Any]]


class _Pool:
    """A player's arrays, each stored once however many frames hold it."""

    def __init__(self) -> None:
        self.packed: list[dict[str, Any]] = []
        self._places: dict[tuple[object, ...], int] = {}

    def add(self, array: np.ndarray, pack: Packer) -> dict[str, int]:
        key = pack, array.dtype.str, array.shape, array.tobytes()
        if key not in self._places:
            self._places[key] = len(self.packed)
            self.packed.append(pack(array))
        return {"pooled": self._places[key]}


def to_payload(value: object, pool: _Pool | None = None) -> object:
    """Arrays become little-endian base64, a panel or mark gains its `kind`, and NaN becomes null."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [to_payload(item, pool) for item in value]
    if isinstance(value, np.ndarray):
        return _stored(value, _typed_array, pool)
    if isinstance(value, np.generic):
        return to_payload(value.item())
    if isinstance(value, dict):
        return {key: to_payload(item, pool) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        return _record(value, pool)
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")


def _record(value: Any, pool: _Pool | None) -> dict[str, object]:
    record: dict[str, object] = {}
    match value:
        case Player():
            pool = _Pool()
            record["pool"] = pool.packed
        case Regions():
            record = {"styles": _stored(value.styles, _deflated, pool), "columns": value.styles.shape[1]}
        case Picture():
            record["pixels"] = _stored(value.pixels, _png, pool)
    if isinstance(value, Panel | Dots | Stroke | Regions):
        record["kind"] = type(value).__name__
    rest = (field.name for field in dataclasses.fields(value) if field.name not in record)
    return {name: to_payload(getattr(value, name), pool) for name in rest} | record


def _stored(array: np.ndarray, pack: Packer, pool: _Pool | None) -> dict[str, Any]:
    return pack(array) if pool is None else pool.add(array, pack)


def _typed_array(array: np.ndarray) -> dict[str, Any]:
    if array.dtype.itemsize == 8:
        array = array.astype(np.float64, copy=False)  # JavaScript's 64-bit integers do not mix with numbers
    packed = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return {"dtype": array.dtype.name, "base64": _base64(packed)}


def _deflated(styles: np.ndarray) -> dict[str, Any]:
    """Regions are long runs of a few small numbers, so millions of cells shrink to kilobytes."""
    narrow = styles.astype("<i1" if styles.max(initial=0) < 128 else "<i4", copy=False)
    return {
        "dtype": narrow.dtype.name,
        "length": narrow.size,
        "deflated": _base64(zlib.compress(narrow.tobytes())),
    }


def _png(pixels: np.ndarray) -> dict[str, Any]:
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8, copy=False)).save(file, "PNG")
    return {"png": _base64(file.getvalue()), "width": pixels.shape[1], "height": pixels.shape[0]}


def _base64(packed: bytes) -> str:
    return base64.b64encode(packed).decode("ascii")
