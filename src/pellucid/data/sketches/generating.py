"""The generator behind example:sketches: shapes drawn by an unsteady, simulated hand."""

from functools import cache

import numpy as np

from pellucid.data.sketches.drawings import PROMPTS, Drawing, Strokes
from pellucid.data.sketches.shapes import SHAPES, Pen

_PAD = 400


def generate_sketches(contributors: int = 150, seed: int = 0) -> list[Drawing]:
    """One drawing of each prompt from each of so many made-up contributors."""
    return [drawing for number in range(1, contributors + 1) for drawing in _sitting(number, seed)]


@cache
def _sitting(number: int, seed: int) -> tuple[Drawing, ...]:
    random = np.random.default_rng([seed, number])
    shake = random.uniform(0.3, 1.6)
    contributor, name = f"generated-{seed}-{number:04}", f"Generated {number}"
    drawings = []
    for label in PROMPTS:
        pen = Pen(random)
        SHAPES[label](pen)
        drawings.append(Drawing(label, _by_hand(pen.strokes, shake, random), contributor, name, True))
    return tuple(drawings)


def _by_hand(strokes: list[np.ndarray], shake: float, random: np.random.Generator) -> Strokes:
    size = np.ptp(np.concatenate(strokes), axis=0).max()
    # Each stroke starts a little off its mark.
    traced = [_traced(stroke / size) + random.normal(0, 0.005 * shake, 2) for stroke in strokes]
    points = np.concatenate(traced)
    for waves, reach in ((3, 0.016), (9, 0.006), (25, 0.002)):  # from bad proportions down to tremor
        phases = points @ random.normal(0, waves, (2, 3)) + random.uniform(0, 2 * np.pi, 3)
        points = points + np.sin(phases) @ random.normal(0, reach * shake, (3, 2))
    points = points @ (np.eye(2) + random.normal(0, 0.04, (2, 2)))
    points -= points.min(axis=0)
    points *= random.uniform(0.45, 0.92) * _PAD / points.max()
    points = np.rint(points + (_PAD - points.max(axis=0)) * random.uniform(0.25, 0.75, 2))
    points.flags.writeable = False
    return tuple(np.split(points, np.cumsum([len(stroke) for stroke in traced[:-1]])))


def _traced(corners: np.ndarray) -> np.ndarray:
    """Evenly spaced points along the line, as a pointer reports them."""
    along = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
    stops = np.linspace(0, along[-1], 3 + int(along[-1] * 45))
    return np.column_stack([np.interp(stops, along, axis) for axis in corners.T])
