"""Results to scenes. Knows nothing of who shows them.

`scene`, `figures` and `board` define the panels. Each folder builds one job's scene from them.
"""
