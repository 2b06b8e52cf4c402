"""Features of your own for drawings."""

from pellucid.analysis.sketch.features import sketch_feature

__all__ = ["sketch_feature"]
