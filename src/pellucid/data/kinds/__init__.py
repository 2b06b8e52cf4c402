"""What kind of column some cells make, and their values. `typer` decides for every source of tables."""
