"""What a user may set for a map. Nobody should need to: whatever is None adapts to the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from numbers import Integral, Real
from typing import Any

from pellucid.errors import InputError

FORESTS = ("extra-trees", "random-forest")
TASKS = ("classification", "regression")
MOST_TREES = 10_000
FEWEST_BOOTSTRAP_TREES = 30  # only one row in a million is then in every bag, with no tree to judge it


@dataclass(frozen=True)
class MapSettings:
    forest: str = "extra-trees"
    trees: int | None = None
    leaf_size: int | None = None
    columns_per_split: float | str | None = None  # a count, a share, "sqrt" or "log2"
    bootstrap: bool = False
    class_weight: str | Mapping[Any, float] | None = None  # "balanced", or a weight for each class
    in_sample: bool = False
    cut_height: float | None = None
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        share, weights = self.columns_per_split, self.class_weight
        _demand(self.forest in FORESTS, f"The forest must be one of {', '.join(FORESTS)}.")
        _demand(
            self.trees is None or _is_count(self.trees, 4, MOST_TREES),
            f"The number of trees must be from 4 to {MOST_TREES:,}.",
        )
        _demand(
            not self.bootstrap or self.trees is None or self.trees >= FEWEST_BOOTSTRAP_TREES,
            f"Bootstrap needs at least {FEWEST_BOOTSTRAP_TREES} trees, so that each row has some that never saw it.",
        )
        _demand(
            self.leaf_size is None or _is_count(self.leaf_size, 1),
            "The leaf size must be a whole number from 1 up.",
        )
        _demand(
            share in (None, "sqrt", "log2")
            or _is_count(share, 1)
            or (isinstance(share, Real) and 0 < float(share) <= 1),
            'Columns per split must be a count, a share up to 1.0, "sqrt" or "log2".',
        )
        _demand(
            weights in (None, "balanced")
            or (isinstance(weights, Mapping) and all(0 < weight < inf for weight in weights.values())),
            'Class weights must be "balanced", or a positive number for each class.',
        )
        _demand(self.cut_height is None or self.cut_height > 0, "The cut height must be above 0.")
        _demand(_is_count(self.seed, 0), "The seed must be a whole number from 0 up.")
        _demand(_is_count(self.threads, 1), "The number of threads must be a whole number from 1 up.")


@dataclass(frozen=True)
class MapOptions:
    """Which columns play which part, and the classic recipe's extras."""

    target: str | None = None
    positive: tuple[str, ...] = ()
    task: str | None = None
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    threshold: float | None = None
    compare_forests: bool = False
    group: str | None = None
    time: str | None = None
    horizon: float | None = None
    settings: MapSettings = field(default_factory=MapSettings)

    def __post_init__(self) -> None:
        _demand(self.horizon is None or 0 < self.horizon < inf, "The horizon must be above 0.")
        _demand(self.task in (None, *TASKS), f"The task must be one of {', '.join(TASKS)}.")


def _is_count(value: Any, least: int, most: float = inf) -> bool:
    return isinstance(value, Integral) and least <= int(value) <= most


def _demand(met: bool, message: str) -> None:
    if not met:
        raise InputError(message)
