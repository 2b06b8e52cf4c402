"""Time to an event when some rows are lost to follow-up. At a tie, events come before losses."""

from typing import NamedTuple

import numpy as np


class Curve(NamedTuple):
    """A Kaplan-Meier curve, at each distinct time."""

    time: np.ndarray
    event_free: np.ndarray  # just after that time
    at_risk: np.ndarray  # just before it
    variance: np.ndarray  # Greenwood's

    def at(self, time: float) -> tuple[float, float]:
        """The event-free share and its variance."""
        last = int(np.searchsorted(self.time, time, "right")) - 1
        return (1.0, 0.0) if last < 0 else (float(self.event_free[last]), float(self.variance[last]))


def _tally(time: np.ndarray, event: np.ndarray) -> tuple[np.ndarray, ...]:
    """The distinct times, each row's place among them, and the events, losses and rows at risk at each."""
    times, place = np.unique(time, return_inverse=True)
    leaving, events = np.bincount(place), np.bincount(place, event * 1.0)
    return times, place, events, leaving - events, np.cumsum(leaving[::-1])[::-1]


def kaplan_meier(time: np.ndarray, event: np.ndarray) -> Curve:
    times, _, events, _, at_risk = _tally(time, event)
    event_free = np.cumprod(1 - events / at_risk)
    return Curve(
        times, event_free, at_risk, event_free**2 * np.cumsum(events / at_risk / (at_risk - events).clip(1))
    )


def still_followed(time: np.ndarray, event: np.ndarray, until: np.ndarray) -> np.ndarray:
    """The chance of not being lost before each of the times `until`."""
    times, _, events, losses, at_risk = _tally(time, event)
    kept = np.cumprod(1 - losses / (at_risk - events).clip(1))
    return np.append(1, kept)[np.searchsorted(times, until)]


def loss_residuals(time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Whether each row was lost, less how often one followed so long is. Nothing predicts it if losses are random."""
    _, place, events, losses, at_risk = _tally(time, event)
    hazard = losses / (at_risk - events).clip(1)
    return ~event - np.cumsum(hazard)[place] + event * hazard[place]


def censoring_weights(time: np.ndarray, event: np.ndarray, horizon: float, strata: np.ndarray) -> np.ndarray:
    """A row whose fate at the horizon is known stands in for those of its stratum who were lost; they weigh 0."""
    weights = np.zeros(len(time))
    for stratum in np.unique(strata):
        rows = strata == stratum
        followed = still_followed(time[rows], event[rows], np.minimum(time[rows], horizon))
        weights[rows] = (event[rows] | (time[rows] >= horizon)) / followed
    return weights
