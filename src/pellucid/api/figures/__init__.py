"""Figures that show themselves. `pellucid.plot` draws with them."""
