"""`pellucid explore`: a first look at a table."""
