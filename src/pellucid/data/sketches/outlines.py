"""A drawing in few characters, for thumbnails."""

import numpy as np

from pellucid.data.sketches.drawings import Strokes

PAD, SIDE = 400, 100
STEP = 3  # along a stroke, between the points that are kept
MOST_POINTS = 600


def outline(strokes: Strokes) -> str:
    """SVG path data in a 100 × 100 box: the pad, widened if need be to hold all the ink."""
    points = np.concatenate(strokes)
    low = np.minimum(points.min(axis=0), 0)
    points = (points - low) * (SIDE / max(PAD, (points - low).max()))
    lengths = np.array([len(stroke) for stroke in strokes])
    ends = np.cumsum(lengths)
    travelled = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    kept = np.diff(travelled // max(STEP, travelled[-1] / MOST_POINTS), prepend=-1) > 0
    kept[ends - lengths] = kept[ends - 1] = True
    whole = np.rint(points[kept]).astype(int)
    moves = np.diff(whole, axis=0).ravel().tolist()
    stops = np.cumsum(kept)[ends - 1].tolist()
    return "".join(
        f"M{whole[start, 0]} {whole[start, 1]}l{' '.join(map(str, moves[2 * start : 2 * stop - 2] or (0, 0)))}"
        for start, stop in zip([0, *stops], stops, strict=False)
    ).replace(" -", "-")
