"""Fitted models on disk. docs/models.md describes the format."""
