"""`pellucid predict`: a saved model's answers for new rows, and their validation."""
