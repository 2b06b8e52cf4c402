"""Pictures to upright 8-bit pixels, and back."""

import io
import struct
import warnings
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from pellucid.data.sources import read_bytes, source_name
from pellucid.data.writing import write_atomically
from pellucid.errors import InputError

MAX_PIXELS = 64_000_000
# Pillow knows more, but some of those run other programs or decode before they give their size.
READABLE = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
WRITABLE = {
    ".png": "PNG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF",
    ".gif": "GIF", ".bmp": "BMP", ".jpg": "JPEG", ".jpeg": "JPEG",
}  # fmt: skip
_TRANSPARENT = ("PNG", "WEBP", "TIFF")
_SAVING: dict[str, dict[str, Any]] = {
    "WEBP": {"lossless": True},
    "TIFF": {"compression": "tiff_adobe_deflate"},
    "JPEG": {"quality": 95, "subsampling": 0},
}


class Photo(NamedTuple):
    name: str
    pixels: np.ndarray  # (height, width, 4) bytes: red, green, blue and alpha
    profile: bytes | None = None  # the ICC profile that says what the numbers look like
    notes: tuple[str, ...] = ()

    @property
    def is_opaque(self) -> bool:
        return bool(self.pixels[..., 3].min() == 255)


def read_image(source: Any) -> Photo:
    """From a path, a Pillow image, or an array of grey, RGB or RGBA pixels."""
    if isinstance(source, str | PathLike):
        return _read_file(fspath(source))
    return _photo("the image", source if isinstance(source, Image.Image) else _from_array(np.asarray(source)))


def shrunk(pixels: np.ndarray, longest: int, smooth: bool = True) -> np.ndarray:
    """No longer than `longest` on either side. Unless `smooth`, with no new colours."""
    image = Image.fromarray(pixels)
    method = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
    image.thumbnail((longest, longest), method, reducing_gap=None)
    small = np.array(image)
    small[small[..., 3] == 0] = 0  # what cannot be seen is not passed on
    return small


def image_format(path: str, photo: Photo) -> str:
    """The format that this ending asks for, if it can hold the picture."""
    kind = WRITABLE.get(Path(path).suffix.lower())
    if kind is None:
        raise InputError(
            f"Cannot tell what to write to {path}. End its name with .html or {', '.join(WRITABLE)}."
        )
    if kind not in _TRANSPARENT and not photo.is_opaque:
        raise InputError(
            f"{path} would lose the transparency of {photo.name}. End its name with .png instead."
        )
    return kind


def write_image(path: str, photo: Photo) -> None:
    """The pixels and their colour profile only: no camera, date or place."""
    kind, image, content = image_format(path, photo), Image.fromarray(photo.pixels), io.BytesIO()
    try:
        image = image.convert("RGB") if photo.is_opaque else image
        image.save(content, kind, icc_profile=photo.profile, **_SAVING.get(kind, {}))
    except (OSError, ValueError, struct.error) as error:
        raise InputError(f"Cannot write {path}: {error}. End its name with .png instead.") from None
    write_atomically(path, content.getvalue())


def _read_file(path: str) -> Photo:
    name = source_name(path)
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder. Name a picture in it.")
    content = io.BytesIO(read_bytes(path))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about sizes that are refused below, and damaged metadata
            with Image.open(content, formats=READABLE) as image:
                return _photo(name, image)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise _too_large(name) from None
    except UnidentifiedImageError:
        raise InputError(
            f"{name} is not a picture in a known format ({', '.join(READABLE)}). Save it as PNG."
        ) from None
    except Exception as error:  # each decoder has its own errors
        raise InputError(f"{name} is damaged or cut short ({error}). Save or copy it again.") from None


def _too_large(name: str) -> InputError:
    return InputError(f"{name} has more than the limit of {MAX_PIXELS:,} pixels. Save a smaller copy.")


def _photo(name: str, image: Image.Image) -> Photo:
    if image.width * image.height > MAX_PIXELS:  # known from the header, before anything is decoded
        raise _too_large(name)
    notes = ["The file holds several pictures; the first is used."] * getattr(image, "is_animated", False)
    profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255
        values, full = np.asarray(image), 1 if image.mode == "F" else 65535
        if full > 255 and 0 < values.max() <= 255:
            notes.append(f"Its 16-bit values reach only {values.max()} of 65,535, so it is nearly black.")
        clear = values == image.info.get("transparency", -1)
        image = Image.fromarray(np.dstack([_to_bytes(name, values, full), ~clear * np.uint8(255)]))
    return Photo(name, np.asarray(image.convert("RGBA")), profile, tuple(notes))


def _from_array(values: np.ndarray) -> Image.Image:
    if (
        values.dtype.kind not in "buif"
        or not values.size
        or values.ndim < 2
        or values.shape[2:] not in ((), (3,), (4,))
    ):
        raise InputError(
            "Give a path, or numbers shaped (height, width), (height, width, 3) or (height, width, 4)."
        )
    if values.shape[0] * values.shape[1] > MAX_PIXELS:
        raise _too_large("the image")
    full = 1 if values.dtype.kind in "bf" else 65535 if values.dtype == np.uint16 else 255
    return Image.fromarray(values if values.dtype == np.uint8 else _to_bytes("the image", values, full))


def _to_bytes(name: str, values: np.ndarray, full: int) -> np.ndarray:
    if not (values.min() >= 0 and values.max() <= full):
        raise InputError(f"The values of {name} must lie between 0 and {full:,}. Scale them to that range.")
    return np.rint(values * (255 / full)).astype(np.uint8)
