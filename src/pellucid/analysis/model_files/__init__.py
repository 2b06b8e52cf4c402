"""Fitted models on disk. docs/models.md describes the format.

`saving` turns `records` into an `archive`, and back through `checks`.
"""
