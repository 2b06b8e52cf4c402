"""A table's rows as a learner needs them: gaps filled, categories encoded and numbers scaled."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.parts.limits import one_of, within
from pellucid.analysis.learning.lesson import Names
from pellucid.analysis.learning.problem import Problem, texts_of
from pellucid.analysis.learning.registry import Learner
from pellucid.data.names import find_name
from pellucid.data.notes import exactly
from pellucid.data.schema import UNSEEN, Feature, Schema
from pellucid.data.table import Table
from pellucid.errors import InputError

SCALES = {"none": "", "standard": "standardised", "minmax": "scaled 0 to 1", "max": "over its maximum"}
ENCODINGS = ("one-hot", "dummy", "ordinal")
MOST_LEVELS, BINS = 10, 4  # a learner of categories gets a column of more numbers than that in bins
MOST_INDICATORS = 50


@dataclass(frozen=True)
class Recipe:
    """None leaves a choice to the learner's line in the registry."""

    scale: str | None = None
    scale_target: str | float | None = None  # as `scale`, or a number to divide by
    encoding: str | None = None
    weights: tuple[tuple[str, float], ...] = ()  # a column is multiplied by its weight after scaling
    shown: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        one_of("scale", self.scale or "none", *SCALES)
        one_of("encode", self.encoding or "one-hot", *ENCODINGS)
        if isinstance(self.scale_target, str):
            one_of("scale_target", self.scale_target, *SCALES)
        elif self.scale_target is not None:
            within("The target's divisor", self.scale_target, 0, ends="()")
        for name, weight in self.weights:
            within(f"The weight of {name}", weight, 0, ends="()")
        if len(self.shown) > 2:
            raise InputError("A picture has two axes, so name two columns to draw (--draw).")


class Scaling(NamedTuple):
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def of(cls, values: np.ndarray, how: str | float) -> Scaling:
        if not isinstance(how, str):
            return cls(0.0, float(how))
        low, high = float(values.min()), float(values.max())
        if how == "none":
            return cls()
        if how == "max":
            return cls(0.0, max(-low, high) or 1.0)
        if low == high:  # its computed deviation would be rounding error
            return cls(low, 1.0)
        if how == "minmax":
            return cls(low, high - low)
        return cls(float(values.mean()), float(((values - low) / (high - low)).std()) * (high - low))

    def apply(self, values: np.ndarray) -> np.ndarray:
        return (values - self.centre) / self.spread

    def undo(self, values: np.ndarray) -> np.ndarray:
        return values * self.spread + self.centre


class Treatment(NamedTuple):
    """What is done to one column. `fill` and `known` are in the terms of `Schema.encode`."""

    how: Literal["number", "one-hot", "dummy", "ordinal", "levels", "bins"]
    fill: float  # the median, or the commonest category
    known: tuple[float, ...] = ()  # the training rows' levels, by name; or the edges between bins
    labels: tuple[str, ...] = ()  # of the levels, bins or indicators
    scaling: Scaling = Scaling()

    def apply(self, cells: np.ndarray) -> np.ndarray:
        """(rows, the columns that this one becomes)."""
        cells = np.where(np.isfinite(cells), cells, self.fill)
        if self.how in ("one-hot", "dummy"):
            return self.scaling.apply(cells[:, None] == np.array(self.known))
        if self.how == "bins":
            return np.searchsorted(self.known, cells)[:, None]
        if self.how != "number":
            order = np.argsort(self.known)
            places = order[np.searchsorted(self.known, cells, sorter=order).clip(max=len(order) - 1)]
            cells = np.where(np.array(self.known)[places] == cells, places, UNSEEN)
        return cells[:, None] if self.how == "levels" else self.scaling.apply(cells)[:, None]

    def names(self, column: str) -> tuple[str, ...]:
        return tuple(f"{column}={x}" for x in self.labels) if self.how in ("one-hot", "dummy") else (column,)


