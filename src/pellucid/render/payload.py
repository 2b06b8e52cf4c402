"""A scene's records as JSON values, for the front end."""

import base64
import dataclasses
import math

import numpy as np

from pellucid.views.scene import Panel


def to_payload(value: object) -> object:
    """Arrays become little-endian base64, a panel gains its `kind`, and NaN becomes null."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [to_payload(item) for item in value]
    if isinstance(value, np.ndarray):
        return _typed_array(value)
    if isinstance(value, np.generic):
        return to_payload(value.item())
    if isinstance(value, dict):
        return {key: to_payload(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        record = {field.name: to_payload(getattr(value, field.name)) for field in dataclasses.fields(value)}
        return record | {"kind": type(value).__name__} if isinstance(value, Panel) else record
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")


def _typed_array(array: np.ndarray) -> dict[str, str]:
    if array.dtype.itemsize == 8:
        array = array.astype(np.float64, copy=False)  # JavaScript's 64-bit integers do not mix with numbers
    packed = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return {"dtype": array.dtype.name, "base64": base64.b64encode(packed).decode("ascii")}
