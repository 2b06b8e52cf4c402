"""For estimators whose fit on a small table takes less time than scikit-learn's checks of it."""

from typing import Any

import numpy as np

from pellucid.api.learners.base import LearnerEstimator


class QuickChecks(LearnerEstimator):
    def _training_rows(self, X: Any, y: Any) -> tuple[np.ndarray, Any, tuple[tuple[str, ...], ...]]:
        """Plain arrays of finite numbers need no conversion. Anything else gets the full checks."""
        if not (_is_plain(X, 2) and _is_plain(y, 1) and len(X) == len(y)):
            return super()._training_rows(X, y)
        self.__dict__.pop("feature_names_in_", None)
        self.n_features_in_ = X.shape[1]
        return np.ascontiguousarray(X, np.float64), y, ()


def _is_plain(array: Any, dimensions: int) -> bool:
    if type(array) is not np.ndarray or array.ndim != dimensions or array.dtype.kind not in "fiub":
        return False
    return bool(array.size and np.isfinite(array).all())
