"""Candidate Elimination: the two boundaries of all consistent conjunctions (Mitchell, table 2.5)."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.codes import codes
from pellucid.algorithms.learners.fast.hypotheses import (
    ask_boundaries,
    first_accepted,
    least_specialisations,
    widening_rows,
)
from pellucid.algorithms.learners.parts import conjunctions
from pellucid.algorithms.learners.parts.conjunctions import ANY, EMPTY, generalised, meets
from pellucid.algorithms.learners.parts.limits import one_of, whole
from pellucid.algorithms.learners.parts.pacing import SINGLE_STEPS
from pellucid.algorithms.learners.parts.version_space import VersionSpace
from pellucid.algorithms.replay import frozen
from pellucid.errors import InputError


@dataclass(frozen=True)
class Settings:
    max_general: int = 10_000  # G can grow exponentially with the negative rows
    positives_first: bool = False  # the same final boundaries, by way of a smaller G

    def __post_init__(self) -> None:
        whole("max_general", self.max_general, 1)
        one_of("positives_first", self.positives_first, True, False)


class Step(NamedTuple):
    row: int
    positive: bool
    specific: np.ndarray  # S, (members, columns): one member, or none after a collapse
    general: np.ndarray  # G, likewise
    dropped: int  # members of G that got this row wrong
    added: int
    widened: bool  # whether S changed
    negatives: np.ndarray  # those that have changed G
    levels: tuple[int, ...]

    @property
    def size(self) -> int | None:
        """The hypotheses left, or None if they are too tangled to count."""
        return VersionSpace(self.specific[0], self.negatives, self.levels).size() if len(self.general) else 0


class Evidence(NamedTuple):
    yes: int  # hypotheses that accept the row
    size: int
    met: np.ndarray  # (members of S, columns)
    general_accepts: np.ndarray  # for each member of G


class Model(NamedTuple):
    specific: np.ndarray
    general: np.ndarray
    negatives: np.ndarray
    levels: tuple[int, ...]
    positive: int
    classes: int
    positive_share: float  # the answer once no hypothesis is left to vote
    collapsed_at: int  # a training row, or -1

    @property
    def size(self) -> int:
        return self._space().size() or 0 if len(self.general) else 0

    def vote(self, X: np.ndarray) -> np.ndarray:
        """The share of the version space that accepts each row."""
        if not len(self.general):
            return np.full(len(X), self.positive_share)
        X = codes(X)
        shares, disputed = np.empty(len(X)), np.empty(len(X), np.bool_)
        ask_boundaries(codes(self.specific[0]), codes(self.general), X, shares, disputed)
        if disputed.any():
            shares[disputed] = self._counted(X[disputed])
        return shares

    def _counted(self, X: np.ndarray) -> np.ndarray:
        space = self._space()
        # Values that no hypothesis demands are all alike, so few distinct rows are left to count for.
        X, size = codes(X if space.holds_empty else np.where(self.specific[0] == X, X, -1)), space.size() or 0
        keys = X.view(np.dtype((np.void, X.itemsize * X.shape[1])))[:, 0]
        _, distinct, places = np.unique(keys, return_index=True, return_inverse=True)
        return np.array([space.accepting(row) / size for row in X[distinct]])[places]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return conjunctions.class_shares(self.vote(X), self.positive, self.classes)

    def explain(self, row: np.ndarray) -> Evidence:
        yes = self._space().accepting(row) if len(self.general) else 0
        general_accepts = np.asarray(meets(self.general, row).all(axis=1))
        return Evidence(yes, self.size, meets(self.specific, row), general_accepts)

    def check(self, columns: int) -> None:
        if len(self.levels) != columns or not 0 <= self.positive_share <= 1:
            raise ValueError("the version space does not match the columns")
        for rows in (self.specific, self.general, self.negatives):
            conjunctions.check_hypotheses(rows, columns, self.positive, self.classes)
            if (rows >= np.array(self.levels)).any():
                raise ValueError("a hypothesis holds an unknown value")
        if len(self.specific) != min(len(self.general), 1) or (len(self.general) and not self.size):
            raise ValueError("S and G do not bound a version space")

    def _space(self) -> VersionSpace:
        return VersionSpace(self.specific[0], self.negatives, self.levels)


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    X, positive = conjunctions.examples(data)
    order = np.argsort(~positive, kind="stable") if settings.positives_first else np.arange(len(X))
    return _eliminate(X[order], positive[order], order, data.levels, settings)


def _eliminate(
    X: np.ndarray, positive: np.ndarray, order: np.ndarray, levels: tuple[int, ...], settings: Settings
) -> Iterator[Step]:
    specific, general = np.full(X.shape[1], EMPTY, np.int32), np.full((1, X.shape[1]), ANY, np.int32)
    negative, negatives = ~positive, frozen(X[:0])
    stops = [*widening_rows(X, positive), len(X) - 1]
    row, bounds = 0, (frozen(specific[None]), frozen(general))
    while row < len(X) and len(general):
        telling = first_accepted(general, X, negative, row, stops[bisect_left(stops, row)])
        for quiet in range(row, min(telling, SINGLE_STEPS)):
            yield Step(int(order[quiet]), bool(positive[quiet]), *bounds, 0, 0, False, negatives, levels)
        row = telling
        wrong = meets(general, X[row]).all(axis=1) != positive[row]
        before, kept = specific, general[~wrong]
        if positive[row]:
            specific, general = generalised(specific, X[row]), kept
        elif wrong.any():
            general = _specialised(kept, general[wrong], specific, X[row], levels, settings)
            negatives = frozen(np.concatenate((negatives, X[row, None])))
        bounds = frozen(specific[None][: len(general)]), frozen(general)
        yield Step(
            int(order[row]),
            bool(positive[row]),
            *bounds,
            len(wrong) - len(kept),
            len(general) - len(kept),
            specific is not before and bool((specific != before).any()),
            negatives,
            levels,
        )
        row += 1


def _specialised(
    kept: np.ndarray,
    wrong: np.ndarray,
    specific: np.ndarray,
    row: np.ndarray,
    levels: tuple[int, ...],
    settings: Settings,
) -> np.ndarray:
    """G, with the members that accept a negative row replaced by their least specialisations."""
    empty = specific[0] == EMPTY
    parts, members = [kept], len(kept)
    for column, held in enumerate(specific.tolist()):
        for value in range(levels[column]) if empty else [] if held == ANY else [held]:
            if value == row[column]:
                continue
            parts.append(least_specialisations(kept, wrong, column, value))
            members += len(parts[-1])
            if members > settings.max_general:
                first = "" if settings.positives_first else "set positives_first=true, "
                raise InputError(
                    f"G has grown past {settings.max_general:,} hypotheses. Use fewer columns, {first}"
                    "or raise max_general."
                )
    return specific[None].copy() if empty and not members else np.concatenate(parts)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    if last.size is None:
        raise InputError("This version space is too tangled to count, so it cannot vote. Use fewer columns.")
    positive = conjunctions.positive_of(data)
    share, collapsed_at = float(np.mean(data.y == positive)), -1 if len(last.general) else last.row
    negatives = last.negatives if len(last.general) else last.negatives[:0]
    return Model(
        last.specific, last.general, negatives, last.levels, positive, data.classes, share, collapsed_at
    )
