"""k-nearest neighbours (Fix and Hodges, 1951): keep every row, and let the nearest vote."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.parts.limits import one_of, whole, within
from pellucid.algorithms.neighbours.index import Index, build_index
from pellucid.algorithms.neighbours.search import Found, search
from pellucid.algorithms.neighbours.votes import ends_at, vote, weigh
from pellucid.algorithms.replay import frozen
from pellucid.errors import InputError

EXAMPLES, STAGES = 4, 10  # a replay's rows, and the most steps that it gives to each


@dataclass(frozen=True)
class Settings:
    n_neighbors: int = 5
    weights: Literal["uniform", "distance"] = "uniform"  # by distance, each vote counts 1 / distance
    radius: float | None = None  # if given, every row within it votes, in place of the k nearest
    column_weights: tuple[float, ...] | None = None  # each multiplies its column's differences
    ties: Literal["nearest", "smallest"] = "nearest"
    queries: list[list[float]] | None = None  # the points that a replay asks about

    def __post_init__(self) -> None:
        whole("n_neighbors", self.n_neighbors, 1)
        one_of("weights", self.weights, "uniform", "distance")
        one_of("ties", self.ties, "nearest", "smallest")
        if self.radius is not None:
            within("radius", self.radius, 0)


class Evidence(NamedTuple):
    rows: np.ndarray  # the voters, nearest first
    distances: np.ndarray
    outcomes: np.ndarray
    weights: np.ndarray  # they add up to 1
    prediction: np.ndarray  # class shares, or one number


class Model(NamedTuple):
    X: np.ndarray
    y: np.ndarray  # floats: numbers, or places among the classes
    classes: int
    k: int
    weighted: bool
    to_nearest: bool  # the tie rule
    radius: float | None
    column_weights: np.ndarray
    overall: np.ndarray  # the answer where the radius holds no row
    tree: Index

    def predict(self, X: np.ndarray) -> np.ndarray:
        neighbours = search(self.tree, X, self.k, self.to_nearest, self.radius)
        return self._answers(len(X), ((found, None) for found in neighbours))

    def explain(self, row: np.ndarray, without: int | None = None, first: int | None = None) -> Evidence:
        """A training row can be asked about `without` itself, and a vote stopped after the `first` few."""
        k = min(self.k + (without is not None), len(self.X))
        (found,) = search(self.tree, row[None], k, self.to_nearest, self.radius)
        order = np.lexsort((found.rows, found.squares))
        order = order[found.rows[order] != without]
        order = order[: self.k if self.radius is None and not self.to_nearest else None][:first]
        rows, squares, weights = found.rows[order], found.squares[order], np.empty(len(order))
        weigh(squares, self.weighted, weights)
        voters = Found(found.queries, np.array([0, len(rows)]), rows, squares)
        prediction = self._answers(1, [(voters, None)])[0]
        return Evidence(
            rows, np.sqrt(squares) * self.tree.unit, self.y[rows], weights / weights.sum(), prediction
        )

    def left_out(self, most: int, units: np.ndarray) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
        """(rows, k, answers): each training row predicted from other units' rows at every k, from one search."""
        for found in search(self.tree, self.X, most + int(np.bincount(units).max()), self.to_nearest):
            own = found.queries
            others = units[found.rows] != np.repeat(units[own], np.diff(found.starts))
            starts = np.append(0, np.cumsum(others))[found.starts]
            voters = Found(np.arange(len(own)), starts, found.rows[others], found.squares[others])
            yield from self._each_k(own, voters, most)

    def at_every_k(self, X: np.ndarray, most: int) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
        """The same for new rows."""
        for found in search(self.tree, X, most, self.to_nearest):
            yield from self._each_k(
                found.queries, found._replace(queries=np.arange(len(found.queries))), most
            )

    def _each_k(
        self, rows: np.ndarray, voters: Found, most: int
    ) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
        ends = np.empty(len(rows), int)
        for k in range(1, most + 1):
            ends_at(k, self.to_nearest, voters.starts, voters.squares, ends)
            yield rows, k, self._answers(len(rows), [(voters, ends)])

    def check(self, columns: int) -> None:
        rows, numbers = len(self.X), (self.X, self.y, self.column_weights, self.overall)
        shapes = (rows, columns), (rows,), (columns,), (self.classes or 1,)
        for array, shape in zip(numbers, shapes, strict=True):
            if array.shape != shape or array.dtype != np.float64 or not np.isfinite(array).all():
                raise ValueError("the training rows do not fit the columns")
        if self.classes and not np.isin(self.y, np.arange(self.classes)).all():
            raise ValueError("a training row has no class")
        if not rows or not (1 <= self.k <= rows if self.radius is None else 0 <= self.radius < math.inf):
            raise ValueError("the neighbourhood does not fit the training rows")
        for held, built in zip(self.tree, build_index(self.X, self.column_weights), strict=True):
            held, built = np.asarray(held), np.asarray(built)
            # Another processor may round a sum differently; such arrays only steer the search.
            rounded = held.shape == built.shape and built.dtype.kind == "f"
            same = np.allclose(held, built, 1e-6, 1e-12) if rounded else np.array_equal(held, built)
            if held.dtype != built.dtype or not held.flags.c_contiguous or not same:
                raise ValueError("the search tree does not fit the training rows")

    def _answers(self, count: int, ballots: Iterable[tuple[Found, np.ndarray | None]]) -> np.ndarray:
        """Each ballot is some queries' neighbours, and where their voters end if not all of them vote."""
        answers, totals = np.empty((count, len(self.overall))), np.ones(count)
        if self.radius is not None:
            answers[:] = self.overall
        rule, votes = (self.X, self.classes, self.weighted, self.to_nearest), np.zeros(len(self.overall))
        for (places, starts, rows, squares), ends in ballots:
            ends = starts[1:] if ends is None else ends
            vote(*rule, starts, ends, rows, squares, self.y.take(rows), places, votes, answers, totals)
        answers /= totals[:, None]
        return answers


