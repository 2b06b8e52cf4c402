"""Whether a real gap parts two sets of rows, or they are two ends of one gradient."""

import numpy as np

FEWEST_VALUES = 8  # a column with no more values than this has steps, not gaps
_WINDOW_EDGES = np.arange(-6, 23) / 16  # 0 is one sample's median, and 1 the other's


def measurements(values: np.ndarray, is_category: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the columns that can have gaps, and those columns standardised.

    Each value is smeared over the column's resolution, or whole numbers would have a gap between each pair.
    """
    places, columns = [], []
    for place in np.flatnonzero(~is_category):
        column = values[:, place]
        known = np.sort(column[np.isfinite(column)])
        steps = np.diff(known)
        steps = steps[steps > 0]
        if len(steps) < FEWEST_VALUES:
            continue
        low, middle, high = known[(np.array([0.002, 0.5, 0.998]) * len(known)).astype(int)]
        smear = (np.arange(len(column)) * np.sqrt(place + 2.1)) % 1 - 0.5
        column = (
            np.where(np.isnan(column), middle, column).clip(low, high) - middle + smear * np.median(steps)
        )
        places.append(place)
        columns.append(column / np.abs(column).max())
    stacked = np.column_stack(columns) if columns else np.empty((len(values), 0))
    return np.array(places, int), stacked / stacked.std(axis=0)


def has_valley(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether the two samples, pooled, thin out clearly somewhere between their medians."""
    a, b = np.sort(a), np.sort(b)
    near, far = a[len(a) // 2], b[len(b) // 2]
    if near == far:
        return False
    edges = near + (far - near) * _WINDOW_EDGES
    below = np.searchsorted(a, edges) + np.searchsorted(b, edges)
    counts = np.abs(below[4:] - below[:-4])  # windows a quarter of the way wide, centred 1/16 apart
    lowest = 6 + int(counts[6:-6].argmin())
    valley, peak = counts[lowest], min(counts[:lowest].max(), counts[lowest + 1 :].max())
    return bool(valley < 0.5 * peak and peak - valley > (3.3 if valley else 1.9) * np.sqrt(peak + valley))


def are_parted(a: np.ndarray, b: np.ndarray) -> bool:
    """Look for a valley along the direction that best tells two (rows, columns) sets apart."""
    centre_a, centre_b = a.mean(axis=0), b.mean(axis=0)
    off_a, off_b = a - centre_a, b - centre_b
    scatter = off_a.T @ off_a / len(a) + off_b.T @ off_b / len(b)
    # With few rows for its columns, a direction can be found that parts any two sets.
    trust = len(a) + len(b)
    trust /= trust + 5 * a.shape[1]
    blend = trust * scatter + np.eye(len(scatter)) * ((1 - trust) * scatter.trace() / len(scatter) + 1e-9)
    direction = np.linalg.solve(blend, centre_b - centre_a)
    return has_valley(a @ direction, b @ direction)
