"""Telling a scribble from a drawing. Every scribble has nearest drawings, and they often agree."""

from collections.abc import Sequence

import numpy as np

from pellucid.algorithms.ink.strokes import LENGTH, pieces_of
from pellucid.analysis.sketch.features import Strokes

# Most scribbles of several generated kinds score over this, and about one real drawing in twenty.
STRANGE = 3.6


def is_strange(strokes: Strokes, nearest: Sequence[Strokes], gap: float, projected_gap: float) -> bool:
    """The gaps are to the nearest training drawing, in the direction histograms and in their projection."""
    excess = np.log(_tangle(strokes) / np.median([_tangle(other) for other in nearest]))
    return bool(gap > 0 and 2 * gap + projected_gap + max(excess, 0) > STRANGE)


def _tangle(strokes: Strokes) -> float:
    """High for much ink in few strokes."""
    return float(pieces_of(strokes)[:, LENGTH].sum() / np.sqrt(len(strokes)))