class Step(NamedTuple):
    """Fitting only keeps the rows. The steps after the first put a few points to the kept model."""

    model: Model
    query: np.ndarray | None = None
    left_out: int | None = None  # the training row that the query is
    stage: int = 0  # from 1 to `stages`, as the neighbours are counted
    stages: int = 0

    @property
    def evidence(self) -> Evidence | None:
        """The vote so far."""
        if self.query is None:
            return None
        voters = len(self.model.explain(self.query, self.left_out).rows)
        first = (
            self.stage if self.stage < self.stages == self.model.k else -(-voters * self.stage // self.stages)
        )
        return self.model.explain(self.query, self.left_out, first)


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    rows, columns = data.X.shape
    if settings.radius is None and settings.n_neighbors > rows:
        raise InputError(
            f"n_neighbors is {settings.n_neighbors}, but there are only {rows} training rows "
            f"(n_samples = {rows}). Set n_neighbors to {rows} or fewer."
        )
    weights = np.ones(columns)
    if settings.column_weights is not None:
        weights = _numbers("column_weights", settings.column_weights, 1, columns)
        if weights.min() < 0 or not weights.any():
            raise InputError("column_weights must be 0 or more, and at least one must be above 0.")
    queries = None if settings.queries is None else _numbers("queries", settings.queries, 2, columns)
    return _steps(data, settings, weights, queries)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    return last.model


def _numbers(name: str, given: object, dimensions: int, columns: int) -> np.ndarray:
    try:
        numbers = np.array(given, dtype=np.float64)
    except TypeError, ValueError:
        numbers = np.array(np.nan)
    if numbers.ndim != dimensions or numbers.shape[-1] != columns or not np.isfinite(numbers).all():
        shape = "a list" if dimensions == 1 else "a list of lists"
        raise InputError(f"{name} must be {shape} of {columns} numbers, one for each column, not {given!r}.")
    return numbers


def _steps(data: Data, settings: Settings, weights: np.ndarray, queries: np.ndarray | None) -> Iterator[Step]:
    assert data.y is not None
    X, y, k = np.array(data.X, np.float64, order="C"), data.y.astype(np.float64), int(settings.n_neighbors)
    overall = np.bincount(data.y, minlength=data.classes) / len(y) if data.classes else y.mean(keepdims=True)
    radius = None if settings.radius is None else float(settings.radius)
    rule = settings.weights == "distance", settings.ties == "nearest", radius
    model = Model(X, y, data.classes, k, *rule, weights, overall, build_index(X, weights))
    yield Step(model)
    asked: list[tuple[np.ndarray, int | None]]
    if queries is None:
        count = min(EXAMPLES, len(X)) if len(X) > 1 else 0
        asked = [(frozen(X[row]), row) for row in (len(X) * (2 * i + 1) // (2 * count) for i in range(count))]
    else:
        asked = [(query, None) for query in frozen(queries)]
    stages = min(k, STAGES) if radius is None else 1
    for query, row in asked:
        for stage in range(1, stages + 1):
            yield Step(model, query, row, stage, stages)
