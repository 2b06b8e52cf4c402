"""The map for Python users: as one call, or as scikit-learn estimators."""
