"""What surrounds any learner's own frames: preparation, scores and the report."""
