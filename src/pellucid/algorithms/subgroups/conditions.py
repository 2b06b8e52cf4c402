"""The conditions that a rule may use."""

from typing import Literal, NamedTuple

import numpy as np

from pellucid.algorithms.values import Values

ANY_NUMBER = -float(np.finfo(float).max)  # "> ANY_NUMBER" asks only that the cell is filled


class Test(NamedTuple):
    column: int
    op: Literal["<=", ">", "in"]
    value: float | tuple[int, ...]  # a threshold, or places among a category's levels
    missing: bool

    def holds(self, values: Values) -> np.ndarray:
        cells = values[:, self.column]
        if self.op == "in":
            return np.isin(cells, self.value) | (self.missing & np.isnan(cells))
        if self.op == ">" and self.value == ANY_NUMBER:  # minus infinity fills a cell too
            return self.missing | ~np.isnan(cells)
        passes = cells <= self.value if self.op == "<=" else cells > self.value
        return passes | (self.missing & np.isnan(cells))


def all_hold(tests: tuple[Test, ...], values: Values) -> np.ndarray:
    matches = np.ones(len(values), bool)
    for test in tests:
        matches &= test.holds(values)
    return matches


def narrowed(tests: tuple[Test, ...], new: Test) -> tuple[Test, ...]:
    """The conjunction with one more test, folded into an earlier one where that says the same."""
    for place, old in enumerate(tests):
        if old.column != new.column:
            continue
        if isinstance(old.value, tuple) and isinstance(new.value, tuple):
            both = new._replace(value=tuple(sorted(set(old.value) & set(new.value))))
        elif isinstance(old.value, tuple) or isinstance(new.value, tuple):  # only empty cells of a number
            both = new._replace(op="in", value=())
        elif old.op == new.op:
            both = new._replace(value=(min if new.op == "<=" else max)(old.value, new.value))
        elif old.value == ANY_NUMBER or new.value == ANY_NUMBER:
            both = new if old.value == ANY_NUMBER else old
        else:
            continue
        return (*tests[:place], both._replace(missing=old.missing and new.missing), *tests[place + 1 :])
    return (*tests, new)
