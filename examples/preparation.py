"""Clean, encode and scale a table, looking at each change before making it."""

import polars as pl

import pellucid
from pellucid import preparation

# Doubtful rows are listed. They go only when you call remove().
repeats = preparation.duplicates("example:iris")
print(repeats)
flowers = repeats.remove()
print(preparation.outliers(flowers, fence=1.5))
print(preparation.suspect_labels(flowers, "species"))

# An encoding is learned once, so that new rows get the same columns.
print(preparation.ordinal("example:tennis"))
teams = pl.DataFrame({"team": ["A", "A", "B", "B", "C"], "points": [25, 12, 15, 14, 29]})
encoded = preparation.one_hot(teams, "team")
print(encoded)
print("An unseen team:", encoded.apply(pl.DataFrame({"team": ["D"], "points": [20]})).row(0))

# So is a scaling. A weight of 2 doubles a column's part in every distance.
print(preparation.scale(flowers, "minmax", weights={"petal width (cm)": 2}))

# One slip of the decimal point squeezes every other row into a corner.
slipped = flowers.clone()
slipped[0, "petal width (cm)"] = 200.0
print(preparation.drop_rows(slipped, [0], estimator=pellucid.KNeighborsClassifier(), target="species"))
