"""Tables too long to hold at once."""
