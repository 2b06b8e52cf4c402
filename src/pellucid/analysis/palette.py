"""A picture's palette: k-means on its distinct colours, each weighted by its pixels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pellucid.algorithms.centres import nearest
from pellucid.algorithms.colours import Colours, coarsened, distinct_colours, repainted
from pellucid.algorithms.learners import Data, kmeans
from pellucid.algorithms.learners.parts.limits import whole
from pellucid.analysis.learning.lesson import Lesson, Names, Run
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.data.images import Photo
from pellucid.errors import InputError

MOST_COLOURS = 256
STARTS = 24
FEW_COLOURS = 1000  # so few need no summary to try the starts on
TOLERANCE = 1e-6


@dataclass(frozen=True)
class PaletteResult:
    photo: Photo
    distinct: Colours
    run: Run
    colours: np.ndarray  # (colours, 3) bytes, the commonest first
    shares: np.ndarray
    labels: np.ndarray  # for each distinct colour
    error: float  # the mean squared RGB distance from a pixel to its paint
    notes: tuple[str, ...]

    def repainted(self) -> np.ndarray:
        return repainted(self.photo.pixels, self.distinct.values, self.labels, self.colours)

    def codes(self) -> list[str]:
        return [f"#{bytes(colour).hex()}" for colour in self.colours]


def find_palette(photo: Photo, k: int, seed: int = 0) -> PaletteResult:
    whole("k", k, 1)
    whole("The seed", seed, 0)
    if k > MOST_COLOURS:
        raise InputError(f"k is {k}. A palette has at most {MOST_COLOURS} colours.")
    distinct, notes = distinct_colours(photo.pixels), list(photo.notes)
    values, weights = distinct
    if not len(values):
        raise InputError(
            f"Every pixel of {photo.name} is transparent. Choose a picture with something to see."
        )
    if len(values) < k:
        notes.append(f"The picture has fewer distinct colours than the {k} asked for, so it is unchanged.")
    settings = _settings(distinct, min(k, len(values)), seed)
    run = Lesson(LEARNERS["kmeans"], settings, _data(distinct), Names(("Red", "Green", "Blue"))).replay()

    # The figures are those of the picture that is written, whose colours are whole numbers.
    paints = np.rint(run.model.centres)
    labels = nearest(values, paints)
    sizes = np.bincount(labels, weights, len(paints))
    error = float(weights @ ((values - paints[labels]) ** 2) @ np.ones(3) / sizes.sum())
    order = (-sizes).argsort(kind="stable")
    used = order[: np.count_nonzero(sizes)]
    colours, shares = paints[used].astype(np.uint8), sizes[used] / sizes.sum()
    return PaletteResult(photo, distinct, run, colours, shares, order.argsort()[labels], error, tuple(notes))


def palette_dict(result: PaletteResult) -> dict[str, Any]:
    height, width, _ = result.photo.pixels.shape
    entries = zip(result.codes(), result.colours.tolist(), result.shares.tolist(), strict=True)
    return {
        "width": width,
        "height": height,
        "pixels": width * height,
        "distinct_colours": len(result.labels),
        "palette": [{"hex": code, "rgb": colour, "share": share} for code, colour, share in entries],
        "mean_squared_error": result.error,
        "steps": result.run.model.iterations + 1,
        "notes": list(result.notes),
    }


def _data(colours: Colours) -> Data:
    return Data(colours.values, weights=colours.weights)


def _settings(distinct: Colours, k: int, seed: int) -> kmeans.Settings:
    """Many starts are tried on a coarse summary of the colours, and the best is run on all of them."""
    settings = kmeans.Settings(k, n_init=STARTS, tol=TOLERANCE, random_state=seed)
    if len(distinct.values) > FEW_COLOURS:
        for side in (8, 4, 2):
            if len((summary := coarsened(distinct, side)).values) >= 20 * k:
                return replace(settings, init=next(kmeans.steps(_data(summary), settings)).centres.tolist())
    return settings
