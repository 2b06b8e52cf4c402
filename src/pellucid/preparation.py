"""Clean, encode and scale a table, and see what changed. The table itself is never altered."""

from pellucid.api.preparation.cleaning import Flagged, duplicates, outliers, suspect_labels
from pellucid.api.preparation.dropping import Dropped, drop_rows
from pellucid.api.preparation.encoding import OneHot, Ordinal, one_hot, ordinal
from pellucid.api.preparation.scaling import Scaled, Scaler, scale, weigh
from pellucid.data.generated import noisy_linear, noisy_sine, random_images

__all__ = [
    "Dropped", "Flagged", "OneHot", "Ordinal", "Scaled", "Scaler", "drop_rows", "duplicates", "noisy_linear",
    "noisy_sine", "one_hot", "ordinal", "outliers", "random_images", "scale", "suspect_labels", "weigh",
]  # fmt: skip
