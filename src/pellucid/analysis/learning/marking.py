"""Predictions beside the truth, and the figures that follow from them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.optimize import linear_sum_assignment
lazy from sklearn.metrics import adjusted_rand_score, precision_recall_fscore_support, roc_auc_score

from pellucid.analysis.mapping.result import Outcome


class Marks(NamedTuple):
    rows: np.ndarray  # places in the table
    truth: np.ndarray
    outputs: np.ndarray
    guesses: np.ndarray  # the baseline's outputs

    @classmethod
    def pooled(cls, parts: Sequence[Marks]) -> Marks:
        order = np.argsort(np.concatenate([part.rows for part in parts]))
        return cls(*(np.concatenate(field)[order] for field in zip(*parts, strict=True)))

    def figures(self, outcome: Outcome) -> dict[str, Any]:
        """Ready for JSON. A figure that is undefined for these rows is None."""
        return self._of_classes(outcome) if outcome.classes else self._of_numbers()

    def score(self, outcome: Outcome) -> float:
        """Accuracy, or the mean squared error."""
        if outcome.classes:
            return float(np.mean(self.outputs.argmax(axis=1) == self.truth))
        return float(np.mean((self.outputs[:, 0] - self.truth) ** 2))

    def _of_numbers(self) -> dict[str, Any]:
        mse, baseline = (float(np.mean((x[:, 0] - self.truth) ** 2)) for x in (self.outputs, self.guesses))
        r2 = 1 - mse / float(self.truth.var()) if np.ptp(self.truth) else None
        return {"total": len(self.rows), "mse": mse, "r2": r2, "baseline": baseline}

    def _of_classes(self, outcome: Outcome) -> dict[str, Any]:
        truth, said, count = self.truth.astype(int), self.outputs.argmax(axis=1), len(outcome.classes)
        confusion = crossed(truth, said, count, count)
        precision, recall, *_ = precision_recall_fscore_support(
            truth, said, labels=range(count), average=None, zero_division=np.nan
        )
        by_class = {
            name: {"precision": _defined(precision[place]), "recall": _defined(recall[place])}
            for place, name in enumerate(outcome.classes)
        }
        figures = {
            "right": int(confusion.trace()),
            "total": len(truth),
            "accuracy": self.score(outcome),
            "baseline": float(np.mean(self.guesses.argmax(axis=1) == truth)),
            "confusion": confusion.tolist(),
            "by_class": by_class,
        }
        if (event := outcome.positive) is not None:
            auc = float(roc_auc_score(truth == event, self.outputs[:, event])) if np.ptp(truth) else None
            figures |= by_class[outcome.classes[event]] | {"auc": auc}
        return figures


def fold_figures(folds: Sequence[Marks], outcome: Outcome) -> dict[str, Any]:
    scores = np.array([fold.score(outcome) for fold in folds])
    return {
        "metric": "accuracy" if outcome.classes else "mse",
        "scores": scores.tolist(),
        "mean": float(scores.mean()),
        "sd": float(scores.std()),
        "variance": float(scores.var()),
    }


def agreement(marks: Marks, reference: Outcome) -> dict[str, Any]:
    """How clusters compare with classes that the learner never saw. `matched` pairs them off one to one."""
    known = ~np.isnan(truth := reference.values[marks.rows])
    truth, clusters = truth[known].astype(int), marks.outputs.argmax(axis=1)[known]
    counts = crossed(truth, clusters, len(reference.classes), marks.outputs.shape[1])
    return {
        "target": reference.name,
        "classes": list(reference.classes),
        "counts": counts.tolist(),
        "matched": int(counts[linear_sum_assignment(counts, maximize=True)].sum()),
        "total": len(truth),
        "ari": float(adjusted_rand_score(truth, clusters)),
    }


def crossed(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> np.ndarray:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def _defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
