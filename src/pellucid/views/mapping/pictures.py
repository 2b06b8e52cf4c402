"""Still pictures of a map, and where its labels belong."""

from dataclasses import replace

import numpy as np

from pellucid.views.scene import Axis, Label, Scatter

MAP_X, MAP_Y = Axis("Map x"), Axis("Map y")
MOST_STILL_POINTS = 2500
SMALLEST_BIN = 5


def sample_rows(rows: int, most: int) -> np.ndarray:
    """All rows or the same random sample of them each time, in table order."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def densest_patches(position: np.ndarray, labels: np.ndarray) -> dict[int, tuple[float, float]]:
    """The middle of each group's fullest patch. A group's mean could fall between its patches."""
    side = 20
    cells = _cells(position, side)[labels >= 0]
    position, labels = position[labels >= 0], labels[labels >= 0]
    if not len(labels):
        return {}
    ids = np.flatnonzero(np.bincount(labels))
    group = np.searchsorted(ids, labels)
    flat = (group * side + cells[:, 0]) * side + cells[:, 1]
    counts = np.bincount(flat, minlength=len(ids) * side**2).reshape(-1, side, side)
    padded = np.pad(counts, ((0, 0), (1, 1), (1, 1)))
    around = sum(padded[:, i : i + side, j : j + side] for i in range(3) for j in range(3))
    fullest = np.where(counts > 0, around + counts, 0).reshape(len(ids), -1).argmax(axis=1)
    inside = flat == group * side**2 + fullest[group]
    size = np.bincount(group[inside])
    x, y = (np.bincount(group[inside], position[inside, axis]) / size for axis in (0, 1))
    return {int(id_): (float(x[at]), float(y[at])) for at, id_ in enumerate(ids)}


def still_map(position: np.ndarray, labels: np.ndarray) -> Scatter:
    """Rows coloured by subgroup."""
    rows = sample_rows(len(position), MOST_STILL_POINTS)
    caption = f"A random {len(rows):,} of {len(position):,} rows." if len(rows) < len(position) else ""
    return replace(by_subgroup(position[rows], labels[rows], position, labels), caption=caption)


def binned_map(position: np.ndarray, labels: np.ndarray) -> Scatter:
    """The same picture with nothing in it about any single row."""
    side = int(np.clip(np.sqrt(len(position) / 2), 3, 40))
    cells = _cells(position, side)
    ids, group = np.unique(labels, return_inverse=True)
    flat = (cells[:, 0] * side + cells[:, 1]) * len(ids) + group
    tally = np.bincount(flat, minlength=side**2 * len(ids)).reshape(side**2, len(ids))
    kept = np.flatnonzero(tally.sum(axis=1) >= SMALLEST_BIN)
    counts, commonest = tally[kept].sum(axis=1), ids[tally[kept].argmax(axis=1)]
    centres = np.column_stack(np.divmod(kept, side)) + 0.5  # in bins: the map's edges are rows' coordinates
    picture = by_subgroup(centres, commonest, centres.repeat(counts, axis=0), commonest.repeat(counts))
    caption = (
        "Each mark stands for the rows in one square of the map: the more rows, the larger it is, and it "
        "takes the colour of their commonest subgroup."
    )
    if hidden := len(position) - int(counts.sum()):
        caption += f" Squares with fewer than {SMALLEST_BIN} rows are not drawn ({hidden:,} rows in all)."
    x, y = Axis("Map x, in squares", (0, side)), Axis("Map y, in squares", (0, side))
    return replace(picture, x=x, y=y, counts=counts, caption=caption)


def by_subgroup(points: np.ndarray, groups: np.ndarray, position: np.ndarray, labels: np.ndarray) -> Scatter:
    anchors = densest_patches(position, labels) if len(labels) else {}
    return Scatter(
        MAP_X,
        MAP_Y,
        (points[:, 0].astype(np.float32), points[:, 1].astype(np.float32)),
        np.maximum(groups - 1, -1).astype(np.int16),
        legend=(("No subgroup", -1),) if (groups < 0).any() else (),
        labels=tuple(Label(str(id_), x, y, id_ - 1) for id_, (x, y) in anchors.items()),
    )


def _cells(position: np.ndarray, side: int) -> np.ndarray:
    low, span = position.min(axis=0), np.ptp(position, axis=0)
    return np.minimum((position - low) / np.where(span > 0, span, 1) * side, side - 1).astype(np.int64)
