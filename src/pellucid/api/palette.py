"""`palette`: the few colours that best stand for a picture."""

from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from pellucid.analysis.palette import PaletteResult, find_palette, palette_dict
from pellucid.api.report import Report, path_of
from pellucid.data.images import read_image, write_image
from pellucid.data.writing import check_outputs
from pellucid.render.terminal import scene_text
from pellucid.views.palette import palette_scene, palette_summary, strip
from pellucid.views.scene import Scene


class Palette(Report):
    """`colours` (RGB bytes), `hex` and `shares`, the commonest first. In a notebook it shows its page."""

    def __init__(self, result: PaletteResult, source: str | None = None) -> None:
        self.result, self._source = result, source
        self.colours, self.hex, self.shares = result.colours, result.codes(), result.shares

    def repainted(self) -> np.ndarray:
        """The picture in the palette's colours: RGB bytes, or RGBA if any pixel is not opaque."""
        pixels = self.result.repainted()
        return pixels[..., :3] if self.result.photo.is_opaque else pixels

    def strip(self) -> np.ndarray:
        """The colours side by side as RGB bytes, each as wide as its share."""
        return strip(self.colours, self.shares)

    def to_dict(self) -> dict[str, Any]:
        """What `pellucid palette --json` prints."""
        return palette_dict(self.result)

    def save(self, path: str | PathLike[str], row_data: bool = True, *, scale: float = 2) -> None:
        """Write the page with the replay (.html), or the repainted picture (.png, .jpg and so on)."""
        if is_page(path):
            super().save(path, row_data, scale=scale)
        else:
            check_outputs([fspath(path)], [self._source])
            write_image(fspath(path), self.result.photo._replace(pixels=self.result.repainted()))

    def _scene(self, row_data: bool) -> Scene:
        return palette_scene(self.result) if row_data else palette_summary(self.result)

    def __str__(self) -> str:
        return scene_text(palette_summary(self.result))

    def __repr__(self) -> str:
        return f"<Palette of {self.result.photo.name}: {' '.join(self.hex)}>"


def is_page(path: str | PathLike[str]) -> bool:
    return Path(path).suffix.lower() in (".html", ".htm")


def palette(image: Any, k: int = 8, *, seed: int = 0) -> Palette:
    """The `k` colours that best stand for a picture: a path, a Pillow image, or an array of pixels.

    >>> palette([[[255, 0, 0], [253, 0, 0], [0, 0, 255]]], 2).hex
    ['#fe0000', '#0000ff']
    """
    source = path_of(image) or getattr(image, "filename", None)
    return Palette(find_palette(read_image(image), k, seed), source or None)
