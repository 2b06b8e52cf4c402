"""An outcome with a follow-up time: the event by a horizon, allowing for rows that were lost before it."""

from dataclasses import replace

import numpy as np

from pellucid.algorithms import survival
from pellucid.algorithms.scores import has_signal
from pellucid.algorithms.targets import Targets
from pellucid.analysis.mapping.predictor import Training, fit_predictor
from pellucid.analysis.mapping.result import FollowUp, Outcome
from pellucid.analysis.mapping.settings import MapSettings
from pellucid.data.kinds.identifiers import words_of
from pellucid.data.notes import counted, exactly
from pellucid.data.schema import Schema
from pellucid.data.table import Table
from pellucid.errors import InputError

FEWEST_KNOWN = 10


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_UNITS = _set(
    "time times day days week weeks month months mo mos mths year years yr yrs duration period length"
)
_FOLLOWED = _set("followup follow fu fup futime survival surv survtime stime tte os pfs dfs rfs dss efs")
_ENDPOINTS = _set("event death died dead relapse recurrence progression failure censoring censor outcome")
_FILLERS = _set("up of in to until or overall total free disease specific last d m y")
_EVENT_NAMES = _ENDPOINTS | _set(
    "status fustat censored cens mortality deceased survived alive vital relapsed recurred"
)
_GOOD_ENDS = _set("survived survival survivor alive living censored censor")
_BAD_ENDS = _ENDPOINTS - _set("censoring censor outcome") | _set(
    "deceased relapsed recurred progressed mortality"
)


def follow_up_columns(table: Table, target: str) -> list[str]:
    """Columns plainly named as follow-up or survival time; the one that shares words with the outcome first."""
    wanted = set(words_of(target))

    def is_named(name: str) -> bool:
        words = set(words_of(name))
        if not words or words - _UNITS - _FOLLOWED - _ENDPOINTS - _FILLERS:
            return False
        timed = bool(words & _UNITS)
        followed = words & (_FOLLOWED if timed else _FOLLOWED - _set("os pfs dfs rfs dss efs fu"))
        return bool(followed or (timed and words & _ENDPOINTS) or ("time" in words and wanted & _EVENT_NAMES))

    named = [c.name for c in table.columns if c.kind == "number" and c.name != target and is_named(c.name)]
    timed = [name for name in named if table.frame[name].drop_nulls().n_unique() > 2]
    return sorted(timed, key=lambda name: -len(wanted.intersection(words_of(name))))


def ending_event(outcome: Outcome) -> Outcome:
    """Beside a follow-up time the event is what ends it, even in a column named "survived"."""
    assert outcome.positive is not None
    leaning = [
        bool(_BAD_ENDS.intersection(words_of(c))) - bool(_GOOD_ENDS.intersection(words_of(c)))
        for c in outcome.classes
    ]
    if leaning[0] != leaning[1]:
        return replace(outcome, positive=int(leaning[1] > leaning[0]))
    if outcome.classes == ("1", "2"):  # the usual coding of censored and dead
        return replace(outcome, positive=1)
    words = set(words_of(outcome.name))
    asks_if_well = words & _GOOD_ENDS and not words & (_BAD_ENDS | _set("status"))
    return replace(outcome, positive=1 - outcome.positive) if asks_if_well else outcome


