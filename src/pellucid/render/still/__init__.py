"""Scenes as PNG, SVG or PDF, through matplotlib."""
