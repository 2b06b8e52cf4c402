"""From a table to what a model may learn from, with the traps that inflate a score removed."""
