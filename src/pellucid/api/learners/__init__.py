"""The classic learners as scikit-learn estimators. Each only names its parameters and attributes."""
