"""Files to typed tables, and tables to arrays. Knows nothing of models."""
