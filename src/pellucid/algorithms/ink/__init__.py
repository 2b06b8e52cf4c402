"""From a drawing's strokes to numbers."""
