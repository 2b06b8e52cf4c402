"""What Python users call: estimators, and results that show themselves."""
