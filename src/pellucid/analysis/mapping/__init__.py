"""The map. `job` is the whole of it, from a table to a `result`.

`model` takes the names off the columns, and `fit` chains the stages that work on arrays: `predictor`, `atlas`,
`grouping` and `numbering`. What they learn is a `forest_map`, which answers for new rows.
"""
