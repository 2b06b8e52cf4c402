"""Judging any estimator that follows scikit-learn. `pellucid.evaluation` gathers the names."""
