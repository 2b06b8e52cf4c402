"""The numbers by which users know the subgroups, and the router that answers with them."""

import numpy as np

from pellucid.algorithms.subgroups.cuts import Group
from pellucid.algorithms.subgroups.hierarchy import Nesting
from pellucid.algorithms.subgroups.routing import Router
from pellucid.algorithms.targets import Targets
from pellucid.algorithms.values import Values


def number_groups(nesting: Nesting, targets: Targets, event: int | None) -> dict[Group, int]:
    """The default level comes first: by falling outcome or, with many classes, class by class."""

    def rank(group: Group) -> tuple[float, float]:
        mean = targets.take(group.rows).mean()
        return (0, -mean[event or 0]) if targets.outputs <= 2 else (int(mean.argmax()), -len(group.rows))

    first = sorted(nesting.level(nesting.default), key=rank)
    rest = [
        group for split in nesting.splits for group in sorted(split.children, key=rank) if group not in first
    ]
    return {group: number for number, group in enumerate([nesting.root, *first, *rest])}


def router_of(nesting: Nesting, ids: dict[Group, int], values: Values) -> Router:
    cuts = tuple(
        (ids[group], group.tests[0], ids[group.children[0]], ids[group.children[1]])
        for group in nesting.splits
        if group.tests
    )
    strict = tuple(
        ids[group]
        for group in nesting.splits[: nesting.default + 1]
        if group.tests and not np.isnan(values[:, group.tests[0].column]).any()
    )
    return Router(np.array([ids[group] for group in nesting.island_groups], int), cuts, strict)
