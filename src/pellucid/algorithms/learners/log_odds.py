"""From scores to probabilities. One score is the log odds of the second of two classes."""

import numpy as np


def probabilities(scores: np.ndarray) -> np.ndarray:
    """(rows, classes) from (rows, scores)."""
    if scores.shape[1] == 1:
        scores = np.column_stack([np.zeros(len(scores)), scores])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def log_loss(scores: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
    """The summed loss, and the probabilities. Here all arrays are (scores, rows), which NumPy sums faster."""
    if len(scores) == 1:
        softplus = np.log1p(np.exp(-abs(scores)))
        softplus += np.maximum(scores, 0)
        return float((softplus - scores * truth).sum()), np.exp(scores - softplus)
    scores = scores - scores.max(axis=0)
    odds = np.exp(scores)
    totals = odds.sum(axis=0)
    odds /= totals
    return float(np.log(totals).sum() - np.vdot(scores, truth)), odds


def indicators(y: np.ndarray, classes: int) -> np.ndarray:
    """(scores, rows): the probabilities that would be exactly right."""
    return (np.arange(classes == 2, classes)[:, None] == y).astype(np.float64)
