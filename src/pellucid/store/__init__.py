"""The workspace: a folder with one SQLite database. Knows nothing of HTTP or display."""
