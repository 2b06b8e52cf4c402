"""The forest that predicts, on every column. The score is its out-of-bag score."""

from collections.abc import Callable
from numbers import Integral
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.copies import find_units, fingerprints, first_twins, join_units
from pellucid.algorithms.forest import evidence
from pellucid.algorithms.forest.bags import Bagging, strata_of
from pellucid.algorithms.forest.binning import Bins, find_bins, take_columns
from pellucid.algorithms.forest.calibration import Calibration, Stretch, calibrate, find_stretch
from pellucid.algorithms.forest.fitting import FittedForest, fit_forest
from pellucid.algorithms.forest.trees import Forest, Nursery
from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.targets import Targets
from pellucid.algorithms.values import Values
from pellucid.analysis.mapping.settings import MapSettings

LONG_TABLE = 200_000  # rows; from here, fewer trees keep the forest within memory
SMALL_TABLE = 3000  # rows; below this, trees get larger bags and there are more of them


class Training(NamedTuple):
    """The labelled rows, as arrays."""

    values: Values
    is_category: np.ndarray
    codes: np.ndarray
    targets: Targets
    twins: np.ndarray  # per row: the first row identical to it
    units: np.ndarray  # per row: its record or subject
    hashes: np.ndarray

    @classmethod
    def of(
        cls,
        values: Values,
        is_category: np.ndarray,
        targets: Targets,
        subjects: np.ndarray | None,
        seed: int,
        threads: int = 1,
    ) -> tuple[Bins, Training]:
        bins = find_bins(values, is_category, np.random.default_rng([seed, 4]), threads)
        codes, hashes = bins.codes(values, threads), fingerprints(values)
        twins = first_twins(hashes)
        units = find_units(codes, twins)
        units = units if subjects is None else join_units(units, subjects)
        return bins, cls(values, is_category, codes, targets, twins, units, hashes)

    def with_columns(self, columns: np.ndarray) -> Training:
        codes = take_columns(self.codes, columns)
        return self._replace(
            values=self.values[:, columns], is_category=self.is_category[columns], codes=codes
        )


class Evidence(NamedTuple):
    prediction: np.ndarray  # (rows, outputs)
    outputs: np.ndarray  # the output that is explained
    rows: np.ndarray  # (rows, k) training rows, heaviest first; -1 pads
    weights: np.ndarray
    baseline: np.ndarray
    pushes: np.ndarray  # (rows, columns); with the baseline they add up to the explained output


class Predictor(NamedTuple):
    forest: Forest
    leaf_size: int
    targets: Targets
    calibration: Calibration | Stretch
    columns: int

    def leaves(self, codes: np.ndarray, seen: np.ndarray) -> np.ndarray:
        """Where `seen` names a training row, only the trees that never saw that row answer."""
        wanted = self.forest.unseen[:, seen] | (seen < 0)
        wanted |= ~wanted.any(axis=0)
        return self.forest.leaves(codes, wanted, self.leaf_size)

    def leaf_matrix(self, codes: np.ndarray, seen: np.ndarray) -> np.ndarray:
        """The same leaves as other programs keep them: (rows, trees), numbered within a tree, NaN for none."""
        leaves = self.leaves(codes, seen)
        return np.where(leaves < 0, np.nan, leaves - self.forest.roots[:, None]).T

    def out_of_bag(self, codes: np.ndarray, raw: np.ndarray) -> np.ndarray:
        """The training rows' predictions, given their plain out-of-bag means."""
        if isinstance(self.calibration, Calibration):
            return self.calibration.apply(raw)
        rows = np.arange(len(codes))
        return np.concatenate([self.predict(codes[block], rows[block]) for block in blocks(len(rows), 1024)])

    def predict(self, codes: np.ndarray, seen: np.ndarray) -> np.ndarray:
        return self._answer(self.leaves(codes, seen))[2]

    def _answer(self, leaves: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The trees' shares of the vote, the factor by which calibration moved each output, and the prediction."""
        if isinstance(self.calibration, Stretch):
            votes = self.calibration.votes(self.forest.nodes.value[leaves, 0], leaves >= 0)
            prediction = evidence.average(self.forest, leaves, votes)
            return votes, np.ones(prediction.shape), prediction
        votes = evidence.equal_votes(leaves)
        raw = evidence.average(self.forest, leaves, votes)
        prediction = self.calibration.apply(raw)
        return votes, prediction / raw.clip(1e-300), prediction

    def explain(self, codes: np.ndarray, seen: np.ndarray, count: int | None, output: int | None) -> Evidence:
        """Explain one output, or each row's likeliest."""
        leaves, each = self.leaves(codes, seen), np.arange(len(codes))
        votes, scale, prediction = self._answer(leaves)
        outputs = prediction.argmax(axis=1) if output is None else np.full(len(codes), output)
        rows, weights = evidence.heaviest_rows(self.forest, leaves, votes, self.targets, scale, count)
        pushes = evidence.column_pushes(self.forest, leaves, outputs, self.columns)
        baseline = self.targets.mean()[outputs]
        # What calibration and the bags' own means add is shared among the columns by their size.
        rest = prediction[each, outputs] - baseline - pushes.sum(axis=1)
        sizes = np.abs(pushes)
        total = sizes.sum(axis=1)
        pushes += sizes * (rest / np.where(total > 0, total, 1))[:, None]
        return Evidence(prediction, outputs, rows, weights, baseline + rest * (total == 0), pushes)


def column_share(settings: MapSettings, columns: int) -> float:
    wanted = settings.columns_per_split
    if wanted is None:
        wanted = "sqrt" if settings.forest == "random-forest" else 0.6
    if isinstance(wanted, str):
        wanted = max(1, int({"sqrt": np.sqrt, "log2": np.log2}[wanted](columns)))
    return min(int(wanted) / columns, 1) if isinstance(wanted, Integral) else float(wanted)


def fit_predictor(
    training: Training,
    settings: MapSettings,
    class_weights: np.ndarray | None,
    progress: Callable[[float], None] = lambda done: None,
) -> tuple[Predictor, FittedForest]:
    targets, columns = training.targets, len(training.is_category)
    rows = len(training.codes)
    parts, trees = (4, 480) if rows < SMALL_TABLE else (2, 144 if rows < LONG_TABLE else 60)
    bagging = Bagging(
        training.units, strata_of(targets, training.units), parts, settings.bootstrap, (settings.seed, 0)
    )
    fitted = fit_forest(
        Nursery(training.codes, training.is_category, targets, bagging, class_weights),
        settings.trees or trees,
        column_share(settings, columns),
        settings.forest == "random-forest",
        settings.leaf_size,
        settings.threads,
        progress,
    )
    calibration = (find_stretch if targets.is_number else calibrate)(fitted.out_of_bag, targets)
    return Predictor(fitted.forest, fitted.leaf_size, targets, calibration, columns), fitted
