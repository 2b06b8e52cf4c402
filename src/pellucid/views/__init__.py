"""Results to scenes. Knows nothing of who shows them."""
