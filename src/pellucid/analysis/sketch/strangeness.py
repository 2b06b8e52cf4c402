"""Telling a scribble or a bare line from a drawing. They too have nearest drawings, which often agree."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from pellucid.algorithms.ink.strokes import LENGTH, pieces_of
from pellucid.analysis.sketch.features import Strokes

# Most scribbles of several generated kinds score over this, and about one real drawing in twenty.
STRANGE = 3.6
BARE = 1.5  # ink, in diagonals of the drawing: a line has 1, and the thinnest closed shape 2
COMPARED = 15  # drawings of a label are enough to tell whether it is drawn as a line


def is_scribble(strokes: Strokes, nearest: Sequence[Strokes], gap: float, projected_gap: float) -> bool:
    """The gaps are to the nearest training drawing, in the direction histograms and in their projection."""
    excess = np.log(_tangle(strokes) / np.median([_tangle(other) for other in nearest]))
    return bool(2 * gap + projected_gap + max(excess, 0) > STRANGE)


def is_stray_line(strokes: Strokes, of_its_label: Iterable[Strokes]) -> bool:
    """A bare line is a drawing only of a label, such as "minus", whose drawings are mostly bare lines."""
    return _is_bare(strokes) and bool(np.mean(list(map(_is_bare, islice(of_its_label, COMPARED)))) <= 0.5)


def _is_bare(strokes: Strokes) -> bool:
    ink = sum(np.hypot(*np.diff(stroke, axis=0).T).sum() for stroke in strokes)
    return bool(ink <= BARE * np.hypot(*np.ptp(np.concatenate(strokes), axis=0)))


def _tangle(strokes: Strokes) -> float:
    """High for much ink in few strokes."""
    return float(pieces_of(strokes)[:, LENGTH].sum() / np.sqrt(len(strokes)))
