"""Rules in the user's names and units."""

import datetime as dt
from functools import cache

import numpy as np

from pellucid.algorithms.subgroups.conditions import ANY_NUMBER, Test
from pellucid.algorithms.values import Values
from pellucid.analysis.mapping.result import Condition
from pellucid.data.notes import exactly, listed
from pellucid.data.schema import Feature, Schema


class RuleWriter:
    def __init__(self, schema: Schema, values: Values) -> None:
        self.features = schema.features
        self.distinct = cache(
            lambda column: np.unique(values[:, column])
        )  # ends with NaN if any cell is empty

    def condition(self, test: Test) -> Condition:
        feature = self.features[test.column]
        if isinstance(test.value, tuple):
            return Condition(feature.name, "in", sorted(feature.levels[i] for i in test.value), test.missing)
        value = _moment(test.value) if feature.kind == "date" else test.value
        return Condition(feature.name, test.op, value, test.missing)

    def text(self, tests: tuple[Test, ...]) -> str:
        by_column: dict[int, list[Test]] = {}
        for test in tests:
            by_column.setdefault(test.column, []).append(test)
        clauses = [self._clause(column, together) for column, together in by_column.items()]
        # "a is 1 or 2 and b is 3" could be read in two ways.
        return (", and " if any(" or " in clause for clause in clauses[:-1]) else " and ").join(clauses)

    def _clause(self, column: int, tests: list[Test]) -> str:
        feature, distinct = self.features[column], self.distinct(column)
        empty_matches = np.isnan(distinct[-1]) and all(test.missing for test in tests)
        if any(test.value == () for test in tests):
            return f"{feature.name} is empty"
        if isinstance(tests[0].value, tuple):
            said = _levels(feature, tests[0].value)
        else:
            said = _span(feature, tests, distinct[~np.isnan(distinct)])
        return f"{feature.name} is {said}" + (" (or empty)" if empty_matches else "")


def _levels(feature: Feature, chosen: tuple[int, ...]) -> str:
    inside = sorted(feature.levels[i] for i in chosen)
    outside = sorted(set(feature.levels) - set(inside))
    if not outside:
        return "filled in"
    if len(outside) < len(inside) and len(inside) > 2:
        return f"not {listed(outside, None, 'or')}"
    return listed(inside, None, "or")


def _span(feature: Feature, tests: list[Test], distinct: np.ndarray) -> str:
    bounds = {test.op: test.value for test in tests if not isinstance(test.value, tuple)}
    low, high = bounds.get(">", ANY_NUMBER), bounds.get("<=")
    matching = distinct[
        ((distinct > low) | (low == ANY_NUMBER)) & (distinct <= (np.inf if high is None else high))
    ]
    if low == ANY_NUMBER and high is None:
        return "filled in"
    if feature.kind == "date":
        spell, over, at_most = _moment, "after", "on or before"
    elif 1 <= len(matching) <= 2 and len(distinct) <= 10 and (distinct == distinct.round()).all():
        return listed([exactly(value) for value in matching], None, "or")
    else:
        spell, over, at_most = exactly, "over", "at most"
    parts = [f"{over} {spell(low)}"] if low != ANY_NUMBER else []
    return " but ".join(parts + ([] if high is None else [f"{at_most} {spell(high)}"]))


def _moment(number: float) -> str:
    """Days since 1970, in ISO form."""
    moment = dt.datetime(1970, 1, 1) + dt.timedelta(days=max(number, -719_162))
    return moment.isoformat(" ").removesuffix(" 00:00:00")
