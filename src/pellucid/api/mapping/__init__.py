"""The map for Python users: as one call (`table`), or as scikit-learn estimators (`estimators`)."""
