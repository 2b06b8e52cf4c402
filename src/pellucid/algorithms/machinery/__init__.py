"""How the algorithms run: compiled loops, vector operations, threads and workers."""
