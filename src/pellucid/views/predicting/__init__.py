"""Predictions as a scene."""
