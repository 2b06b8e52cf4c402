"""The map. `job` is the whole of it, from a table; `fit` chains the stages that work on arrays."""
