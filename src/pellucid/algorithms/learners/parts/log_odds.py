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
        lesser = np.exp(-abs(scores))  # the odds of the less likely class
        totals = 1 + lesser
        # Logarithms are slow, so take one for each product of 512 totals, which cannot overflow.
        products = np.multiply.reduceat(totals[0], np.arange(0, totals.size, 512))
        loss = np.log(products).sum() + np.vdot(scores, (scores > 0) - truth)
        return float(loss), np.maximum(lesser, scores > 0) / totals
    scores = scores - scores.max(axis=0)
    odds = np.exp(scores)
    totals = odds.sum(axis=0)
    odds /= totals
    return float(np.log(totals).sum() - np.vdot(scores, truth)), odds


def indicators(y: np.ndarray, classes: int) -> np.ndarray:
    """(scores, rows): the probabilities that would be exactly right."""
    return (np.arange(classes == 2, classes)[:, None] == y).astype(np.float64)
