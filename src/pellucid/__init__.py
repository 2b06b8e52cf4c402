"""Machine learning you can see through."""
