"""Nested subgroups: islands where gaps part the rows, and cuts where the outcome differs."""
