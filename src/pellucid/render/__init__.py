"""Scenes to terminal text or a page. Knows nothing of which algorithm made them."""
