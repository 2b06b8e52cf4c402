"""Arrays in, arrays out. Knows nothing of files, column names or display."""
