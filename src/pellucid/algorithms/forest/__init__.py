"""A forest of randomised trees on one byte a cell."""