@dataclass(frozen=True)
class Preparation:
    """Learned from training rows alone, then applied to any rows alike."""

    takes: Literal["numbers", "categories", "text"]
    schema: Schema
    treatments: tuple[Treatment, ...]  # one for each of the schema's features; none for text
    names: Names
    scale: str = "none"
    target: Scaling = Scaling()  # noqa: RUF009 (a tuple)

    @classmethod
    def fit(cls, problem: Problem, rows: np.ndarray, learner: Learner, recipe: Recipe) -> Preparation:
        features, outcome = problem.schema.features, problem.outcome
        scale = recipe.scale or learner.scale
        if learner.takes != "numbers" and (scale != "none" or recipe.encoding or recipe.weights):
            raise InputError(
                f"{learner.title} takes {learner.takes} as they are. "
                "Do not scale, encode or weigh them (--scale or --encode or --weight)."
            )
        inputs = [feature.name for feature in features]
        weights = {find_name(name, inputs, "The input"): weight for name, weight in recipe.weights}
        treatments, columns = list[Treatment](), inputs if learner.takes == "text" else []
        if learner.takes != "text":
            for feature, cells in zip(features, problem.values[rows].T, strict=True):
                if learner.takes == "categories":
                    treatment = _as_category(feature, cells)
                else:
                    treatment = _as_numbers(feature, cells, recipe.encoding or learner.encoding, scale)
                    centre, spread = treatment.scaling
                    weighted = Scaling(centre, spread / weights.get(feature.name, 1))
                    treatment = treatment._replace(scaling=weighted)
                treatments.append(treatment)
                columns += treatment.names(feature.name)
        target, target_name = Scaling(), outcome.name if outcome else ""
        if outcome and not outcome.classes:
            how = recipe.scale_target or ("none" if scale == "none" else learner.scale_target)
            target = Scaling.of(outcome.values[rows], how)
            if how != "none":
                target_name += f" ({SCALES[how]})" if isinstance(how, str) else f" / {exactly(how)}"
        names = Names(
            tuple(columns),
            tuple(each.labels for each in treatments) if learner.takes == "categories" else (),
            target_name,
            outcome.classes if outcome else (),
            ", ".join(filter(None, [SCALES[scale], "weighted" * bool(weights)])),
            tuple(columns.index(find_name(name, columns, "The prepared input")) for name in recipe.shown),
        )
        return cls(learner.takes, problem.schema, tuple(treatments), names, scale, target)

    def read(self, table: Table) -> np.ndarray:
        """Another table's rows, in the form of `Problem.values`. Columns are matched by name."""
        if self.takes == "text":
            return texts_of(table, self.schema.features[0].name)
        return self.schema.encode(table)

    def inputs(self, values: np.ndarray) -> np.ndarray:
        """`Data.X` for rows in the form of `Problem.values`."""
        if self.takes == "text":
            return values
        parts = [each.apply(cells) for each, cells in zip(self.treatments, values.T, strict=True)]
        return np.ascontiguousarray(np.hstack(parts), np.float64 if self.takes == "numbers" else np.int64)

    def data(self, problem: Problem, rows: np.ndarray) -> Data:
        X, outcome = self.inputs(problem.values[rows]), problem.outcome
        levels = tuple(map(len, self.names.levels))
        if outcome is None:
            return Data(X, levels=levels)
        y = outcome.values[rows]
        y = y.astype(np.int64) if outcome.classes else self.target.apply(y)
        return Data(X, y, len(outcome.classes), outcome.positive, levels)


def spelled(feature: Feature, value: float) -> str:
    """An encoded cell in the user's terms."""
    if feature.kind == "category":
        return feature.levels[int(value)] if 0 <= value < len(feature.levels) else "(none)"
    return str(np.datetime64(int(value // 1), "D")) if feature.kind == "date" else exactly(value)


def _present(cells: np.ndarray) -> np.ndarray:
    present = cells[np.isfinite(cells)]
    return present if len(present) else np.zeros(1)


def _as_levels(feature: Feature, cells: np.ndarray, most: int | None = None) -> Treatment:
    distinct, counts = np.unique(_present(cells), return_counts=True)
    commonest = distinct[np.argsort(-counts, kind="stable")][:most].tolist()
    known = sorted(commonest, key=lambda x: spelled(feature, x) if feature.kind == "category" else x)
    return Treatment("levels", commonest[0], tuple(known), tuple(spelled(feature, x) for x in known))


def _as_category(feature: Feature, cells: np.ndarray) -> Treatment:
    present = _present(cells)
    if feature.kind == "category" or len(np.unique(present)) <= MOST_LEVELS:
        return _as_levels(feature, cells)
    edges = np.unique(np.quantile(present, np.arange(1, BINS) / BINS, method="lower"))
    edges = edges[edges < present.max()] if edges[0] < present.max() else np.unique(present)[-2:-1]
    said = [spelled(feature, edge) for edge in edges]
    labels = (f"≤ {said[0]}", *(f"({low}, {high}]" for low, high in pairwise(said)), f"> {said[-1]}")
    return Treatment("bins", float(np.median(present)), tuple(edges.tolist()), labels)


def _as_numbers(feature: Feature, cells: np.ndarray, encoding: str, scale: str) -> Treatment:
    if feature.kind != "category":
        treatment = Treatment("number", float(np.median(_present(cells))))
    elif encoding == "ordinal":
        treatment = _as_levels(feature, cells)._replace(how="ordinal")
    else:  # indicators stay 0 and 1: standardising would make a rare level outweigh every other column
        levels = _as_levels(feature, cells, MOST_INDICATORS)
        if encoding == "dummy" and len(levels.known) > 1:
            return Treatment("dummy", levels.fill, levels.known[1:], levels.labels[1:])
        return levels._replace(how="one-hot")
    return treatment._replace(scaling=Scaling.of(treatment.apply(cells), scale))
