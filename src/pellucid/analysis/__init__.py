"""Whole jobs as plain results, and fitted models. Knows nothing of display."""
