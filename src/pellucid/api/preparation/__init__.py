"""Cleaning, encoding and scaling, shown. `pellucid.preparation` gathers the names."""
