"""Exact Euclidean neighbours: `index` arranges rows, `search` finds them, `votes` and `tiles` use them."""
