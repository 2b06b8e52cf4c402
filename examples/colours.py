"""Count a picture's colours, cluster them, and repaint it. It writes into the current folder.

python examples/colours.py [IMAGE]
"""

import sys

import numpy as np

import pellucid
from pellucid import plot


def generated_sunset(height=240, width=360):
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1.5 : width * 1j]
    pixels = (1 - y[..., None]) * (40, 60, 150) + y[..., None] * (330, 150, 20)
    pixels[np.hypot(x - 0.5, y - 0.55) < 0.14] = 255, 235, 150
    pixels[y > 0.72 + 0.07 * np.sin(6 * x)] = 25, 60, 45
    return (pixels + np.random.default_rng(0).normal(0, 4, pixels.shape)).clip(0, 255).astype(np.uint8)


picture = sys.argv[1] if len(sys.argv) > 1 else generated_sunset()

# A pixel is a row of three numbers, so k-means can cluster pixels like any other rows.
palettes = {k: pellucid.palette(picture, k) for k in (2, 6, 16)}
print(palettes[6])
for k, palette in palettes.items():
    print(f"{k} colours leave a mean squared error of {palette.to_dict()['mean_squared_error']:.0f}")

pictures = [plot.image(picture), *(plot.image(palette.repainted()) for palette in palettes.values())]
titles = ["Original", *(f"{k} colours" for k in palettes)]
pellucid.grid(pictures, columns=2, titles=titles).save("colours-compared.html")
palettes[6].save("colours-replay.html")
palettes[6].save("colours-repainted.png")
print("Wrote colours-compared.html, colours-replay.html and colours-repainted.png")
