"""A grid of classes as a PNG of exactly its size."""

import io

import numpy as np
from PIL import Image

from pellucid.render.still.marks import HUES, colours_of


def region_png(places: np.ndarray, classes: int) -> bytes:
    """Row 0 goes at the bottom. A pixel's value is its class's place, which the palette colours."""
    if classes > 256:  # more than a palette holds
        image = Image.fromarray(places[::-1].astype(np.uint16))
    else:
        image, styles = Image.fromarray(places[::-1].astype(np.uint8)), np.arange(classes)
        strengths = 1 - styles // len(HUES) / (1 + (classes - 1) // len(HUES))  # a repeated hue is paler
        image.putpalette(
            np.rint(255 * (1 - strengths[:, None] * (1 - colours_of(styles)))).astype(np.uint8).tobytes()
        )
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()
