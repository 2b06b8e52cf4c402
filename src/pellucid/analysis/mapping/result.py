"""What mapping a table found, as plain records."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from pellucid.algorithms.scores import Estimate
from pellucid.algorithms.survival import Curve, kaplan_meier
from pellucid.data.table import Kind, Table

METRIC_WORDS = {"auc": "AUC", "accuracy": "accuracy", "r2": "R²"}


@dataclass(frozen=True)
class Score:
    metric: Literal["auc", "accuracy", "r2"]
    estimate: Estimate
    chance: float


@dataclass(frozen=True)
class FollowUp:
    """How long each row was followed. The outcome is the event by the horizon."""

    column: str
    horizon: float
    time: np.ndarray
    event: np.ndarray  # 1 if follow-up ended in the event, 0 if not, NaN if that or the time is unknown
    weights: np.ndarray  # how many rows each stands for; 0 if it was lost before the horizon
    stratified: bool  # losses depend on the columns, and the weights allow for that

    def lost(self) -> int:
        return int(np.count_nonzero((self.weights == 0) & (self.event == 0)))

    def curve(self, rows: np.ndarray) -> Curve:
        rows = rows & ~np.isnan(self.event)
        return kaplan_meier(self.time[rows], self.event[rows])


@dataclass(frozen=True)
class Outcome:
    name: str
    classes: tuple[str, ...]  # sorted; empty for a number
    positive: int | None  # the event's place in `classes`, when there are two
    values: np.ndarray  # per row: the class's place, or the number; NaN where the row has no outcome
    class_of: dict[str, str] = field(default_factory=dict)  # where values were pooled: each one's class
    follow_up: FollowUp | None = None

    def weights(self) -> np.ndarray:
        """Per row; 0 where it has no outcome."""
        return self.follow_up.weights if self.follow_up else 1.0 - np.isnan(self.values)

    def at(self, rows: np.ndarray) -> Outcome:
        """The outcome of those rows alone."""
        if whole := self.follow_up:
            part = replace(whole, time=whole.time[rows], event=whole.event[rows], weights=whole.weights[rows])
        return replace(self, values=self.values[rows], follow_up=part if whole else None)


@dataclass(frozen=True)
class ColumnUse:
    name: str
    kind: Kind
    used: bool
    reason: str | None  # why it was left out
    importance: float  # its share of the out-of-bag skill, 0 to 1
    shapes_map: bool


@dataclass(frozen=True)
class Condition:
    column: str
    op: Literal["<=", ">", "in"]
    value: float | str | list[str]  # a date is its ISO text
    missing: bool  # whether an empty cell matches


@dataclass(frozen=True)
class Rule:
    """Every figure here comes from the conditions exactly as printed."""

    text: str
    conditions: tuple[Condition, ...]
    matched: int
    precision: float
    recall: float
    outcome: Estimate  # among the rows that match
    fits: bool  # false when no simple rule describes the group; `text` then says so


@dataclass(frozen=True)
class Subgroup:
    id: int
    parent: int | None  # the coarser subgroup that holds it
    size: int
    outcome_class: str | None  # the event, or the commonest of many classes; None for a number
    outcome: Estimate  # that class's share, or the mean
    stability: float  # mean overlap (Jaccard) with its best match in resampled rows
    rule: Rule


@dataclass(frozen=True)
class Hierarchy:
    """Nested subgroups. Everything is empty, and every row -1, when there are none."""

    subgroups: dict[int, Subgroup]
    levels: tuple[tuple[int, ...], ...]  # the ids at each level, coarsest first
    default: int  # place in `levels`; that level's ids are 1, 2, ...
    finest: np.ndarray  # per row: its id at the last level, or -1
    gradient_columns: tuple[str, ...]  # default groups are cuts along these, with no gap between them

    def default_ids(self) -> tuple[int, ...]:
        return self.levels[self.default] if self.levels else ()

    def labels(self, level: int | None = None) -> np.ndarray:
        """Each row's id at a level (the default one unless given), or -1."""
        return self.lift(self.finest, level)

    def lift(self, finest: np.ndarray, level: int | None = None) -> np.ndarray:
        lookup = np.full(max(self.subgroups, default=0) + 2, -1)
        if self.levels:
            wanted = self.levels[self.default if level is None else level]
            for leaf in self.levels[-1]:
                node: int | None = leaf
                while node is not None and node not in wanted:
                    node = self.subgroups[node].parent
                lookup[leaf] = node
        return lookup[finest]


@dataclass(frozen=True)
class Cases:
    """The evidence behind some rows' predictions, heaviest first.

    `baseline + pushes.sum(1) + other_pushes` is the prediction: the event's risk for two classes, the
    predicted class's probability for more, the value for a number.
    """

    neighbours: np.ndarray  # (rows, k) table rows; -1 pads
    weights: np.ndarray  # (rows, k); all training rows together weigh 1
    baseline: np.ndarray  # (rows,)
    push_columns: np.ndarray  # (rows, j) places in `MapResult.columns`; -1 pads
    pushes: np.ndarray  # (rows, j)
    other_pushes: np.ndarray  # (rows,)


@dataclass(frozen=True)
class ForestTrial:
    """One side of the comparison of extra trees with a random forest."""

    name: str
    trees: int
    score: Score
    seconds: float
    position: np.ndarray  # (rows, 2)
    labels: np.ndarray  # per row: its subgroup, or -1


@dataclass(frozen=True)
class MapResult:
    """Every per-row array has one entry for each row of `table`, in its order."""

    table: Table
    outcome: Outcome
    columns: tuple[ColumnUse, ...]  # every column of the table, in file order
    id_columns: tuple[str, ...]  # left-out columns that the user asked to see in the report
    signal: bool
    score: Score
    prediction: np.ndarray  # out of bag: (rows, classes) probabilities, or (rows, 1) values
    threshold: float | None  # the risk from which a row is called an event, when there are two classes
    position: np.ndarray  # (rows, 2)
    optimistic: bool  # the picture was drawn from in-sample leaves, and must say so
    hierarchy: Hierarchy
    unusual: dict[int, str]  # row -> why it is unlike the rest
    cases: Callable[[np.ndarray, int, int], Cases]  # (table rows, k neighbours, j columns)
    warnings: tuple[str, ...]  # to be read before the findings are believed
    notes: tuple[str, ...]
    methods: str
    trials: tuple[ForestTrial, ...] = ()
