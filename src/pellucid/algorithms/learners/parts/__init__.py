"""Ideas and checks that the algorithms are built from, each kept out of their way."""
