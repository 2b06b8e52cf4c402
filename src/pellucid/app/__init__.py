"""The local server: a thin door from HTTP to the library."""