def by_horizon(
    table: Table, outcome: Outcome, column: str, horizon: float | None, values: np.ndarray, is_category: np.ndarray,
    seed: int = 0,
) -> Outcome:  # fmt: skip
    """The outcome becomes the event by the horizon, and unknown for a row that was lost before it."""
    assert outcome.positive is not None
    time = _read_times(table, column)
    event = np.where(np.isnan(outcome.values) | np.isnan(time), np.nan, outcome.values == outcome.positive)
    rows = ~np.isnan(event)
    if rows.sum() < FEWEST_KNOWN:
        raise InputError(
            f"{table.name}: only {counted(int(rows.sum()), 'row')} have both {outcome.name!r} and {column!r}."
        )
    times, events = time[rows], event[rows] == 1
    strata = _loss_strata(times, events, values[rows], is_category, seed)
    if horizon is None:
        horizon = _round_down(
            min(
                _reach(times, events, strata, 0.2),
                _reach(times, events, 0 * strata, 0.5),
                float(np.quantile(times, 0.8, method="lower")),
            )
        )
    elif horizon > (latest := _reach(times, events, strata, 1e-9)):
        some = "some kinds of row are" if strata.any() else "no row is"
        raise InputError(
            f"{table.name}: {some} {'never ' * bool(strata.any())}followed as far as {column} = {exactly(horizon)}. "
            f"Choose a horizon (--horizon) of {exactly(latest)} or less."
        )
    weights = np.zeros(len(time))
    weights[rows] = survival.censoring_weights(times, events, horizon, strata)
    happened = (event == 1) & (time <= horizon)
    places = np.where(weights > 0, np.where(happened, outcome.positive, 1 - outcome.positive), np.nan)
    known = np.count_nonzero(weights)
    if known < FEWEST_KNOWN or happened.sum() in (0, known):
        raise InputError(
            f"{table.name}: by {column} = {exactly(horizon)}, {happened.sum()} rows have had the event and "
            f"{known - happened.sum()} are known not to. That is too few: choose another horizon (--horizon)."
        )
    return replace(
        outcome, values=places, follow_up=FollowUp(column, horizon, time, event, weights, bool(strata.any()))
    )


def _read_times(table: Table, column: str) -> np.ndarray:
    schema = Schema.of(table, [column])
    if schema.features[0].kind != "number":
        raise InputError(
            f"{table.name}: the follow-up time {column!r} must be a number, such as days since entry."
        )
    time = schema.encode(table)[:, 0]
    if (wrong := (time < 0) | np.isinf(time)).any():
        raise InputError(
            f"{table.name}: the follow-up time {column!r} is {exactly(time[wrong][0])} in "
            f"{table.place(int(wrong.argmax()))}. Correct that cell, or name it as a mark for no value (--missing)."
        )
    return time


def _loss_strata(
    time: np.ndarray, event: np.ndarray, values: np.ndarray, is_category: np.ndarray, seed: int
) -> np.ndarray:
    """Bands of rows that are lost at a similar rate; one band if the columns do not predict losses.

    Without them, a kind of patient who is lost early would seem to be at high risk: only their events are seen.
    """
    targets = Targets.of_numbers(survival.loss_residuals(time, event))
    _, training = Training.of(values, is_category, targets, None, seed)
    predicted = fit_predictor(training, MapSettings(seed=seed, trees=96), None)[1].out_of_bag
    if not has_signal(predicted, targets, training.units):
        return np.zeros(len(time), int)
    proneness = predicted[:, 0]
    centres = np.quantile(proneness, np.linspace(0.05, 0.95, int(np.clip(len(time) // 100, 2, 8))))
    for _ in range(20):  # k-means on a line, so that no band straddles a gap
        strata = np.searchsorted((centres[1:] + centres[:-1]) / 2, proneness)
        sizes = np.bincount(strata)
        kept = sizes >= min(30, int(sizes.max()))
        centres = np.bincount(strata, proneness)[kept] / sizes[kept]
    return strata


def _reach(time: np.ndarray, event: np.ndarray, strata: np.ndarray, share: float) -> float:
    """The latest time to which this share of every stratum would be followed."""
    times = np.unique(time)
    followed = [
        survival.still_followed(time[strata == s], event[strata == s], times) for s in np.unique(strata)
    ]
    return float(times[np.min(followed, axis=0) >= share][-1])


def _round_down(time: float) -> float:
    if time <= 0:
        return 0.0
    step = 10 ** np.floor(np.log10(time)) / (2 if time >= 10 else 1)
    return float(f"{np.floor(time / step + 1e-9) * step:.12g}")
