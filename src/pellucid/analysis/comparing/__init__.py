"""`pellucid compare`: several learners on one table, on equal terms."""
