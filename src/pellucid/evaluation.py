"""Judge any scikit-learn estimator. Each result is a figure with plain fields."""

from pellucid.api.evaluation.bias_variance import (
    BiasVariance,
    BiasVarianceCurve,
    bias_variance,
    bias_variance_curve,
)
from pellucid.api.evaluation.held_out import Evaluation, cross_validate, hold_out
from pellucid.api.evaluation.silhouette import Silhouette, silhouette

__all__ = [
    "BiasVariance",
    "BiasVarianceCurve",
    "Evaluation",
    "Silhouette",
    "bias_variance",
    "bias_variance_curve",
    "cross_validate",
    "hold_out",
    "silhouette",
]
