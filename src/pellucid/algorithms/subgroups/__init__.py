"""Nested subgroups: islands where gaps part the rows, and cuts where the outcome differs.

In order: `grid` offers `conditions`, from which `cuts` chooses; `islands` looks for `gaps`; `hierarchy` nests the
one or the other; `rules` describes the groups, `stability` tests them, and `routing` sends rows to them.
"""
