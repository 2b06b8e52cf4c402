"""What a user may set for a map. Nobody should need to: whatever is None adapts to the table."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from pellucid.errors import InputError

FORESTS = ("extra-trees", "random-forest")
MOST_TREES = 10_000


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
        def is_count(value: Any, least: int, most: float = float("inf")) -> bool:
            return isinstance(value, Integral) and least <= int(value) <= most

        share, weights = self.columns_per_split, self.class_weight
        demands = {
            f"The forest must be one of {', '.join(FORESTS)}": self.forest in FORESTS,
            f"The number of trees must be from 4 to {MOST_TREES:,}": self.trees is None or is_count(self.trees, 4, MOST_TREES),
            "The leaf size must be a whole number from 1 up": self.leaf_size is None or is_count(self.leaf_size, 1),
            'Columns per split must be a count, a share up to 1.0, "sqrt" or "log2"': share in (None, "sqrt", "log2")
            or is_count(share, 1) or (isinstance(share, Real) and 0 < float(share) <= 1),
            'Class weights must be "balanced", or a positive number for each class': weights in (None, "balanced")
            or (isinstance(weights, Mapping) and all(0 < weight < float("inf") for weight in weights.values())),
            "The cut height must be above 0": self.cut_height is None or self.cut_height > 0,
            "The seed must be a whole number from 0 up": is_count(self.seed, 0),
            "The number of threads must be a whole number from 1 up": is_count(self.threads, 1),
        }  # fmt: skip
        for demand, met in demands.items():
            if not met:
                raise InputError(f"{demand}.")


@dataclass(frozen=True)
class MapOptions:
    """Which columns play which part, and the classic recipe's extras."""

    target: str | None = None
    positive: tuple[str, ...] = ()
    task: str | None = None  # "classification" or "regression"
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    threshold: float | None = None
    compare_forests: bool = False
    settings: MapSettings = MapSettings()
