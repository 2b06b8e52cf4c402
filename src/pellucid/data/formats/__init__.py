"""Readers of formats other than delimited text. Each hands its cells to the one typer."""
