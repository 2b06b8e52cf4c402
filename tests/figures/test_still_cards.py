import io

import numpy as np
from PIL import Image

from pellucid.render.still.marks import HUES
from pellucid.render.still.picture import render_still
from pellucid.views.scene import Card, Cards, Scene, Section, Share


def test_a_bars_parts_take_the_legends_colours():
    card = Card("Humidity", "", "", shares=(Share("High", "90%", [0.9, 0.1]),))
    scene = Scene("", "", (Section("", (Cards((card,), legend=(("Yes", 1), ("No", 0))),)),))
    pixels = np.asarray(Image.open(io.BytesIO(render_still(scene, "png"))).convert("RGB"))
    no, yes = ((pixels == tuple(bytes.fromhex(hue[1:]))).all(axis=2).sum() for hue in HUES[:2])
    assert yes > 3 * no > 0
