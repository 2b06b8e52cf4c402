"""Scenes to terminal text, a page, a widget or a still picture. Knows nothing of which algorithm made them."""
